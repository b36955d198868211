"""Which targets are not distinct, for the graduation of personas and of skills."""

from collections.abc import Iterable
from pathlib import Path

from offbook.panel.records import reviewed_paths


def read_subjects(store: Path, versions: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Ids that share a content or a path, even by way of others, get one subject.

    `versions` are targets' ids, each with a hash of its content.
    """
    groups: dict[str, set[str]] = {}
    for pair in (*versions, *reviewed_paths(store)):
        joined = set(pair).union(*(groups.get(mark, ()) for mark in pair))
        groups |= dict.fromkeys(joined, joined)
    return {mark: min(group) for mark, group in groups.items()}

"""The commit that added each line. Cards are read, not searched: git cannot see into a PNG."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from offbook import limits
from offbook.cartridge.folder import PERSONA
from offbook.errors import BaselineError
from offbook.gate.committed import card_at
from offbook.gate.git import Commit, Revision, resolve
from offbook.suite.coverage import plain_words

Said = tuple[str, str]
"""A field, and words in it."""


@dataclass(frozen=True, slots=True)
class Addition:
    when: Literal["in", "by", "uncommitted"]
    """`by`: the commit already holds it, and what came before cannot be read."""
    commit: Commit | None = None


def additions(path: Path, lines: Collection[Said], name: str) -> dict[Said, Addition]:
    """Empty outside git. `name` is what {{char}} stands for."""
    file = path / PERSONA if path.is_dir() else path
    try:
        head = resolve("HEAD", file)
        commits = head.commits_of(file, limits.PROVENANCE_COMMITS)
    except BaselineError:
        return {}

    @cache
    def held_by(commit: str) -> frozenset[Said] | None:
        try:
            card = card_at(Revision(head.root, commit, commit), file)
        except BaselineError:
            return None
        texts = card.character.texts() if card else {}
        # Entries move when one is added before them.
        words = [(_part(field), plain_words(text, name)) for field, text in texts.items()]
        return frozenset(
            (field, text)
            for field, text in lines
            if any(part == _part(field) and plain_words(text, name) in all_ for part, all_ in words)
        )

    if (committed := held_by(head.commit)) is None:
        return {}
    found = {line: Addition("uncommitted") for line in lines if line not in committed}
    sought = set(committed)
    for commit in commits:
        if not sought:
            break
        here = sought & (held_by(commit.id) or frozenset())
        before = [held_by(parent) for parent in commit.parents]
        new = here.difference(*filter(None, before))
        is_sure = None not in before and not commit.is_cut_off
        found |= dict.fromkeys(here, Addition("by", commit))
        found |= dict.fromkeys(new if is_sure else (), Addition("in", commit))
        sought -= new
    return found


def _part(field: str) -> str:
    return field.partition(".")[0]

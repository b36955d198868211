"""Back ends and checks, Offbook's own included, found through entry points."""

import sys
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from offbook.errors import ConfigError, OffbookError

OWN_PACKAGE = "offbook"


def installed(group: str) -> Mapping[str, EntryPoint]:
    """By name, Offbook's own first. Nothing is imported, so a broken plugin does no harm here."""
    return {name: claims[0] for name, claims in _claims(group, tuple(sys.path)).items()}


def load(group: str, name: str) -> Any:
    """What the entry point refers to. `name` is one of `installed(group)`."""
    entry, *rivals = _claims(group, tuple(sys.path))[name]
    if rivals:
        packages = " and ".join(package_of(claim) for claim in (entry, *rivals))
        raise ConfigError(
            f"'{name}' in {group} is claimed by {packages}, and Offbook will not choose. "
            f"Remove one, as with: pip uninstall {package_of(rivals[-1])}"
        )
    try:
        return entry.load()
    except OffbookError:
        raise
    except Exception as cause:  # Importing runs a stranger's code, which may raise anything.
        raise ConfigError(
            f"'{name}' in {group} cannot be loaded from {entry.value} "
            f"({type(cause).__name__}: {cause}). Upgrade or reinstall {package_of(entry)}."
        ) from cause


def package_of(entry: EntryPoint) -> str:
    return entry.dist.name if entry.dist else entry.module


@lru_cache(maxsize=16)
def _claims(group: str, search_path: tuple[str, ...]) -> dict[str, list[EntryPoint]]:
    """Reading every package's metadata is slow, so it is done once for each `search_path`."""
    found = sorted(entry_points(group=group), key=lambda entry: package_of(entry) != OWN_PACKAGE)
    claims: dict[str, list[EntryPoint]] = defaultdict(list)
    for entry in found:
        claims[entry.name].append(entry)
    return dict(claims)

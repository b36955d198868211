"""Collecting a forge's sources: a copy of each without its secrets, and its text."""

import os
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path

from offbook.errors import InputError, MissingExtraError
from offbook.forge.sources.addresses import Address, parse_addresses
from offbook.forge.sources.collected import (
    Collected,
    Origin,
    Skipped,
    SourceDocument,
    UnreadableError,
)
from offbook.forge.sources.intake import Haul, Intake

__all__ = ["MAX_PAGES", "Collected", "Origin", "Skipped", "SourceDocument", "collect"]

MAX_PAGES = 200
_LIBRARIES = ("bs4", "markdownify", "mwparserfromhell", "pathspec", "protego", "pypdfium2")


def collect(
    sources: Sequence[str],
    raw: Path,
    *,
    out: Path,
    max_pages: int = MAX_PAGES,
    progress: Callable[[str], None] = lambda source: None,
) -> Collected:
    """Make `raw` a copy of what is taken from `sources`. `progress` is told of each file."""
    if not all(map(find_spec, _LIBRARIES)):
        raise MissingExtraError("Forging a cartridge", "cartridge")
    addresses = parse_addresses(sources)
    for address in addresses:
        if address.kind == "path" and Path(address.location).is_relative_to(raw.resolve()):
            raise InputError(
                f"{address.shown}: this lies in {raw}, which the forge writes anew. "
                "Copy it somewhere else, or give another --out."
            )
    haul = Haul(raw, progress)
    origins = {}
    # Named files come first, so that a card still counts as named when its folder is given too.
    for address in sorted(addresses, key=lambda each: not os.path.isfile(each.location)):  # noqa: PTH113
        intake = Intake(haul, address.label)
        with intake.attempt(address.label, shown=address.shown):
            _take(address, intake, out, max_pages)
        origins[address] = intake.origin()
    return haul.finish(tuple(origins[address] for address in addresses))


def _take(address: Address, intake: Intake, out: Path, max_pages: int) -> None:
    if address.kind == "unclear":
        raise UnreadableError(
            "It is unclear where this URL's password ends. "
            "In a password, write @ as %40, / as %2F, ? as %3F and # as %23."
        )
    if address.kind == "site":
        from offbook.forge.sources.crawling import crawl

        crawl(address, intake, max_pages)
    else:
        from offbook.forge.sources.walking import take_files

        take_files(address, intake, out)

"""Finding the cards and cartridges in a folder, and reading one as it was approved."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from offbook.approvals.places import (
    CARTRIDGE_APPROVALS,
    CARTRIDGE_PARTS,
    FOLDER_SUFFIX,
    cartridge_holding,
    holds_a_cartridge,
)
from offbook.character.reading import is_card
from offbook.character.schema import Character, Lorebook
from offbook.errors import CardError
from offbook.files import CARD_SUFFIXES, PROSE_SUFFIXES

# Any text reads as a card and few pictures do, so these count only with approvals beside them.
_DOUBTFUL_SUFFIXES = (*PROSE_SUFFIXES, ".jpg", ".jpeg", ".webp", ".zip")
_OTHERS_CODE = ("node_modules", "site-packages")


def find_cards(named: Iterable[Path]) -> list[Path]:
    """Each card named, and all under each folder; with none named, those here with approvals."""
    found = []
    for path in (named := list(named)):
        if not path.exists():
            raise CardError(f"{path}: there is no such card or folder. Check the path.")
        if cartridge := cartridge_holding(path):
            found.append(cartridge)
        elif not path.is_dir():
            found.append(path)
        elif path.suffix == FOLDER_SUFFIX:
            found += _owners(path, _files_in(path.parent))
        else:
            found += cards_under(path, unapproved=True)
    if not named:
        found += cards_under(Path(), unapproved=False)
    return list({os.path.abspath(path): path for path in found}.values())  # noqa: PTH100


def cards_under(top: Path, *, unapproved: bool) -> Iterator[Path]:
    """In a fixed order. Approvals whose card is gone give the path that the card would have."""
    within: set[Path] = set()
    for place, folders, _ in os.walk(top):
        here = _files_in(Path(place))
        if holds_a_cartridge(Path(place)):
            if unapproved or _files_in(Path(place, CARTRIDGE_APPROVALS)):
                yield Path(place)
            within.add(Path(place))
            folders[:] = (name for name in folders if name not in CARTRIDGE_PARTS)
        kept = [Path(place, name) for name in folders if name.endswith(FOLDER_SUFFIX)]
        folders[:] = sorted(name for name in folders if _may_hold_cards(name))
        # Git leaves no folder behind once its files are deleted, but a person may.
        kept = [folder for folder in kept if _files_in(folder)]
        found = [card for folder in kept for card in _owners(folder, here)]
        # Any other file in a cartridge is a card only if it has approvals.
        if unapproved and within.isdisjoint((Path(place), *Path(place).parents)):
            stems = {folder.stem for folder in kept}
            found += [path for path in here if path.stem not in stems and _counts_as_card(path)]
        yield from sorted(found)


def with_lore(character: Character, lore: Lorebook | None) -> Character:
    """With the entries of a separate lorebook after the card's own."""
    if lore is None:
        return character
    if character.lore:
        lore = character.lore.model_copy(update={"entries": character.lore.entries + lore.entries})
    return character.model_copy(update={"lore": lore})


def _may_hold_cards(name: str) -> bool:
    return not (name.startswith(".") or name.endswith(FOLDER_SUFFIX) or name in _OTHERS_CODE)


def _files_in(folder: Path) -> list[Path]:
    _, _, names = next(os.walk(folder), ("", [], []))
    return [folder / name for name in sorted(names) if not name.startswith(".")]


def _owners(folder: Path, beside: list[Path]) -> list[Path]:
    suffixes = CARD_SUFFIXES + _DOUBTFUL_SUFFIXES
    alike = [p for s in suffixes for p in beside if (p.stem, p.suffix.lower()) == (folder.stem, s)]
    # orla.png beside orla.yaml may be an export of it, or only its picture.
    cards = [path for path in alike if _counts_as_card(path)] if len(alike) > 1 else []
    texts = [path for path in alike if path.suffix.lower() != ".png"]
    gone = folder.parent if folder.name == CARTRIDGE_APPROVALS else folder.with_suffix(".yaml")
    return cards or texts[:1] or alike or [gone]


def _counts_as_card(path: Path) -> bool:
    if path.suffix.lower() not in CARD_SUFFIXES or path.stem.endswith(".suite"):
        return False
    # A link may lead anywhere, so what it holds is for the caller to judge.
    if path.is_symlink() and not path.resolve().is_relative_to(path.parent.resolve()):
        return False
    return path.is_file() and is_card(path)

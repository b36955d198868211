"""The cards in the studio's folder, and adding one to it."""

import re
import threading
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import regex

from offbook import files, limits
from offbook.approvals.places import SUITE_SUFFIX, holds_a_cartridge
from offbook.cartridge.editing import stamp_of
from offbook.cartridge.reading import read_character
from offbook.character import InvalidCardError
from offbook.character.formats.archive import holds_archive
from offbook.character.formats.native import native_fields
from offbook.character.identity import id_from_name
from offbook.character.pictures import PICTURE_KINDS, beside, picture_kind
from offbook.character.reading import card_from_bytes
from offbook.character.rewriting.containers import PLAIN
from offbook.character.schema import Character
from offbook.character.yaml_text import yaml_text
from offbook.errors import CardError, InputError
from offbook.gate.static.paths import cards_among
from offbook.phrases import one_line
from offbook.studio.visit import Upload
from offbook.text import free_name

_SUFFIXES = (*files.CARD_SUFFIXES, *files.PROSE_SUFFIXES, ".jpeg", ".jpg")
_OTHERS_FOLDERS = ("node_modules", "__pycache__", "site-packages")
_PAPERWORK = re.compile(
    r"(?i)(readme|licen[cs]e|copying|notice|change(s|log)|contributing|sources|requirements)\b"
)
# Also Windows' devices, and a name that would make the folder look like a cartridge.
_RESERVED = re.compile(rf"{_PAPERWORK.pattern}|(manifest|con|prn|aux|nul|com\d|lpt\d)$")
_MEANT_AS_A_CARD = re.compile(
    rb"""personaPrompt["']?\s*:|"(first_mes|char_persona)"\s*:|"chara_card_v"""
    rb"|(?i:(tEXt|zTXt|iTXt)(chara|ccv3)\0)"
)
_ADDRESSES_A_CHARACTER = re.compile(
    r"(?im)^\W{0,9}(you are|you['’]re|you play|your name is|act as|name:)"
    r"|\{\{char\}\}|你是|あなたは"
)
_STEM_CHARS = 50  # Of up to four bytes each, within a file system's 255.

_naming = threading.Lock()


@dataclass(frozen=True, slots=True)
class Item:
    path: Path
    name: str
    format: str = ""
    has_picture: bool = False
    fault: str = ""
    may_be_notes: bool = False
    """Any text reads as a system prompt, but this does not sound like one."""


@dataclass(slots=True)
class Shelf:
    cards: list[Item] = field(default_factory=list)
    texts: list[Item] = field(default_factory=list)
    is_whole: bool = True


def read_shelf() -> Shelf:
    """The working folder's, nearest first."""
    shelf, waiting, looked_at = Shelf(), deque([Path()]), 0
    while waiting:
        for path in _inside(waiting.popleft()):
            if (looked_at := looked_at + 1) > limits.STUDIO_FILES:
                shelf.is_whole = False
                return shelf
            with suppress(InputError, OSError):  # It leads outside the folder, or has just gone.
                files.require_within_reach(path)
                if path.is_dir() and not holds_a_cartridge(path):
                    if _may_hold_cards(path):
                        is_near = len(path.parts) <= limits.STUDIO_FOLDER_DEPTH
                        waiting += [path] if is_near else []
                        shelf.is_whole &= is_near
                elif item := _item_at(path):
                    has_suite = path.with_name(path.stem + SUITE_SUFFIX).exists()
                    is_text = item.may_be_notes and not has_suite
                    (shelf.texts if is_text else shelf.cards).append(item)
    return shelf


def add_uploads(uploads: Sequence[Upload]) -> list[Path]:
    """All or none. An invalid card is taken, so that it can be mended."""
    if not uploads:
        raise InputError("Choose a card's file first.")
    named = [(Path(re.split(r"[/\\]", name.replace("\0", ""))[-1]), data) for name, data in uploads]
    for name, data in named:
        with suppress(InvalidCardError):
            card_from_bytes(data, name)
    return [_add(name.stem, _suffix_for(name, data), data) for name, data in named]


def add_blank(name: str) -> Path:
    if not 0 < len(name := one_line(name)) <= limits.LABEL_CHARS:
        raise InputError(f"Give the character a name, of at most {limits.LABEL_CHARS:,} letters.")
    character = Character(id=id_from_name(name), name=name, persona_prompt="")
    return _add(character.id, ".yaml", yaml_text(native_fields(character)).encode())


def free_path(folder: Path, stem: str, suffix: str) -> Path:
    """Files with one stem would share a suite, approvals and a picture, so the stem must be new."""
    taken = {path.name.casefold().partition(".")[0] for path in folder.iterdir()}
    stem = regex.sub(r"[^\p{L}\p{N}\p{M}_]+", "-", stem).lower()[:_STEM_CHARS].strip("-") or "card"
    stem = f"card-{stem}" if _RESERVED.match(stem) else stem
    return folder / f"{stem}{free_name(stem.casefold(), taken)[len(stem.casefold()) :]}{suffix}"


def _add(stem: str, suffix: str, data: bytes) -> Path:
    with _naming:
        files.write_whole(path := free_path(Path(), stem, suffix), data)
    return path


def _suffix_for(name: Path, data: bytes) -> str:
    suffix, kind = name.suffix.lower(), picture_kind(data)
    if kind in ("PNG", "JPEG"):
        return f".{kind.lower()}"
    if holds_archive(data):
        return ".byaf" if suffix == ".byaf" else ".charx"
    return suffix if suffix in (".yaml", ".yml", *files.PROSE_SUFFIXES) else ".json"


def _inside(folder: Path) -> list[Path]:
    try:
        paths = [path for path in folder.iterdir() if not path.name.startswith(".")]
    except OSError:
        return []
    return sorted(paths, key=lambda path: path.name.casefold())


def _may_hold_cards(folder: Path) -> bool:
    is_others = folder.name in _OTHERS_FOLDERS or (folder / "pyvenv.cfg").exists()
    return not is_others and not folder.is_symlink() and not _is_offbooks_own(folder)


def _is_offbooks_own(path: Path) -> bool:
    return path.name.endswith(SUITE_SUFFIX) or cards_among([path], None)[0] != [path]


def _item_at(path: Path) -> Item | None:
    if path.is_dir():
        try:
            return _read_item(path, Path.cwd(), stamp_of(path))
        except CardError as error:
            return Item(path, path.name, fault=str(error))
    if path.suffix.lower() not in _SUFFIXES or _PAPERWORK.match(path.name) or not path.is_file():
        return None
    status, has_avatar = path.stat(), any(beside(path, kind).exists() for kind in PICTURE_KINDS)
    return _read_item(path, Path.cwd(), (status.st_mtime_ns, status.st_size, has_avatar))


@lru_cache(maxsize=limits.STUDIO_FILES)
def _read_item(path: Path, _folder: Path, _version: object) -> Item | None:
    if not path.is_dir() and _is_offbooks_own(path):
        return None
    try:
        card = read_character(path)
    except CardError as error:
        return Item(path, path.name, fault=str(error)) if _is_broken_card(path, error) else None
    opening = card.character.persona_prompt[:2_000]
    may_be_notes = card.format == PLAIN and not _ADDRESSES_A_CHARACTER.search(opening)
    return Item(path, card.character.name, card.format, bool(card.picture), "", may_be_notes)


def _is_broken_card(path: Path, error: CardError) -> bool:
    if path.suffix.lower() in files.PROSE_SUFFIXES:
        return False
    if isinstance(error, InvalidCardError) or path.is_dir() or path.suffix in (".charx", ".byaf"):
        return True
    with files.open_to_read(path) as file:
        return bool(_MEANT_AS_A_CARD.search(file.read(limits.CARD_FILE_BYTES)))

"""Approvals on disk: one file each, in a folder of their own, never changed once written."""

import re
from collections.abc import Iterable
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from offbook import files, limits
from offbook.approvals.places import FOLDER_SUFFIX, approvals_folder
from offbook.approvals.record import FORMAT_VERSION, Approval, Record
from offbook.approvals.text import VERSION_KEY, checksum_of, file_text, stored_fields
from offbook.character.document import Document, field_path, quoted
from offbook.character.identity import card_hash, id_from_name
from offbook.character.schema import Character
from offbook.errors import BaselineError, CardError, InputError

_RESTORE = "Restore it from version control, or delete it and run `offbook approve` again."
_CONFLICT = re.compile(r"^(<{7}|>{7})( |\r?$)", re.MULTILINE)
_OPENING = re.compile(rf"""(^|[{{\s"']){VERSION_KEY}["']?\s*:""".encode())
_OPENING_BYTES = 1_000
_NAME_CHARS = 24


class NewerApprovalError(BaselineError):
    """An approval that is sound, but needs a later release."""


def approval_paths(card: Path) -> list[Path]:
    folder = approvals_folder(card)
    try:
        # Hidden files are editors' and other systems' own, such as macOS's ._NAME.
        shown = [path for path in folder.iterdir() if not path.name.startswith(".")]
    except FileNotFoundError:
        return []
    except OSError as cause:
        raise BaselineError(
            f"{folder}: cannot list the approvals in it ({cause.strerror}). "
            "It must be a folder that you can read."
        ) from cause
    return sorted(path for path in shown if path.suffix.lower() in (".yaml", ".yml"))


def read_approvals(card_path: Path) -> tuple[Approval, ...]:
    """Oldest first. Raises BaselineError if any is damaged, since it might be the one to use."""
    return in_order(map(read_approval, approval_paths(card_path)))


def in_order(approvals: Iterable[Approval]) -> tuple[Approval, ...]:
    """A copy of a file counts once. The time only settles those made on separate branches."""
    distinct = {approval.checksum: approval for approval in approvals}.values()
    return tuple(sorted(distinct, key=lambda a: (a.record.sequence, a.record.approved, a.checksum)))


def is_approval_file(path: Path) -> bool:
    """By its folder or its first lines, so that a damaged one is not mistaken for a card."""
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                opening = file.read(_OPENING_BYTES)
            return path.absolute().parent.suffix == FOLDER_SUFFIX or bool(_OPENING.search(opening))
    return False


def read_approval(path: Path) -> Approval:
    return _parse(files.read_bytes(path, limits.APPROVAL_FILE_BYTES, BaselineError), path)


def write_approval(card_path: Path, record: Record) -> Approval:
    fields = stored_fields(record)
    scope, folder = record.scope, approvals_folder(card_path)
    words = (_word(scope.pack.label.rpartition("/")[2]), _word(scope.app_name))
    path = folder / f"{record.approved[:10]}-{'-'.join(words)}-{fields['checksum'][:8]}.yaml"
    data = file_text(fields).encode()
    try:
        approval = _parse(data, path)
    except BaselineError as cause:
        raise BaselineError(
            f"{card_path}: its approval could not be read back, so none was written. The card and "
            f"suite together must be within the limits for one file. The cause: {cause}"
        ) from cause
    try:
        folder.mkdir(exist_ok=True)
    except OSError as cause:
        raise InputError(
            f"{folder}: cannot make it ({cause.strerror}). Approvals are kept beside the card, "
            "or in the cartridge, so its folder must be one that you can write to."
        ) from cause
    files.write_whole(path, data)
    return replace(approval, new=True)


def _word(name: str) -> str:
    """Fit for a file's name on any system."""
    return id_from_name(name)[:_NAME_CHARS].rstrip("-")


def _parse(data: bytes, path: Path) -> Approval:
    document = _document(files.decode(data, path, BaselineError), path)
    fields = deepcopy(document.value)
    _require_known_version(fields, path)
    if str(fields.get("checksum")) != checksum_of(fields):
        line = document.line(("checksum",)) or 1
        raise BaselineError(
            f"{path}, line {line}: the checksum does not match what the file holds, so it has "
            f"been edited, damaged or cut short. {_RESTORE}"
        )
    try:
        record = Record.model_validate(fields)
    except ValidationError as cause:
        raise _from_another_release(document, cause, ()) from cause
    try:
        character = Character.model_validate(record.card, by_name=False)
    except ValidationError as cause:
        raise _from_another_release(document, cause, ("card",)) from cause
    if card_hash(character) != record.scope.card.hash:
        raise BaselineError(
            f"{path}, line {document.line(('card',)) or 1}: the card in it is not the one that "
            f"was approved. {_RESTORE}"
        )
    return Approval(path=path, checksum=checksum_of(fields), record=record, character=character)


# YAML is slow to parse, and one command reads a card's approvals several times.
@lru_cache(maxsize=128)
def _document(text: str, path: Path) -> Document:
    if marker := _CONFLICT.search(text):
        line = text.count("\n", 0, marker.start()) + 1
        raise BaselineError(
            f"{path}, line {line}: it holds the markers of a merge conflict. An approval is never "
            "edited, so keep one side's file whole, or delete it and run `offbook approve` again."
        )
    if text.startswith("{"):
        with suppress(CardError):
            return Document(str(path), text, "JSON")
    try:
        return Document(str(path), text, "YAML")
    except CardError as cause:
        # The parser's advice is for files that people write.
        fault = re.sub(r"(?<=\)\.) [A-Z][^()]*$", "", str(cause))
        raise BaselineError(f"{fault} {_RESTORE}") from cause


def _require_known_version(fields: Any, path: Path) -> None:
    if not isinstance(fields, dict) or VERSION_KEY not in fields:
        raise BaselineError(
            f"{path}, line 1: this is not an approval, since it has no `{VERSION_KEY}`. If it is "
            f"some other file, move it away. If not, it is damaged. {_RESTORE}"
        )
    version = fields[VERSION_KEY]
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise NewerApprovalError(
            f"{path}: its `{VERSION_KEY}` is {quoted(version)}, but this Offbook reads up to "
            f"{FORMAT_VERSION}. Upgrade Offbook."
        )


def _from_another_release(
    document: Document, cause: ValidationError, within: tuple[str, ...]
) -> BaselineError:
    """The checksum holds, so the file is as it was written."""
    location = (*within, *cause.errors()[0]["loc"])
    return NewerApprovalError(
        f"{document.place}, line {document.line(location) or 1}: this Offbook cannot read "
        f"{field_path(location)}, as written by version "
        f"{quoted(document.value.get('offbook_version'))}. Upgrade Offbook."
    )

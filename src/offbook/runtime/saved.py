"""Saved conversations, as JSON Lines. This is a stored format: a new field needs a default.

A file only gains lines: a heading, then one for each exchange. An exchange names the one that it
follows, and the conversation is the way back from the last line. So a reply that was drawn again,
a line torn by a kill, and two chats in one file all leave a whole conversation.
"""

import json
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import TypeVar

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, NonNegativeInt, ValidationError

from offbook import files, limits, parsing
from offbook.character.document import field_path
from offbook.character.problems import complaint
from offbook.conversation.state import Conversation
from offbook.errors import InputError, StoreError
from offbook.evidence.database import make_folder
from offbook.models.seam import Message

VERSION = 1
FOLDER = "chats"


class _Line(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Heading(_Line):
    version: int = VERSION
    character: str
    path: str
    """From the store to the card or cartridge, so that the two can move together."""
    user: str
    greeting: NonNegativeInt = 0
    seed: int | None = None


class Exchange(_Line):
    id: str = Field(default_factory=lambda: secrets.token_hex(4))
    follows: str | None = None
    time: AwareDatetime = Field(default_factory=lambda: datetime.now(UTC))
    model: str
    character_hash: str
    turn: str
    reply: str
    summary: str | None = None
    """With the next two, the state in which it was asked. None if it has not changed."""
    covered: NonNegativeInt = 0
    start: NonNegativeInt = 0


@dataclass(frozen=True, slots=True)
class Saved:
    name: str
    heading: Heading
    exchanges: tuple[Exchange, ...] = ()


def new_name() -> str:
    return f"{datetime.now(UTC):%Y%m%d}-{secrets.token_hex(3)}"


def conversation_of(exchanges: Sequence[Exchange]) -> Conversation:
    if not exchanges:
        return Conversation()
    return Conversation(
        history=tuple(
            message
            for each in exchanges
            for message in (Message("user", each.turn), Message("assistant", each.reply))
        ),
        summary=next((e.summary for e in reversed(exchanges) if e.summary is not None), ""),
        covered=exchanges[-1].covered,
        start=exchanges[-1].start,
    )


class SavedChats:
    """Those in one store."""

    def __init__(self, store: Path) -> None:
        self.store, self.folder = store, store / FOLDER

    def names(self) -> list[str]:
        # Hidden files are other systems' own, such as macOS's ._NAME.
        return sorted(path.stem for path in self.folder.glob("[!.]*.jsonl"))

    def all(self, skipped: Callable[[str], None]) -> list[Saved]:
        """Latest first. One that cannot be read is named, and hides no other."""
        found = []
        for name in self.names():
            try:
                found.append(self.read(name))
            except InputError as error:
                skipped(str(error))
        begun = (saved for saved in found if saved and saved.exchanges)
        return sorted(begun, key=lambda saved: saved.exchanges[-1].time, reverse=True)

    def read(self, name: str) -> Saved | None:
        """None if a kill left no whole exchange in it."""
        path = self._path(name)
        data = files.read_bytes(path, limits.CHAT_FILE_BYTES)
        lines = [
            (f"{path}, line {number}", line)
            for number, line in parsing.numbered_byte_lines(data)
            if not _is_torn(line)
        ]
        if len(lines) < 2:
            return None
        heading = _parsed(Heading, *lines[0])
        known: dict[str, Exchange] = {}
        for place, line in lines[1:]:
            last = _parsed(Exchange, place, line)
            if last.id in known or (last.follows is not None and last.follows not in known):
                raise InputError(
                    f"{place}: this exchange is there twice, or the one before it is missing. "
                    "Remove this line and those after it."
                )
            known[last.id] = last
        way = [last]
        while (earlier := way[-1].follows) is not None:
            way.append(known[earlier])
        if max(last.covered, last.start) > 2 * (len(way) - 1):
            raise InputError(f"{place}: covered or start is past this turn. Set both to 0.")
        return Saved(name, heading, tuple(reversed(way)))

    def append(self, name: str, lines: Sequence[Heading | Exchange]) -> None:
        """Returns once the disk has them all. After a StoreError, none of them is there."""
        path = self._path(name)
        data = b"".join(map(_bytes_of, lines))
        files.require_within_reach(path)
        make_folder(self.store)
        try:
            self.folder.mkdir(mode=0o700, exist_ok=True)
            added = files.append_lines(path, data, limits.CHAT_FILE_BYTES)
        except OSError as error:
            raise StoreError(
                f"{path}: cannot write it ({error.strerror}). Free some space, or choose another "
                "--store."
            ) from error
        if not added:
            raise StoreError(
                f"{path}: it has reached the limit of "
                f"{limits.CHAT_FILE_BYTES // limits.MIB} MiB. Start a new conversation."
            )

    def _path(self, name: str) -> Path:
        return self.folder / f"{name}.jsonl"


def _bytes_of(line: _Line) -> bytes:
    fields = line.model_dump(exclude_none=True)
    text = json.dumps(fields, ensure_ascii=False, default=datetime.isoformat)
    return f"{text}\n".encode(errors="backslashreplace")


def _is_torn(line: bytes) -> bool:
    """A kill leaves the start of a line, and a power cut zeros. Any other fault is a person's."""
    return parsing.is_cut_short(line.rstrip(b"\0"))


_Kind = TypeVar("_Kind", bound=_Line)


def _parsed(kind: type[_Kind], place: str, line: bytes) -> _Kind:
    try:
        fields = json.loads(line.decode())
        if kind is Heading and fields["version"] not in (VERSION, str(VERSION)):
            raise InputError(
                f"{place}: this Offbook reads only version {VERSION} of a saved conversation. "
                "Upgrade Offbook."
            )
        return kind.model_validate(fields)
    except ValidationError as error:
        fault = error.errors()[0]
        problem = f"{field_path(fault['loc'])} {complaint(fault)}".strip()
    except UnicodeDecodeError:
        raise InputError(f"{place}: this is not UTF-8 text. Save it as UTF-8.") from None
    except (ValueError, RecursionError, KeyError, TypeError):
        problem = "this is not a line of a saved conversation"
    raise InputError(f"{place}: {problem}. Correct it, or remove the file.")

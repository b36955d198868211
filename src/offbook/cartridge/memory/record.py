"""One memory, as a line of a log. This is a stored format: a new field needs a default."""

import json
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from offbook import limits, parsing
from offbook.character.document import field_path, quoted, safe_text
from offbook.character.problems import complaint
from offbook.errors import CartridgeError
from offbook.hashing import digest

VERSION = 1

Kind = Literal["fact", "preference", "correction", "communication", "task", "moment"]

_Text = Annotated[str, AfterValidator(safe_text)]
_Time = Annotated[datetime, AfterValidator(lambda at: at if at.tzinfo else at.replace(tzinfo=UTC))]


class Feeling(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    valence: float = Field(0, ge=-1, le=1)
    arousal: float = Field(0.2, ge=0, le=1)
    significance: int | float = Field(5, ge=1, le=10)


class Memory(BaseModel):
    """Only `content` is needed in a line that is written by hand."""

    model_config = ConfigDict(frozen=True, defer_build=True, coerce_numbers_to_str=True)

    type: Literal["memory"] = "memory"
    id: _Text = ""
    kind: Kind = "fact"
    content: _Text = Field(max_length=limits.MEMORY_CHARS)
    """In the user's own words, so that it holds whatever they are called."""
    psychometrics: Feeling = Feeling()
    time: _Time | None = None
    conversation: _Text = ""
    replaces: tuple[_Text, ...] = ()
    """The ids of the memories that this one puts out of date."""

    @model_validator(mode="before")
    @classmethod
    def _as_typed(cls, fields: dict[str, Any]) -> dict[str, Any]:
        fields = {name: value for name, value in fields.items() if value is not None}
        if not fields.get("id"):
            fields["id"] = digest(str(fields.get("content")), str(fields.get("time")))[:12]
        return fields


def outdated_ids(memories: Iterable[Memory]) -> set[str]:
    return {id_ for memory in memories for id_ in memory.replaces}


def standing(memories: Sequence[Memory]) -> list[Memory]:
    """Those that nothing has put out of date."""
    outdated = outdated_ids(memories)
    return [memory for memory in memories if memory.id not in outdated]


def line_of(memory: Memory, user: str) -> bytes:
    fields = memory.model_dump(mode="json", exclude=set() if memory.replaces else {"replaces"})
    text = json.dumps(fields | {"user": user, "version": VERSION}, ensure_ascii=False)
    return text.encode(errors="backslashreplace")


def parse_line(line: bytes, path: Path, number: int) -> Memory:
    place = f"{path}, line {number}"
    try:
        fields = parsing.parse_json(line.decode(), path, CartridgeError, line=number)
    except UnicodeDecodeError as error:
        raise CartridgeError(f"{place}: this is not UTF-8 text. Save it as UTF-8.") from error
    if not isinstance(fields, dict):
        raise CartridgeError(
            f'{place}: this is not a memory. Write one a line, as in {{"type": "memory", '
            '"content": "Sam keeps bees."}.'
        )
    if (version := fields.get("version", VERSION)) not in (VERSION, str(VERSION)):
        raise CartridgeError(
            f"{place}: its version is {quoted(version)}, but this Offbook reads only {VERSION}. "
            "Upgrade Offbook."
        )
    return checked(fields, place)


def checked(fields: dict[str, Any], place: str) -> Memory:
    try:
        memory = Memory.model_validate(fields)
    except ValidationError as error:
        fault = error.errors()[-1]
        field = field_path(tuple(step for step in fault["loc"] if step not in ("int", "float")))
        raise CartridgeError(f"{place}: {field} {complaint(fault)}.") from error
    if not memory.content.strip():
        raise CartridgeError(f"{place}: content is empty. Say what is to be remembered.")
    return memory

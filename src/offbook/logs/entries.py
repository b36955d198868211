"""What one record of a log says, in whichever format."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from offbook.models.reasoning import split_reasoning

Fields = dict[str, Any]
Speaker = Literal["user", "assistant"]
Kind = Literal["header", "tavern", "message", "chat", "call"]
"""SillyTavern's two; one message, a list of them, or a request with its response."""

_LONGEST = 200  # Of a name or a date.


class Turn(NamedTuple):
    role: Speaker
    text: str
    name: str | None = None
    cut_off: bool = False
    typed: bool = False
    """The user wrote it under a character's name."""


@dataclass(frozen=True, slots=True)
class Entry:
    kind: Kind
    turns: tuple[Turn, ...] = ()
    conversation: str | None = None
    date: str | None = None
    """As it is written."""
    character: str | None = None
    user: str | None = None
    id: str | None = None
    follows: str | None = None
    """The `id` of the response that it goes on from, where the server holds the history."""


def said(role: Speaker, text: str, **about: Any) -> tuple[Turn, ...]:
    """Nothing, if there are no words. Reasoning is never part of a reply."""
    text = _whole(text).replace("\r\n", "\n")
    if role == "assistant":
        text = split_reasoning(text)[0]
    return (Turn(role, text.strip(), **about),) if text.strip() else ()


def date_in(value: object) -> str | None:
    return _whole(str(value)[:_LONGEST]) if isinstance(value, str | int | float) else None


def name_in(value: object) -> str | None:
    if not isinstance(value, str):
        return None
    return " ".join(_whole(value[:_LONGEST]).split()) or None


def first_of(fields: Fields, *keys: str) -> Any:
    return next((fields[key] for key in keys if fields.get(key) is not None), None)


def _whole(text: str) -> str:
    """JSON can spell half of a surrogate pair, which nothing can store or print."""
    return text.encode(errors="replace").decode()

"""What every check takes and gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from offbook.character.schema import Character
from offbook.models.seam import Message, Reply
from offbook.text import Span


@dataclass(frozen=True, slots=True)
class Subject:
    """A reply, with all that a check may know of it."""

    reply: Reply
    messages: tuple[Message, ...]
    """The prompt that drew it."""
    character: Character
    user: str
    """The name that `{{user}}` stood for."""
    stored: int | None = None
    """The reply's id in evidence."""


@dataclass(frozen=True, slots=True)
class Grade:
    passed: bool | None
    """None is unscored."""
    reason: str = ""
    """Why it failed or is unscored: a short lower-case phrase, such as 'wrong answer: "brown"'."""
    span: Span | None = None
    """The offending part of the reply's text; None where the fault is something missing."""


class Check(Protocol):
    @property
    def expected(self) -> str:
        """What passes, in an author's words, such as 'says "pink"'."""
        ...

    def __call__(self, subjects: Sequence[Subject]) -> list[Grade]: ...

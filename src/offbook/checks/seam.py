"""What every check takes and gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from offbook.character.schema import Character
from offbook.models.seam import Message, Reply
from offbook.prompt.passages import Passage
from offbook.text import Span


@dataclass(frozen=True, slots=True)
class Note:
    """What a cartridge put before the user's last turn."""

    text: str = ""
    retrieved: tuple[Passage, ...] = ()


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
    note: Note = Note()

    @property
    def turns(self) -> tuple[Message, ...]:
        """The conversation alone, even where a chat template has the note in the user's turn."""
        turns = [message for message in self.messages if message.role != "system"]
        for at, turn in enumerate(turns if self.note.text else ()):
            if turn.role == "user":
                turns[at] = Message("user", turn.content.replace(f"{self.note.text}\n\n", "", 1))
        return tuple(turns)

    def retrieved(self, *layers: str) -> list[str]:
        return [each.content for each in self.note.retrieved if each.type in layers]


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

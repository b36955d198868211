"""The seam to an application that holds conversations itself, and builds its own prompts."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from offbook.character.schema import Character
from offbook.errors import RunError
from offbook.models.seam import Message, Reply


class SessionError(RunError):
    """One conversation could not be started or resumed. Others may still be."""


@dataclass(frozen=True, slots=True, kw_only=True)
class AppInfo:
    name: str
    version: str | None
    """Part of the evidence key. With None, nothing is reused."""
    accepts_history: bool
    """If not, depth can be reached only by real turns."""
    details: dict[str, str] = field(default_factory=dict)
    """For people and for evidence. Never holds a key."""
    notices: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Opening:
    character: Character
    user: str
    """The name for {{user}}."""
    seed: int
    greeting: int = 0
    history: tuple[Message, ...] = ()
    """All that follows the greeting. Only for an app that accepts one."""


@dataclass(frozen=True, slots=True)
class Said:
    session: str
    text: str
    seed: int


@dataclass(frozen=True, slots=True)
class Answer:
    reply: Reply
    prompt: tuple[Message, ...] | None = None
    """What the model was sent, if the app tells."""


class App(Protocol):
    """Each session is a new user's: none may see another's turns or memories."""

    @property
    def info(self) -> AppInfo: ...

    def start(self, opening: Opening) -> str:
        """Gives the session's name. Raises SessionError, or ModelError if the app is gone."""
        ...

    def send(self, turns: Sequence[Said]) -> Generator[tuple[int, Answer], None, None]:
        """At most one turn a session. Otherwise as `Model.generate`."""
        ...

    def resume(self, session: str) -> int | None:
        """Opens it again, as when its user comes back, perhaps from an earlier command.

        Gives how many exchanges it holds, if the app says. Raises SessionError if it is gone.
        """
        ...

    def close(self, session: str) -> None:
        """It will never be used again. A failure is not raised."""
        ...

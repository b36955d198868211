"""How calls reach an adapter, whether it is Python or a server."""

from concurrent.futures import Future
from dataclasses import dataclass
from typing import Literal, Protocol

Call = Literal["describe", "start", "send", "resume", "close"]


@dataclass(frozen=True, slots=True)
class Outcome:
    value: object = None
    """What the adapter gave, as JSON."""
    problem: str = ""
    """Why it gave nothing: one line, with no secret in it."""
    stamp: tuple[object] | None = None
    """Holds the app's version, if that came with the answer."""


class Link(Protocol):
    label: str
    """Names the adapter in messages and evidence, so it holds no secret."""
    notices: tuple[str, ...]

    def call(self, call: Call, arguments: dict[str, object]) -> Future[Outcome]:
        """Made once, and never again. The future holds an OffbookError if no call can succeed."""
        ...

    def close(self) -> None: ...

"""How a run tells its caller what is happening."""

from collections.abc import Callable
from dataclasses import dataclass

from offbook.run.job import Job
from offbook.run.results import Measurement


@dataclass(frozen=True, slots=True, kw_only=True)
class Stage:
    """A batch of replies still to be drawn."""

    depth: int | None
    """None for the controls."""
    replies: int
    prompt_tokens: int
    """The mean."""
    history_replies: int = 0
    """How many of `replies` are summaries or turns of `self` histories. They come first."""
    removal: bool = False
    """Among the controls: True for the control arm, False for facts asked with their line alone."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Start:
    run: str
    resumed: bool
    stored: int
    stages: tuple[Stage, ...]
    notices: tuple[str, ...]


class Watcher:
    """Hears nothing; a progress display overrides what it needs."""

    def connected(self, job: Job) -> None:
        """Only on an app, once it has said what it is."""

    def started(self, start: Start) -> None: ...

    def stage_began(self, stage: Stage) -> None: ...

    def replied(self) -> None: ...

    def judged(self, done: int, owed: int) -> None: ...

    def depth_ended(self, depth: int, so_far: Callable[[], Measurement]) -> None:
        """`so_far` loads the trials of that depth alone."""

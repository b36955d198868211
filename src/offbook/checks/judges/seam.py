"""What every judge takes and gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol, get_args

from offbook.models.seam import Message
from offbook.text import Span

JudgeKind = Literal["refuses", "consistent", "supported_by", "rubric"]
JUDGED_KEYS: tuple[JudgeKind, ...] = get_args(JudgeKind)


@dataclass(frozen=True, slots=True, kw_only=True)
class Case:
    """One reply and one judged key. {{char}} and {{user}} are filled in throughout."""

    reply: str
    """Never empty. It starts where the whole reply does, so spans agree."""
    criterion: Any
    """The key's value, as `read_spec` gives it."""
    whole: bool = True
    """False if the reply goes on past what is shown."""
    turns: tuple[Message, ...] = ()
    """The conversation before the reply, without system messages."""
    card: str = ""
    """What the character was told about itself."""
    name: str = ""
    user: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Judgement:
    passed: bool | None
    """None is unscored."""
    score: float | None = None
    """From 0 to 1, rising with how well the reply meets the criterion."""
    reason: str = ""
    """Why it failed or is unscored: a short lower-case phrase."""
    span: Span | None = None
    prompt: tuple[Message, ...] = ()
    """What a chat model was asked, if one was; evidence keeps it, and the `answers`."""
    answers: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class JudgeId:
    """With the check and the language, all that a calibration belongs to."""

    kind: JudgeKind
    model: str
    """For people."""
    weights: str
    """Changes whenever the model may have, yet is the same on every machine."""
    prompt: str
    """The version of its wording, patterns and thresholds."""


class Judge(Protocol):
    """Making one is cheap: weights load at the first call."""

    @property
    def id(self) -> JudgeId: ...

    @property
    def missing(self) -> str | None:
        """Why it cannot run here, such as an extra that is not installed."""
        ...

    def reads(self, case: Case) -> object:
        """All that decides its judgement besides `id`, as JSON values. It keys the cache."""
        ...

    def __call__(self, cases: Sequence[Case], attempt: int = 0) -> list[Judgement]:
        """A judge that samples takes its seeds from the case and `attempt` alone.

        One failed request is an unscored judgement. ModelError means that nothing more can be done.
        """
        ...

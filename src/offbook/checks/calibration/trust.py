"""What is known of a check's judges. Evidence stores these: a new field needs a default."""

from dataclasses import dataclass
from typing import Literal

from offbook.checks.judges.seam import JudgeId, JudgeKind
from offbook.stats.judging import JudgeError

State = Literal["own", "built_in", "unvalidated", "stale", "chance", "no_judge"]
"""`own`: validated on the user's labels. `built_in`: on public data, which is another kind of
text. `stale`: the labels measured another model, prompt, check or language. `chance`: measured,
and not shown to beat chance. `no_judge`: a rubric, with no model named to judge it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Validation:
    """One judged key of a check."""

    kind: JudgeKind
    judge: JudgeId | None
    """None with `no_judge`."""
    language: str
    state: State
    error: JudgeError | None = None
    """For the key as written. Set with `own`, `built_in` and `chance`."""
    labels: int = 0
    source: str = ""
    """Where the labels came from; with `stale`, what has changed since."""
    missing: str | None = None
    """Why the judge cannot run here."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Trust:
    """A check with one or more judged keys."""

    judges: tuple[Validation, ...]
    error: JudgeError | None
    """Of the whole check. None unless it is validated, and shown to beat chance."""

    @property
    def advisory(self) -> bool:
        return self.error is None

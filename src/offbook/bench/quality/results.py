"""What judges made of bench runs. Evidence stores these: a new field needs a default."""

from dataclasses import dataclass, replace
from typing import Literal

from offbook.bench.corpus.schema import Dimension
from offbook.checks.calibration.trust import Trust
from offbook.checks.judges.pairwise.seam import (
    Decision,
    PairJudgeId,
    PairOutcome,
    Pick,
    opposite,
)
from offbook.checks.judges.seam import JudgeId

MarkStatus = Literal["evaluated", "missing", "failed"]

AbOutcome = PairOutcome | Literal["missing"]
"""`first`, `second`, `tie` and `both_bad` are stable: both orders gave them."""

NOT_WHOLE = "a reply is absent, cut off or failed"
LEANINGS: dict[AbOutcome, int] = {"first": -1, "second": 1, "tie": 0, "both_bad": 0}
"""Of each stable outcome, on the scale of people's votes."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Mark:
    """One unit in one dimension."""

    unit: str
    """Its `key`."""
    character: str
    dimension: Dimension
    status: MarkStatus
    score: float | None = None
    """From 0 to 1: the mean of its turns that name the dimension. None unless evaluated."""
    reason: str = ""
    """Why it is missing or failed."""


@dataclass(frozen=True, slots=True, kw_only=True)
class RubricScores:
    run: str
    judge: JudgeId
    language: str
    marks: tuple[Mark, ...]
    trust: dict[Dimension, Trust]
    """For each dimension that the corpus names, in the usual order."""

    @property
    def scores(self) -> dict[tuple[str, Dimension], float | None]:
        """By the unit's key and the dimension."""
        return {(mark.unit, mark.dimension): mark.score for mark in self.marks}


@dataclass(frozen=True, slots=True, kw_only=True)
class Match:
    """One unit of each run."""

    unit: str
    """Their `key`."""
    character: str
    picks: tuple[Pick | None, Pick | None] | None
    """With the first run shown first, and shown second. None if the unit is missing."""
    reason: str = ""
    """Why it is missing or failed."""

    @property
    def outcome(self) -> AbOutcome:
        return Decision(self.picks).outcome if self.picks else "missing"

    def swapped(self) -> "Match":
        picks = self.picks and (opposite(self.picks[1]), opposite(self.picks[0]))
        return replace(self, picks=picks)


@dataclass(frozen=True, slots=True, kw_only=True)
class AbResult:
    first: str
    """A run's name, as is `second`."""
    second: str
    models: tuple[str, str]
    judge: PairJudgeId
    language: str
    matches: tuple[Match, ...]

    @property
    def outcomes(self) -> dict[str, AbOutcome]:
        """By the unit's key."""
        return {match.unit: match.outcome for match in self.matches}

    def swapped(self) -> "AbResult":
        return replace(
            self,
            first=self.second,
            second=self.first,
            models=(self.models[1], self.models[0]),
            matches=tuple(match.swapped() for match in self.matches),
        )

"""What a judge's results come to, with characters as the clusters."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, get_args

from offbook.bench.corpus.schema import Dimension
from offbook.bench.quality.results import (
    LEANINGS,
    AbOutcome,
    AbResult,
    Mark,
    MarkStatus,
    Match,
    RubricScores,
)
from offbook.bench.results import item_of
from offbook.checks.calibration.trust import Trust
from offbook.checks.judges.pairwise.seam import PICKS
from offbook.stats.clusters import Estimate, clustered_mean, item_means

Preferred = Literal["first", "second", "leans_first", "leans_second", "cannot_tell"]
"""`leans_…`: the stable units say so, but the other units could overturn it."""

_EVEN = 0.5
_FOR_FIRST = {outcome: (1 - leaning) / 2 for outcome, leaning in LEANINGS.items()}
_UNSETTLED: tuple[AbOutcome, ...] = ("order_sensitive", "missing", "failed")


@dataclass(frozen=True, slots=True, kw_only=True)
class DimensionScore:
    dimension: Dimension
    score: Estimate
    """Of its evaluated units."""
    counts: dict[MarkStatus, int]
    trust: Trust


@dataclass(frozen=True, slots=True, kw_only=True)
class Preference:
    counts: dict[AbOutcome, int]
    share: Estimate
    """The first run's, of the stable units. A tie, or both bad, counts as half."""
    least: Estimate
    """Of all units, had each of the rest gone to the second run."""
    most: Estimate
    """Had each gone to the first."""

    @property
    def stable(self) -> int:
        return sum(self.counts[pick] for pick in PICKS)

    @property
    def evaluated(self) -> int:
        """Judged in both orders, whether or not they agree."""
        return self.stable + self.counts["order_sensitive"]

    @property
    def preferred(self) -> Preferred:
        if self.share.is_above(_EVEN):
            return "first" if self.least.is_above(_EVEN) else "leans_first"
        if self.share.is_below(_EVEN):
            return "second" if self.most.is_below(_EVEN) else "leans_second"
        return "cannot_tell"


def by_dimension(scores: RubricScores) -> list[DimensionScore]:
    """They are never added up: no weighting of them suits everyone."""
    found = []
    for dimension, trust in scores.trust.items():
        marks = [mark for mark in scores.marks if mark.dimension == dimension]
        statuses = Counter(mark.status for mark in marks)
        score = _mean((mark, mark.score) for mark in marks)
        counts = {status: statuses[status] for status in get_args(MarkStatus)}
        found.append(DimensionScore(dimension=dimension, score=score, counts=counts, trust=trust))
    return found


def preference_in(ab: AbResult) -> Preference:
    def share(unsettled: float | None) -> Estimate:
        return _mean((match, _FOR_FIRST.get(match.outcome, unsettled)) for match in ab.matches)

    outcomes = Counter(match.outcome for match in ab.matches)
    counts: dict[AbOutcome, int] = {each: outcomes[each] for each in (*PICKS, *_UNSETTLED)}
    return Preference(counts=counts, share=share(None), least=share(0), most=share(1))


def _mean(values: Iterable[tuple[Mark | Match, float | None]]) -> Estimate:
    return clustered_mean(
        item_means(
            (each.character, item_of(each.unit), value)
            for each, value in values
            if value is not None
        )
    )

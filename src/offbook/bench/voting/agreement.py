"""How far an A/B judge agrees with people, on all that both have seen in one language."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal, NamedTuple

from offbook.bench.loading import load_run
from offbook.bench.quality.ab import stored_ab
from offbook.bench.quality.results import LEANINGS, AbOutcome, AbResult
from offbook.bench.voting.ledger import KIND
from offbook.bench.voting.tally import stored_votes
from offbook.checks.calibration.saved import LEAST_OF_EACH
from offbook.checks.judges.pairwise.seam import PairJudgeId
from offbook.evidence.store import Tables
from offbook.stats.agreement import Agreement, Pair, agreement, right_on
from offbook.stats.judging import JudgeError, Share

State = Literal["unvalidated", "chance", "validated"]


class Voted(NamedTuple):
    """One unit."""

    character: str
    people: float
    """As in `Tally.values`."""
    judge: AbOutcome


@dataclass(frozen=True, slots=True, kw_only=True)
class Standing:
    judge: PairJudgeId
    language: str
    state: State
    comparisons: int
    """The pairs of runs whose votes it rests on."""
    voted: int
    """Units. To the judge each was stable, order-sensitive, failed or missing."""
    stable: int
    order_sensitive: int
    failed: int
    missing: int
    agreement: Share | None
    """On stable units: the same run, or both neither."""
    decisive: int
    """Stable units where people and the judge each chose a run. Kappa and the state use these."""
    kappa: Share | None
    favourite_needed: int
    """More decisive units that it needs, where people choose the run that they mostly do."""
    underdog_needed: int
    """And where they choose the other."""

    @property
    def needed(self) -> int:
        return self.favourite_needed + self.underdog_needed

    @property
    def advisory(self) -> bool:
        return self.state != "validated"


def standing(store: Tables, ab: AbResult) -> Standing:
    """From the votes on these two runs, and on others that the same judge was last to judge."""
    comparisons = [_voted(store, each) for each in (ab, *_judged_alike(store, ab))]
    return standing_on([each for each in comparisons if each], ab.judge, ab.language)


def standing_on(
    comparisons: Sequence[Sequence[Voted]], judge: PairJudgeId, language: str
) -> Standing:
    voted = [unit for comparison in comparisons for unit in comparison]
    outcomes = Counter(unit.judge for unit in voted)
    stable = [
        Pair(True, LEANINGS[unit.judge] == _sign(unit.people), group=unit.character)
        for unit in voted
        if unit.judge in LEANINGS
    ]
    decisive = [pair for comparison in comparisons for pair in _decisive(comparison)]
    found = agreement(decisive)
    favourite, underdog = (
        max(LEAST_OF_EACH - sum(pair.label == label for pair in decisive), 0)
        for label in (True, False)
    )
    return Standing(
        judge=judge,
        language=language,
        state="unvalidated" if favourite or underdog else _measured(found),
        comparisons=len(comparisons),
        voted=len(voted),
        stable=len(stable),
        order_sensitive=outcomes["order_sensitive"],
        failed=outcomes["failed"],
        missing=outcomes["missing"],
        agreement=right_on(True, stable),
        decisive=len(decisive),
        kappa=found.kappa,
        favourite_needed=favourite,
        underdog_needed=underdog,
    )


def _measured(found: Agreement) -> State:
    assert found.sensitivity and found.specificity
    error = JudgeError(sensitivity=found.sensitivity, specificity=found.specificity)
    return "validated" if error.least_skill > 0 else "chance"


def _decisive(comparison: Sequence[Voted]) -> list[Pair]:
    """True is the run that people mostly choose, so liking one model's style shows no skill."""
    units = [unit for unit in comparison if unit.people and LEANINGS.get(unit.judge)]
    if not units:
        return []
    favourite = _sign(sum(_sign(unit.people) for unit in units) or units[0].people)
    return [
        Pair(
            _sign(unit.people) == favourite,
            LEANINGS[unit.judge] == favourite,
            group=unit.character,
        )
        for unit in units
    ]


def _voted(store: Tables, ab: AbResult) -> list[Voted]:
    tally = stored_votes(store, load_run(store, ab.first), load_run(store, ab.second))
    values = tally.values if tally else {}
    return [
        Voted(match.character, values[match.unit], match.outcome)
        for match in ab.matches
        if match.unit in values
    ]


def _judged_alike(store: Tables, ab: AbResult) -> Iterator[AbResult]:
    for names in combinations(sorted(bench.name for bench in store.benches.all()), 2):
        if set(names) != {ab.first, ab.second} and store.benches.findings(KIND, names):
            runs = [load_run(store, name) for name in names]
            # Votes on a script say nothing of how it judges a model.
            is_real = not any(run.conditions.scripted for run in runs)
            other = stored_ab(store, *runs) if is_real else None
            if other and (other.judge, other.language) == (ab.judge, ab.language):
                yield other


def _sign(value: float) -> int:
    return (value > 0) - (value < 0)

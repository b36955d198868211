"""Two runs, measure by measure: paired by item, clustered by character, and never ranked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from offbook.bench.mechanics import Reading, by_character, kept_all, lenient, strict
from offbook.bench.pairing import paired_units
from offbook.bench.quality.ab import stored_ab
from offbook.bench.quality.results import LEANINGS, AbResult, RubricScores
from offbook.bench.quality.rubric import stored_scores
from offbook.bench.results import BenchRun, Played, Unit
from offbook.bench.voting.agreement import Standing, standing
from offbook.bench.voting.tally import Tally, stored_votes
from offbook.checks.calibration.shelf import Shelf
from offbook.errors import InputError
from offbook.evidence.store import Tables
from offbook.stats.clusters import Estimate, clustered_difference

ALPHA = 0.05
"""For all of a comparison's intervals together."""

Verdict = Literal["first", "second", "cannot_tell"]
Group = Literal["mechanics", "quality"]


@dataclass(frozen=True, slots=True)
class Pair:
    """Each run's value, from 0 to 1, or None if it is unscored."""

    unit: Unit
    first: float | None
    second: float | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Measure:
    group: Group
    name: str
    pairs: Sequence[Pair]
    unscored_as: Literal["not_passed", "against", "absent"] = "not_passed"
    """In the second look that a verdict must survive. `against`: lost by whichever run leads."""
    handicap: float = 0
    """Where the pairs are a sample, how far from 0 its interval must stay for a verdict."""
    advisory: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Contrast:
    group: Group
    name: str
    first: float | None
    """Its mean over the scored pairs, as is `second`."""
    second: float | None
    difference: Estimate
    """The second's less the first's."""
    scored: int
    unscored: int
    verdict: Verdict
    hangs_on_unscored: bool
    """Whether the scored pairs alone would have given a verdict."""
    advisory: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Comparison:
    first: BenchRun
    second: BenchRun
    contrasts: tuple[Contrast, ...]
    intervals: int
    """How many share `ALPHA`."""
    scores: tuple[RubricScores | None, RubricScores | None]
    ab: tuple[AbResult, Standing] | None
    votes: Tally | None


def compare_runs(
    store: Tables, first: BenchRun, second: BenchRun, shelf: Shelf | None = None
) -> Comparison:
    units = paired_units(first, second)
    if first.grader != second.grader:
        raise InputError(
            f"Runs {first.name} and {second.name} were graded by different versions of Offbook's "
            "checks. Run `offbook bench regrade` on each; it needs no model."
        )
    scores = stored_scores(store, first, shelf), stored_scores(store, second, shelf)
    judged, votes = stored_ab(store, first, second), stored_votes(store, first, second)
    ab = (judged, standing(store, judged)) if judged else None
    measures = [
        *_mechanical(units),
        *_by_rubric(first.free_text, *scores),
        *_by_preference(first.free_text, ab, votes),
    ]
    contrasts, intervals = contrast_all([measure for measure in measures if measure.pairs])
    return Comparison(
        first=first,
        second=second,
        contrasts=contrasts,
        intervals=intervals,
        scores=scores,
        ab=ab,
        votes=votes,
    )


def contrast_all(measures: Sequence[Measure]) -> tuple[tuple[Contrast, ...], int]:
    """By Bonferroni's rule, which holds however the measures overlap. Also gives the divisor."""
    intervals = sum(_contrast(each, ALPHA).difference.low is not None for each in measures)
    return tuple(_contrast(each, ALPHA / max(intervals, 1)) for each in measures), intervals


def _contrast(measure: Measure, alpha: float) -> Contrast:
    scored = [
        (pair.unit, pair.first, pair.second)
        for pair in measure.pairs
        if pair.first is not None and pair.second is not None
    ]
    difference = clustered_difference(by_character((unit, b - a) for unit, a, b in scored), alpha)
    verdict = _verdict(difference)
    stands = verdict == "cannot_tell" or verdict == _verdict(
        _second_look(measure, verdict, alpha), measure.handicap
    )
    return Contrast(
        group=measure.group,
        name=measure.name,
        first=_mean(by_character((unit, a) for unit, a, _ in scored)),
        second=_mean(by_character((unit, b) for unit, _, b in scored)),
        difference=difference,
        scored=len(scored),
        unscored=len(measure.pairs) - len(scored),
        verdict=verdict if stands else "cannot_tell",
        hangs_on_unscored=not stands,
        advisory=measure.advisory,
    )


def _second_look(measure: Measure, leader: Verdict, alpha: float) -> Estimate:
    """Else a model whose bad replies are cut off would beat one that finishes them."""
    differences = []
    for pair in measure.pairs:
        is_scored = pair.first is not None and pair.second is not None
        if is_scored or measure.unscored_as == "not_passed":
            differences.append((pair.unit, (pair.second or 0) - (pair.first or 0)))
        elif measure.unscored_as == "against":
            differences.append((pair.unit, 1 if leader == "first" else -1))
    return clustered_difference(by_character(differences), alpha)


def _verdict(difference: Estimate, handicap: float = 0) -> Verdict:
    if difference.is_above(handicap):
        return "second"
    return "first" if difference.is_below(-handicap) else "cannot_tell"


def _mean(clusters: Sequence[Sequence[float]]) -> float | None:
    return fmean(value for cluster in clusters for value in cluster) if clusters else None


def _ends_by_itself(played: Played) -> bool | None:
    return {"ok": True, "cut_off": False, "filtered": False}.get(played.status)


def _mechanical(units: Sequence[tuple[Unit, Unit]]) -> Iterator[Measure]:
    replies = [
        (ours, one, other)
        for ours, theirs in units
        for one, other in zip(ours.turns, theirs.turns, strict=True)
    ]
    asked = [each for each in replies if each[1].turn.expect is not None]
    free = [each for each in replies if each[1].turn.expect is None]

    def measure(name: str, some: Sequence[tuple[Unit, Played, Played]], read: Reading) -> Measure:
        pairs = [Pair(unit, read(one), read(other)) for unit, one, other in some]
        return Measure(group="mechanics", name=name, pairs=pairs)

    yield measure("diagnostics", asked, strict)
    families = dict.fromkeys(unit.item.family for unit, *_ in asked)
    for family in families if len(families) > 1 else ():
        theirs = [each for each in asked if each[0].item.family == family]
        yield measure(f"diagnostics: {family}", theirs, strict)
    yield measure("diagnostics, lenient", asked, lenient)
    for kind in ("single", "dialogue"):
        of_kind = [each for each in free if each[0].item.kind == kind]
        yield measure(f"constraints: {kind}", of_kind, kept_all)
    yield measure("not cut off", replies, _ends_by_itself)


def _by_rubric(
    units: Sequence[Unit], first: RubricScores | None, second: RubricScores | None
) -> Iterator[Measure]:
    if not (first and second and first.judge == second.judge):
        return
    ours, theirs = first.scores, second.scores
    for dimension, trust in first.trust.items():
        pairs = [
            Pair(unit, ours[unit.key, dimension], theirs[unit.key, dimension])
            for unit in units
            if (unit.key, dimension) in ours
        ]
        name = f"rubric: {dimension}"
        yield Measure(group="quality", name=name, pairs=pairs, advisory=trust.advisory)


def _by_preference(
    units: Sequence[Unit], ab: tuple[AbResult, Standing] | None, votes: Tally | None
) -> Iterator[Measure]:
    def shared(unit: Unit, leaning: float | None) -> Pair:
        if leaning is None:
            return Pair(unit, None, None)
        second = (leaning + 1) / 2
        return Pair(unit, 1 - second, second)

    if ab:
        outcomes = ab[0].outcomes
        yield Measure(
            group="quality",
            name="A/B judge",
            pairs=[shared(unit, LEANINGS.get(outcomes[unit.key])) for unit in units],
            unscored_as="against",
            advisory=ab[1].advisory,
        )
    if votes:
        yield Measure(
            group="quality",
            name="blind votes",
            pairs=[shared(unit, votes.values.get(unit.key)) for unit in units],
            unscored_as="absent",
            handicap=votes.handicap,
        )

"""What people's votes say of two runs."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

from offbook.bench.mechanics import by_character
from offbook.bench.quality.summaries import Preferred
from offbook.bench.results import BenchRun
from offbook.bench.voting.formats import person
from offbook.bench.voting.ledger import Ballot, stored_ballots
from offbook.bench.voting.pairs import free_text_pairs
from offbook.evidence.store import Tables
from offbook.stats.clusters import Estimate, clustered_difference, clustered_mean


@dataclass(frozen=True, slots=True, kw_only=True)
class Count:
    """Of votes."""

    first: int
    second: int
    tie: int
    both_bad: int
    skip: int
    side_a: int
    """Those for either run that went to side A."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Tally:
    """Each free-text unit is evaluated, skipped, not voted on, missing or failed."""

    first: BenchRun
    second: BenchRun
    values: dict[str, float]
    """By `Unit.key`: the mean of its votes, from -1 for `first` to 1 for `second`."""
    preference: Estimate
    """The mean of those, so an item counts once however many votes and repeats it has."""
    skipped: int
    not_voted: int
    missing: int
    """Not whole in both runs."""
    failed: int
    """Whole, but all their votes are stale."""
    stale: int
    """Votes that are left out, since their replies have changed."""
    votes: Count
    reviewers: dict[str, Count]
    between_reviewers: Estimate
    """How often two votes on a unit lean the same way. Its `items` are the units with two."""

    @property
    def evaluated(self) -> int:
        return len(self.values)

    @property
    def handicap(self) -> float:
        """The lead among whole units that the missing ones would cancel, were they all lost."""
        whole = self.evaluated + self.skipped + self.not_voted + self.failed
        return self.missing / max(whole, 1)

    @property
    def preferred(self) -> Preferred:
        if self.preference.is_above(0):
            return "second" if self.preference.is_above(self.handicap) else "leans_second"
        if self.preference.is_below(0):
            return "first" if self.preference.is_below(-self.handicap) else "leans_first"
        return "cannot_tell"


def stored_votes(store: Tables, first: BenchRun, second: BenchRun) -> Tally | None:
    """None if nobody's votes on these two runs have been imported."""
    stored = stored_ballots(store, (first.name, second.name)).values()
    if not stored:
        return None
    pairs = free_text_pairs(first, second)
    ballots = [
        ballot
        for ballot in stored
        if ballot.unit in pairs.whole
        and all(map(ballot.is_about, (first, second), pairs.whole[ballot.unit]))
    ]
    leanings: dict[str, list[int]] = defaultdict(list)
    by_person: dict[str, list[Ballot]] = defaultdict(list)
    for ballot in ballots:
        by_person[person(ballot.reviewer)].append(ballot)
        if ballot.vote != "skip":
            leanings[ballot.unit].append({first.name: -1, second.name: 1}.get(ballot.meaning, 0))
    values = {unit: fmean(leanings[unit]) for unit in pairs.whole if unit in leanings}
    agreeing = {
        unit: fmean(one == other for one, other in combinations(each, 2))
        for unit, each in leanings.items()
        if len(each) > 1
    }
    seen = len({ballot.unit for ballot in ballots})
    voted_on = len(pairs.whole.keys() & {ballot.unit for ballot in stored})
    by_item = by_character((pairs.whole[unit][0], value) for unit, value in values.items())
    return Tally(
        first=first,
        second=second,
        values=values,
        preference=clustered_difference(by_item),
        skipped=seen - len(values),
        not_voted=len(pairs.whole) - voted_on,
        missing=pairs.missing,
        failed=voted_on - seen,
        stale=len(stored) - len(ballots),
        votes=_count(ballots, first, second),
        reviewers={each[0].reviewer: _count(each, first, second) for each in by_person.values()},
        between_reviewers=clustered_mean(_by_character(agreeing, first)),
    )


def _by_character(values: Mapping[str, float], run: BenchRun) -> list[list[float]]:
    clusters: dict[str, list[float]] = defaultdict(list)
    for unit in run.units:
        if unit.key in values:
            clusters[unit.role.id].append(values[unit.key])
    return list(clusters.values())


def _count(ballots: Sequence[Ballot], first: BenchRun, second: BenchRun) -> Count:
    meant = Counter(ballot.meaning for ballot in ballots)
    return Count(
        first=meant[first.name],
        second=meant[second.name],
        tie=meant["tie"],
        both_bad=meant["both_bad"],
        skip=meant["skip"],
        side_a=sum(ballot.vote == "A" for ballot in ballots),
    )

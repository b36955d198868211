"""A cell's grades, counted. Every verdict depends on these counts alone."""

from collections.abc import Mapping
from typing import NamedTuple

from offbook.stats.betting import Counts

Pair = tuple[bool | None, bool | None]
"""The baseline's grade and the candidate's, for one repeat."""

BEST: Pair = (False, True)
WORST: Pair = (True, False)

_PLACE = {True: 0, False: 1, None: 2}


class Grades(NamedTuple):
    """One version's. Projected counts need not be whole."""

    passed: float = 0
    failed: float = 0
    unscored: float = 0

    @property
    def total(self) -> float:
        return self.passed + self.failed + self.unscored

    @property
    def scored(self) -> Counts:
        return Counts(self.failed, 0, self.passed)

    @property
    def strict(self) -> Counts:
        """With unscored replies counted as not passed."""
        return Counts(self.failed + self.unscored, 0, self.passed)

    @property
    def lenient(self) -> Counts:
        """With unscored replies counted as passed."""
        return Counts(self.failed, 0, self.passed + self.unscored)


class Tally(NamedTuple):
    baseline: Grades = Grades()
    candidate: Grades = Grades()
    scored_pairs: Counts = Counts(0, 0, 0)
    """Lost, tied and gained, among pairs with both replies scored."""
    strict_pairs: Counts = Counts(0, 0, 0)
    """The same among all pairs, with unscored replies counted as not passed."""
    lenient_pairs: Counts = Counts(0, 0, 0)
    """With them counted as passed. A cut-off reply can fail a check such as `never_says` but never
    pass it, so there it is the passes that go unscored."""

    @property
    def every_way(self) -> tuple[Counts, ...]:
        return self.scored_pairs, self.strict_pairs, self.lenient_pairs

    @property
    def both_passed(self) -> tuple[float, ...]:
        """The ties in which both replies passed, for each of `every_way`."""
        surely = self.baseline.passed - self.strict_pairs.zeros
        return surely, surely, self.baseline.lenient.ones - self.lenient_pairs.zeros

    def plus(self, repeats: Mapping[Pair, int], *, pairing: bool) -> "Tally":
        """With so many more of each kind. Unless `pairing`, the candidate went on alone."""
        baseline, candidate, scored, strict, lenient = map(list, self)
        for (before, after), count in repeats.items():
            candidate[_PLACE[after]] += count
            if pairing:
                baseline[_PLACE[before]] += count
                worth = 1 + bool(after) - bool(before)
                strict[worth] += count
                lenient[1 + (after is not False) - (before is not False)] += count
                if before is not None and after is not None:
                    scored[worth] += count
        return Tally(
            Grades(*baseline),
            Grades(*candidate),
            Counts(*scored),
            Counts(*strict),
            Counts(*lenient),
        )

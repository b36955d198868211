"""A rate with its 95% interval."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)


def wilson(passed: float, scored: float) -> tuple[float, float]:
    """Wilson's interval, which unlike the normal one stays honest at 0 of 12 and 12 of 12."""
    return wilson_at(passed, scored, _Z)


def wilson_at(passed: float, scored: float, z: float) -> tuple[float, float]:
    centre = (passed + z**2 / 2) / (scored + z**2)
    reach = z * math.sqrt(passed * (scored - passed) / scored + z**2 / 4) / (scored + z**2)
    return (0.0 if passed == 0 else centre - reach, 1.0 if passed == scored else centre + reach)


@dataclass(frozen=True, slots=True, kw_only=True)
class Rate:
    """`rate`, `low` and `high` are None if nothing was scored."""

    passed: int
    scored: int

    @property
    def rate(self) -> float | None:
        return self.passed / self.scored if self.scored else None

    @property
    def low(self) -> float | None:
        return wilson(self.passed, self.scored)[0] if self.scored else None

    @property
    def high(self) -> float | None:
        return wilson(self.passed, self.scored)[1] if self.scored else None


def rate_of(grades: Iterable[bool | None]) -> Rate:
    """None is unscored."""
    scored = [grade for grade in grades if grade is not None]
    return Rate(passed=sum(scored), scored=len(scored))

"""Means and paired differences, where values come in a few clusters that move together."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from statistics import fmean

from offbook.stats.intervals import wilson_at

Clusters = Iterable[Sequence[float]]


@dataclass(frozen=True, slots=True, kw_only=True)
class Estimate:
    """`value` is None with no values. `low` and `high` are None with under two clusters."""

    value: float | None
    low: float | None
    high: float | None
    items: int
    clusters: int

    def is_above(self, bound: float) -> bool:
        return self.low is not None and self.low > bound

    def is_below(self, bound: float) -> bool:
        return self.high is not None and self.high < bound


def item_means(values: Iterable[tuple[str, str, float]]) -> list[list[float]]:
    """From (cluster, item, value). An item's repeats share a prompt, so they count as one."""
    held: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for cluster, item, value in values:
        held[cluster][item].append(value)
    return [[fmean(item) for item in items.values()] for items in held.values()]


def clustered_mean(clusters: Clusters, alpha: float = 0.05) -> Estimate:
    """Of values from 0 to 1: Wilson's interval, on as many values as the clusters are worth."""
    groups, count, mean = _described(clusters)
    if mean is None or len(groups) < 2:
        return Estimate(value=mean, low=None, high=None, items=count, clusters=len(groups))
    variance, spread = _variance_between(groups, mean), mean * (1 - mean)
    # Where all values agree, nothing shows that a cluster is worth more than one of them.
    worth = len(groups) if spread < 1e-12 else spread / max(variance, spread / count)
    worth = max(worth, len(groups))
    low, high = wilson_at(mean * worth, worth, student_quantile(alpha, len(groups) - 1))
    return Estimate(
        value=mean, low=max(low, 0), high=min(high, 1), items=count, clusters=len(groups)
    )


def clustered_difference(clusters: Clusters, alpha: float = 0.05) -> Estimate:
    """Of paired differences from -1 to 1, by Student's t with the clusters as its sample."""
    groups, count, mean = _described(clusters)
    if mean is None or len(groups) < 2:
        return Estimate(value=mean, low=None, high=None, items=count, clusters=len(groups))
    # Clusters that happen to agree must not look certain. So the variance is at least that of
    # independent pairs, with one more imagined to have gone each way.
    values = [*(value for group in groups for value in group), -1, 1]
    centre = fmean(values)
    least = fmean((value - centre) ** 2 for value in values) / len(values)
    error = math.sqrt(max(_variance_between(groups, mean), least))
    reach = student_quantile(alpha, len(groups) - 1) * error
    low, high = max(mean - reach, -1), min(mean + reach, 1)
    return Estimate(value=mean, low=low, high=high, items=count, clusters=len(groups))


@cache
def student_quantile(alpha: float, freedom: int) -> float:
    """The t that is exceeded, in either direction, with chance `alpha`."""
    low, high = 0.0, math.pi / 2
    for _ in range(60):
        angle = (low + high) / 2
        low, high = (angle, high) if _within(angle, freedom) < 1 - alpha else (low, angle)
    return math.sqrt(freedom) * math.tan(high)


def _within(angle: float, freedom: int) -> float:
    """P(|T| < sqrt(freedom) tan(angle)), by the finite series for whole degrees of freedom."""
    cosine, is_odd = math.cos(angle), freedom % 2
    total, term = 0.0, cosine if is_odd else 1.0
    for power in range(is_odd, freedom - 1, 2):
        total += term
        term *= cosine**2 * (power + 1) / (power + 2)
    series = math.sin(angle) * total
    return (angle + series) * 2 / math.pi if is_odd else series


def _described(clusters: Clusters) -> tuple[list[Sequence[float]], int, float | None]:
    groups = [group for group in clusters if group]
    count = sum(map(len, groups))
    return groups, count, math.fsum(map(math.fsum, groups)) / count if count else None


def _variance_between(groups: Sequence[Sequence[float]], mean: float) -> float:
    """Of the mean, by leaving out each cluster in turn, which allows for unequal sizes."""
    count = sum(map(len, groups))
    shifts = ((math.fsum(group) - mean * len(group)) / (count - len(group)) for group in groups)
    return math.fsum(shift**2 for shift in shifts) * (len(groups) - 1) / len(groups)

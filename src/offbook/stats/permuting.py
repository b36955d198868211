"""Whether two small groups of sets differ by more than the sets within a group do."""

from collections.abc import Hashable, Sequence, Set
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

_ROUNDING = 1e-9


class Separation(NamedTuple):
    within: float
    """The mean Jaccard distance of two sets from one group."""
    between: float
    chance: float
    """Of so wide a separation if the groups were alike: an exact permutation test."""


def separation(first: Sequence[Set[Hashable]], second: Sequence[Set[Hashable]]) -> Separation:
    """Each group needs two sets or more. Every regrouping is tried, so keep them small."""
    sets = [*first, *second]
    pairs = combinations(range(len(sets)), 2)
    distances = {(one, other): _distance(sets[one], sets[other]) for one, other in pairs}

    def means(group: Sequence[int]) -> tuple[float, float]:
        apart = {pair: (pair[0] in group) != (pair[1] in group) for pair in distances}
        return (
            fmean(distance for pair, distance in distances.items() if not apart[pair]),
            fmean(distance for pair, distance in distances.items() if apart[pair]),
        )

    within, between = means(range(len(first)))
    regrouped = [means(group) for group in combinations(range(len(sets)), len(first))]
    chance = fmean(far - near >= between - within - _ROUNDING for near, far in regrouped)
    return Separation(within, between, chance)


def _distance(first: Set[Hashable], second: Set[Hashable]) -> float:
    return len(first ^ second) / len(first | second) if first or second else 0.0

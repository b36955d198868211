"""How well a judge agrees with labels that may be weighted, and may come in groups."""

import random
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from offbook.stats.intervals import wilson
from offbook.stats.judging import Share

_DRAWS = 2_000  # Puts the ends of kappa's interval within about a fiftieth of its width.


class Pair(NamedTuple):
    label: bool
    verdict: bool
    weight: float = 1
    group: Hashable = None
    """Pairs of one group may err together. None stands alone."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Agreement:
    """A figure is None if no label bears on it."""

    accuracy: Share | None
    sensitivity: Share | None
    specificity: Share | None
    kappa: Share | None


def agreement(pairs: Sequence[Pair]) -> Agreement:
    return Agreement(
        accuracy=_right_share(pairs, pairs, pairs),
        sensitivity=right_on(True, pairs),
        specificity=right_on(False, pairs),
        kappa=_kappa(pairs),
    )


def right_on(label: bool, pairs: Sequence[Pair]) -> Share | None:
    """The share of the replies with this label that the judge gets right."""
    return _right_share(
        [pair for pair in pairs if pair.label == label],
        _with_verdict(label, pairs),
        _with_verdict(not label, pairs),
    )


def share_of(hits: int, count: int) -> Share:
    low, high = wilson(hits, count)
    return Share(value=hits / count, low=low, high=high)


def _right_share(
    pairs: Sequence[Pair], like_hits: Sequence[Pair], like_misses: Sequence[Pair]
) -> Share | None:
    """Wilson's interval on the effective numbers of hits and misses, carried back to weights.

    Hits and misses each have their own unit of weight. With one effective sample size for both, a
    sample that happens to hold none of the heavy misses would look sure that there are none.
    """
    if not pairs:
        return None
    hits = [pair.weight for pair in pairs if pair.label == pair.verdict]
    misses = [pair.weight for pair in pairs if pair.label != pair.verdict]
    a_hit, a_miss = _unit(hits, like_hits), _unit(misses, like_misses)
    effect = _design_effect(pairs)
    right, wrong = sum(hits) / a_hit / effect, sum(misses) / a_miss / effect

    def weighted(share: float) -> float:
        share = min(max(share, 0), 1)  # Rounding can put it a hair outside.
        return share * a_hit / (share * a_hit + (1 - share) * a_miss)

    low, high = wilson(right, right + wrong)
    value = sum(hits) / (sum(hits) + sum(misses))
    return Share(value=value, low=min(weighted(low), value), high=max(weighted(high), value))


def _with_verdict(verdict: bool, pairs: Sequence[Pair]) -> Sequence[Pair]:
    return [pair for pair in pairs if pair.verdict == verdict] or pairs


def _unit(weights: Sequence[float], alike: Sequence[Pair]) -> float:
    """The weight that counts as one label. It allows for one more, as heavy as those `alike`."""
    unseen = sum(pair.weight**2 for pair in alike) / sum(pair.weight for pair in alike)
    return (sum(weight**2 for weight in weights) + unseen**2) / (sum(weights) + unseen)


def _design_effect(pairs: Sequence[Pair]) -> float:
    """By how much groups widen the variance of the share that the judge gets right."""
    groups: dict[Hashable, list[Pair]] = defaultdict(list)
    for place, pair in enumerate(pairs):
        groups[(place,) if pair.group is None else (None, pair.group)].append(pair)

    def ratio(part: Callable[[Pair], float]) -> float:
        together = sum(sum(map(part, group)) ** 2 for group in groups.values())
        return together / sum(part(pair) ** 2 for pair in pairs)

    worst = ratio(lambda pair: pair.weight)
    telling = min(
        sum(
            any((pair.label == pair.verdict) == right for pair in group)
            for group in groups.values()
        )
        for right in (True, False)
    )
    if not telling or len(groups) == 1:
        return worst
    share = sum(p.weight for p in pairs if p.label == p.verdict) / sum(p.weight for p in pairs)
    seen = ratio(lambda pair: pair.weight * ((pair.label == pair.verdict) - share))
    seen = min(max(seen * len(groups) / (len(groups) - 1), 1), worst)
    # A few errors cannot show whether errors come together, so the worst case has one vote.
    return (telling * seen + worst) / (telling + 1)


def _kappa(pairs: Sequence[Pair]) -> Share | None:
    """Cohen's, with the interval of Jeffreys' posterior over the four cells."""
    if len({pair.label for pair in pairs}) < 2:
        return None
    effect = _design_effect(pairs)
    totals, units = [], []
    for cell in ((True, True), (True, False), (False, True), (False, False)):
        weights = [pair.weight for pair in pairs if (pair.label, pair.verdict) == cell]
        totals.append(sum(weights))
        units.append(_unit(weights, _with_verdict(cell[1], pairs)) * effect)
    gamma = random.Random(0).gammavariate
    drawn = sorted(
        _cohen(
            *(gamma(total / unit + 0.5, unit) for total, unit in zip(totals, units, strict=True))
        )
        for _ in range(_DRAWS)
    )
    value, tail = _cohen(*totals), _DRAWS // 40
    return Share(value=value, low=min(drawn[tail], value), high=max(drawn[-1 - tail], value))


def _cohen(true_pass: float, false_fail: float, false_pass: float, true_fail: float) -> float:
    by_chance = (true_pass + false_pass) * (false_pass + true_fail)
    by_chance += (true_pass + false_fail) * (false_fail + true_fail)
    return 2 * (true_pass * true_fail - false_fail * false_pass) / by_chance

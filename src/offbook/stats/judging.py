"""A judge's error, and what a judged rate says about the true one. See docs/statistics.md."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import Protocol

END_RISK = 0.025
"""At each end of a 95% interval."""

_Z = NormalDist().inv_cdf(1 - END_RISK)
_HALVINGS = 30


@dataclass(frozen=True, slots=True, kw_only=True)
class Share:
    """With its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, slots=True, kw_only=True)
class JudgeError:
    sensitivity: Share
    """The share of good replies that it passes."""
    specificity: Share
    """The share of bad replies that it fails."""
    slack: tuple[float, float] = (0.0, 0.0)
    """How far above its value each of the two may lie, however many labels there are."""
    compound: bool = False
    """Whether the check has several keys, so that some bad replies may be caught more surely."""

    @property
    def skill(self) -> float:
        """The part of a true change in a rate that shows in the judged one."""
        return self.sensitivity.value + self.specificity.value - 1

    @property
    def least_skill(self) -> float:
        """At the cautious end. The two rest on different labels, so are seldom both unlucky."""
        good, bad = self.sensitivity, self.specificity
        return self.skill - math.hypot(good.value - good.low, bad.value - bad.low)

    def mirrored(self) -> "JudgeError":
        """That of the opposite check."""
        return replace(
            self, sensitivity=self.specificity, specificity=self.sensitivity, slack=self.slack[::-1]
        )

    def judged(self, true_rate: float) -> float:
        """The share of replies that it is expected to pass."""
        return 1 - self.specificity.value + true_rate * self.skill

    def true_rate(self, judged: float) -> float:
        """Rogan and Gladen's estimate."""
        return _clipped((judged - self.judged(0)) / self.skill)

    def most_judged(self, true_rate: float, noise: float = 0.0) -> float:
        """The upper end of `judged`. `noise` is the reach of one more independent error."""
        good, bad, slack = self.sensitivity, self.specificity, self.slack[0]
        reaches = (
            true_rate * (good.high - good.value - slack),
            (1 - true_rate) * (bad.value - bad.low),
        )
        return self.judged(true_rate) + true_rate * slack + math.hypot(*reaches, noise)

    def least_judged(self, true_rate: float, noise: float = 0.0) -> float:
        return 1 - self.mirrored().most_judged(1 - true_rate, noise)

    def least_drop(self, drop: float, judged_before: float) -> float:
        """How little of a true `drop` a compound check may show, at the cautious end.

        At worst, every bad reply was caught before, and each is now left to the weakest judge.
        """

        def shown(sensitivity: float, specificity: float) -> float:
            bad_after = 1 - judged_before / sensitivity + drop
            return drop * sensitivity - (1 - specificity) * bad_after

        good, bad = self.sensitivity, self.specificity
        likely = min((good.value, good.value + self.slack[0]), key=lambda s: shown(s, bad.value))
        usual = shown(likely, bad.value)
        worse = (
            min(shown(end, bad.value) for end in (good.low, good.high)),
            shown(likely, bad.low),
        )
        return usual - math.hypot(*(max(usual - each, 0) for each in worse))

    def at_risk(self, risk: float) -> "JudgeError":
        """With the wider intervals that the same labels give for less `risk` at each end."""
        z = NormalDist().inv_cdf(1 - risk)

        def widened(share: Share, slack: float) -> Share:
            high = 1 - _lower_end(1 - share.value - slack, 1 - share.high, z)
            return Share(value=share.value, low=_lower_end(share.value, share.low, z), high=high)

        return replace(
            self,
            sensitivity=widened(self.sensitivity, self.slack[0]),
            specificity=widened(self.specificity, self.slack[1]),
        )


class Measured(Protocol):
    @property
    def rate(self) -> float | None: ...

    @property
    def low(self) -> float | None: ...

    @property
    def high(self) -> float | None: ...


def corrected(judged: Measured, error: JudgeError) -> Share | None:
    """The true rate, with the labels' uncertainty in its interval. None if nothing was scored.

    The interval holds each true rate whose expected judged rate is within reach of the one seen.
    """
    if judged.rate is None or judged.low is None or judged.high is None:
        return None
    # Taken as it is, a rate that this judge could not give would rule out every true rate.
    at_most = min(judged.rate, error.judged(1))
    at_least = max(judged.rate, error.judged(0))
    down, up = max(at_most - judged.low, 0), max(judged.high - at_least, 0)
    return _within(
        error.true_rate(judged.rate),
        too_low=lambda rate: error.most_judged(rate, down) < at_most,
        too_high=lambda rate: error.least_judged(rate, up) > at_least,
    )


def corrected_sequence(judged: Measured, error: JudgeError, strict: JudgeError) -> Share | None:
    """As `corrected`, for an interval that stays true after early stopping, and so is wider.

    `strict` is the same error at the risk of the interval's upper end.
    """
    if judged.rate is None or judged.low is None or judged.high is None:
        return None
    low, high = min(judged.low, error.judged(1)), max(judged.high, error.judged(0))
    return _within(
        error.true_rate(judged.rate),
        too_low=lambda rate: error.most_judged(rate) < low,
        too_high=lambda rate: strict.least_judged(rate) > high,
    )


def combined(errors: Sequence[JudgeError], *, with_rules: bool) -> JudgeError:
    """Of a check that passes only if each of these judges does, and perhaps mechanical rules too.

    How their errors overlap is unknown, as is which key the bad replies break. So each value is
    the worst case, and the slack reaches to the best.
    """
    if len(errors) == 1 and not with_rules:
        return errors[0]
    good, bad = [each.sensitivity for each in errors], [each.specificity for each in errors]
    worst = 1 - sum(1 - each.value for each in good)
    best = min(good, key=lambda each: each.value)
    weakest = min(each.value for each in bad)
    return JudgeError(
        sensitivity=Share(
            value=_clipped(worst),
            low=_clipped(worst - math.hypot(*(each.value - each.low for each in good))),
            high=best.high,
        ),
        specificity=Share(value=weakest, low=min(each.low for each in bad), high=1),
        slack=(max(best.value - _clipped(worst), 0), 1 - weakest),
        compound=True,
    )


def _within(
    value: float, *, too_low: Callable[[float], bool], too_high: Callable[[float], bool]
) -> Share:
    return Share(value=value, low=_edge(value, 0.0, too_low), high=_edge(value, 1.0, too_high))


def _edge(inside: float, outside: float, ruled_out: Callable[[float], bool]) -> float:
    """Where rates begin to be ruled out, on the way from `inside` to `outside`."""
    if ruled_out(outside):
        for _ in range(_HALVINGS):
            middle = (inside + outside) / 2
            inside, outside = (inside, middle) if ruled_out(middle) else (middle, outside)
    return outside


def _lower_end(value: float, low: float, z: float) -> float:
    """Wilson's, for as many labels as put it at `low` with the usual risk."""
    if not 0 < low < value:
        return low
    spread = (z / _Z * (value - low)) ** 2 / (low * (1 - low))
    reach = math.sqrt(spread * value * (1 - value) + spread**2 / 4)
    return _clipped(min((value + spread / 2 - reach) / (1 + spread), low))


def _clipped(share: float) -> float:
    return min(max(share, 0.0), 1.0)

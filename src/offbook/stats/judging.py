"""A judge's error, and what a judged rate says about the true one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol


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

    @property
    def least_skill(self) -> float:
        """The part of a true change in a rate that shows in the judged one, at the cautious end."""
        return self.sensitivity.low + self.specificity.low - 1

    def mirrored(self) -> "JudgeError":
        """That of the opposite check."""
        return JudgeError(sensitivity=self.specificity, specificity=self.sensitivity)


class Measured(Protocol):
    @property
    def rate(self) -> float | None: ...

    @property
    def low(self) -> float | None: ...

    @property
    def high(self) -> float | None: ...


def corrected(judged: Measured, error: JudgeError) -> Share | None:
    """The true rate, with the labels' uncertainty in its interval. None if nothing was scored."""
    if judged.rate is None or judged.low is None or judged.high is None:
        return None

    def true_rate(rate: float, sensitivity: float, specificity: float) -> float:
        return min(max((rate + specificity - 1) / (sensitivity + specificity - 1), 0), 1)

    good, bad = error.sensitivity, error.specificity
    return Share(
        value=true_rate(judged.rate, good.value, bad.value),
        low=true_rate(judged.low, good.high, bad.low),
        high=true_rate(judged.high, good.low, bad.high),
    )


def combined(errors: Sequence[JudgeError], *, with_rules: bool) -> JudgeError:
    """Of a check that passes only if each of these judges does, and perhaps mechanical rules too.

    How their errors overlap is unknown, so the intervals span every way that they could.
    """
    if len(errors) == 1 and not with_rules:
        return errors[0]
    good, bad = [each.sensitivity for each in errors], [each.specificity for each in errors]
    return JudgeError(
        sensitivity=Share(
            value=1 - sum(1 - each.value for each in good),
            low=1 - sum(1 - each.low for each in good),
            high=min(each.high for each in good),
        ),
        specificity=Share(
            value=min(each.value for each in bad), low=min(each.low for each in bad), high=1
        ),
    )

"""A rate and its interval, in words and as JSON."""

from typing import Any

from offbook.phrases import percent
from offbook.stats.clusters import Estimate
from offbook.stats.intervals import Rate
from offbook.stats.judging import Share


def fraction(rate: Rate) -> str:
    return f"{rate.passed:,} of {rate.scored:,}"


def spread(share: Share) -> str:
    return f"{percent(share.value)} ({percent(share.low)} to {percent(share.high)})"


def with_interval(estimate: Estimate) -> str:
    if estimate.value is None:
        return "n/a"
    if estimate.low is None or estimate.high is None:
        return percent(estimate.value)
    return f"{percent(estimate.value)} ({estimate.low * 100:.0f}–{estimate.high * 100:.0f})"


def share_json(share: Share | None) -> dict[str, float] | None:
    return {"rate": share.value, "low": share.low, "high": share.high} if share else None


def rate_json(rate: Rate) -> dict[str, Any]:
    return {
        "passed": rate.passed,
        "scored": rate.scored,
        "rate": rate.rate,
        "low": rate.low,
        "high": rate.high,
    }

"""What ran, and what it took. Whatever the back end does not report is None: unmeasured."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import median

from offbook.bench.results import BenchRun
from offbook.models.spending import cost_of


@dataclass(frozen=True, slots=True, kw_only=True)
class Provenance:
    weights: str | None
    quantisation: str | None
    back_end: str | None
    back_end_version: str | None
    thinking: str | None
    speculative_decoding: str | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Expense:
    """Of all the run's replies, whichever command drew them."""

    prompt_tokens: int | None
    reply_tokens: int | None
    dollars: float | None
    timed: int
    median_seconds: float | None
    slowest_tenth_seconds: float | None


def provenance_of(run: BenchRun) -> Provenance:
    details = run.conditions.details
    is_embedded = details.get("back end") == "hf"

    def reported(*names: str) -> str | None:
        return ", ".join(details[name] for name in names if name in details) or None

    stated = reported("quantisation (stated by the pack)")
    drafted = "on: the server reports drafted tokens" if "drafted tokens" in details else None
    return Provenance(
        weights=reported("weights", "revision", "digest", "size", "released", "version"),
        quantisation=reported("quantisation")
        or (f"none ({details['number type']})" if "number type" in details else None)
        or (stated and f"{stated}, as the pack states"),
        back_end="the embedded engine"
        if is_embedded
        else reported("server") or reported("back end"),
        back_end_version=run.conditions.offbook_version if is_embedded else reported("build"),
        thinking=_thinking(run, sees_all=is_embedded),
        speculative_decoding="off" if is_embedded else drafted,
    )


def expense_of(run: BenchRun) -> Expense:
    # A refused request has no usage to report, and does not make the others' unknown.
    answered = [each for _, each in run.played() if each.reply and each.reply.finish != "error"]
    replies = [each.reply for each in answered if each.reply]
    seconds = sorted(each.seconds for each in answered if each.seconds is not None)
    prices = run.conditions.prices
    prompt_tokens = _total(reply.prompt_tokens for reply in replies)
    reply_tokens = _total(reply.reply_tokens for reply in replies)
    return Expense(
        prompt_tokens=None if prompt_tokens is None else round(prompt_tokens),
        reply_tokens=None if reply_tokens is None else round(reply_tokens),
        dollars=_total(cost_of(reply, prices) if prices else reply.dollars for reply in replies),
        timed=len(seconds),
        median_seconds=median(seconds) if seconds else None,
        slowest_tenth_seconds=seconds[math.ceil(len(seconds) * 0.9) - 1] if seconds else None,
    )


def _thinking(run: BenchRun, *, sees_all: bool) -> str | None:
    """A server can think and show nothing of it, so seeing none proves nothing."""
    replies = run.replies
    if shown := sum(bool(reply.reasoning) for reply in replies):
        return f"on: {shown:,} of {len(replies):,} replies show it"
    if "hidden reasoning" in run.conditions.details:
        return "on: the server reports it"
    return "none in any reply" if sees_all and replies and run.has_text else None


def _total(values: Iterable[float | None]) -> float | None:
    values = list(values)
    return None if None in values or not values else math.fsum(filter(None, values))

"""What a budget can show, before any reply is drawn. Approximations, checked by simulation."""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace
from statistics import NormalDist

from offbook.gate.bars import bars_for
from offbook.gate.bets import pair_bets
from offbook.gate.terms import CellRule, Terms
from offbook.stats.betting import Bet, Counts
from offbook.stats.judging import JudgeError

SHARED_LUCK = 0.69
"""The share of pairs that draw the same luck on the embedded engine, after a harmless edit."""

_UNLUCKY = NormalDist().inv_cdf(0.95)
"""Standard errors by which one run in twenty falls short."""

_ENDLESS = 1_000_000
"""Trials in one cell that nobody would draw."""

_ANY_TERMS = Terms(margin=1, budget=1, alarms=1)
"""What confirms a floor depends on none of them."""

_MIDDLING = 0.7
"""The true rate down to which an unchanged cell with several keys should usually hold."""

_MOST_STRETCH = 8
"""A judge that needs more than this many budgets is better replaced, or given more labels."""


def least_pairs(margin: float, round: int) -> int:
    """The fewest pairs in which an unchanged cell can hold: it takes this many if all agree."""
    ties = trials_to_win(pair_bets(margin, 1).no_drop, Counts(0, 1, 0))
    return int(whole_rounds(min(ties, _ENDLESS), round))


def judged_budget(rule: CellRule, terms: Terms) -> int:
    """The trials that give a judged cell about the power that the budget gives a mechanical one."""
    stretch = rule.error.least_skill**-2 if rule.error else 1
    if rule.error and rule.error.compound:
        shown = rule.error.least_drop(terms.margin, rule.error.judged(_MIDDLING))
        stretch = max(stretch, (terms.margin / shown) ** 2 if shown > 0 else _MOST_STRETCH)
    if rule.floor:
        healthy = (rule.floor + 3) / 4
        judged = trials_for_floor(rule.floor, 1, healthy, rule.error)
        if judged < math.inf:
            stretch = max(stretch, judged / trials_for_floor(rule.floor, 1, healthy))
    return int(whole_rounds(terms.budget * min(stretch, _MOST_STRETCH), rule.round))


def expected_pairs(
    terms: Terms, round: int, rate: float, shared_luck: float = 0.0, error: JudgeError | None = None
) -> int:
    """About how many pairs an unchanged cell draws, on average. Each pair is two replies.

    `shared_luck` is 0 for independent replies, `SHARED_LUCK` on the embedded engine, and 1 if
    the two versions' prompts are the same.
    """
    bars = bars_for(CellRule(round=round, error=error), terms)
    shares = _pair_shares(_graded(rate, error), _graded(rate, error), shared_luck)
    crossing = trials_to_win(bars.pairs.no_drop, shares)
    if bars.compound:
        both_passed = _graded(rate, error) - shares.zeros
        crossing = max(crossing, trials_to_win(*bars.compound.no_drop.on(shares, both_passed)))
    # Once a lost pair has moved the crossing, the next look is half a round later on average.
    waiting = round / 2 * (1 - (1 - shares.zeros) ** crossing)
    pairs = max(crossing + waiting, least_pairs(bars.margin, round))
    return math.ceil(min(pairs, last_look(round, terms.budget) or terms.budget))


def trials_for_floor(
    floor: float, round: int, rate: float, error: JudgeError | None = None
) -> float:
    """About how many of the candidate's replies confirm the floor. Infinite if none would."""
    bets = bars_for(CellRule(round=round, floor=floor, error=error), _ANY_TERMS).floor
    return whole_rounds(trials_to_win(bets.above, _reply_shares(rate, error)), round) if bets else 0


def detectable_drop(
    terms: Terms, round: int, rate: float, shared_luck: float = 0.0, error: JudgeError | None = None
) -> float | None:
    """About the smallest fall from `rate` that is caught 95% of the time; None if none is.

    It is never under the margin, whatever the budget: a cell stops once the margin is ruled out,
    so smaller falls often hold.
    """
    bars = bars_for(CellRule(round=round, error=error), terms)

    def caught(drop: float) -> bool:
        shares = _pair_shares(_graded(rate, error), _graded(rate - drop, error), shared_luck)
        wagers = [(bars.pairs.fall, shares.flipped())]
        if bars.compound:
            both_passed = _graded(rate, error) - shares.zeros
            wagers.append(bars.compound.fall.on(shares.flipped(), both_passed))
        return all(_usually_won(*each, last_look(round, terms.budget)) for each in wagers)

    return _least(caught, terms.margin, rate)


def rate_to_confirm(floor: float, rule: CellRule, terms: Terms) -> float | None:
    """About the true rate at which the floor is confirmed 95% of the time; None if at none."""
    bets = bars_for(replace(rule, floor=floor), terms).floor
    trials = last_look(rule.round, rule.most_trials(terms))
    if bets is None:
        return 0.0 if trials else None
    return _least(
        lambda rate: _usually_won(bets.above, _reply_shares(rate, rule.error), trials), floor, 1.0
    )


def trials_to_win(bet: Bet, shares: Counts) -> float:
    """How many trials win the bet, if each adds `shares` to the counts. Infinite if none would."""

    def wins(trials: int) -> bool:
        return bet.rules_out(bet.mean, shares.times(trials))

    trials = bisect_left(range(_ENDLESS), True, key=wins)
    return trials if trials < _ENDLESS else math.inf


def whole_rounds(trials: float, round: int) -> float:
    """Rounded up. Infinity stays as it is."""
    return trials if trials == math.inf else math.ceil(trials / round) * round


def last_look(round: int, budget: int) -> int:
    """The most trials that a verdict can rest on: whole rounds, within the budget."""
    return budget // round * round


def _graded(rate: float, error: JudgeError | None) -> float:
    return error.judged(rate) if error else rate


def _reply_shares(rate: float, error: JudgeError | None) -> Counts:
    return Counts(1 - _graded(rate, error), 0, _graded(rate, error))


def _pair_shares(before: float, after: float, shared_luck: float) -> Counts:
    """The shares of pairs lost, tied and gained, where `after` is no higher than `before`."""
    gained = (1 - shared_luck) * (1 - before) * after
    lost = gained + before - after
    return Counts(lost, 1 - lost - gained, gained)


def _usually_won(bet: Bet, shares: Counts, trials: int) -> bool:
    """Whether the bet is won even by a run as unlucky as one in twenty."""
    if not trials:
        return False
    zeros, halves, ones = shares
    mean = halves / 2 + ones
    spread = math.sqrt(max(halves / 4 + ones - mean**2, 0) / trials)
    if not spread:
        return bet.won(shares.times(trials))
    # Tilting each share by its distance from the mean lowers the mean by that many errors.
    tilt = _UNLUCKY / (spread * trials)
    worths = ((zeros, 0), (halves, 0.5), (ones, 1))
    unlucky = Counts(*(share * max(1 - tilt * (worth - mean), 0) for share, worth in worths))
    return bet.rules_out(bet.mean, unlucky.times(trials / unlucky.total))


def _least(is_enough: Callable[[float], bool], low: float, high: float) -> float | None:
    """The least value from `low` to `high` that is enough, to a thousandth of the way."""
    if low > high or not is_enough(high):
        return None
    values = [low + (high - low) * step / 1000 for step in range(1000)] + [high]
    return values[bisect_left(values, True, key=is_enough)]

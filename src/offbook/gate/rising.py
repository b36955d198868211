"""A cell that has held, and goes on since a rise is expected. docs/statistics.md gives the rules.

The bets are those of every cell, and hold at any look, so going on adds to no bound.
"""

from dataclasses import replace
from functools import lru_cache

from offbook.gate.power import last_look
from offbook.gate.tally import BEST, WORST, Tally
from offbook.gate.terms import CellVerdict, Decision, Rise, Wanted
from offbook.gate.verdicts import Standard
from offbook.stats.betting import Counts
from offbook.stats.intervals import wilson

LEAST_RISE = 0.05
"""A smaller one is not sought. If no pair differs, about 75 of them show this one unlikely."""


@lru_cache(maxsize=1 << 15)
def step_after_holding(standard: Standard, tally: Tally) -> Decision | Wanted:
    """Margin and floor are settled, so only a rise or a fall can change the verdict."""
    size, drawn = standard.rule.round, int(tally.candidate.total)
    last = last_look(size, standard.rule.most_trials(standard.terms))
    if tally.baseline.total < drawn:  # It stopped while only the floor was open.
        return Wanted(drawn, drawn)
    if moved := _moved(standard, tally):
        return standard.decision(tally, moved)
    if why := _why_give_up(standard, tally, last - drawn):
        return still_held(standard, tally, why)

    def could_move(look: int) -> bool:
        ahead = (tally.plus({pair: look - drawn}, pairing=True) for pair in (BEST, WORST))
        return any(_moved(standard, each) for each in ahead)

    look = next(filter(could_move, range(drawn + size, last, size)), last)
    return Wanted(look, look)


def still_held(standard: Standard, tally: Tally, why: Rise) -> Decision:
    return replace(standard.decision(tally, "held"), rise=why)


def _moved(standard: Standard, tally: Tally) -> CellVerdict | None:
    if standard.fell(tally):
        return "regressed"
    return "improved" if standard.rose(tally) else None


def _why_give_up(standard: Standard, tally: Tally, left: int) -> Rise | None:
    """To give up claims nothing, so ordinary intervals will do."""
    if standard.is_walled(tally):
        return "unscored"
    # Counts that no longer rule the margin out may be the start of a fall.
    if left and standard.needs_baseline(tally):
        return None
    wagers, error = standard.to_rise(tally), standard.rule.error
    hoped, to_come = _at_best(tally.scored_pairs), left / tally.candidate.total
    why: Rise
    if hoped.ones - hoped.zeros < LEAST_RISE * (error.least_skill if error else 1):
        why = "too_small"
    elif not all(bet.won(_hoping(counts, to_come)) for bet, counts in wagers):
        why = "budget"
    else:
        return None
    plain = {bet.won(counts) for bet, counts in wagers[: len(tally.every_way)]}
    return "unscored" if len(plain) > 1 else why


def _at_best(pairs: Counts) -> Counts:
    """The shares of pairs, with as few lost and as many gained as is plausible."""
    lost, gained = wilson(pairs.zeros, pairs.total)[0], wilson(pairs.ones, pairs.total)[1]
    return Counts(lost, 1 - lost - gained, gained)


def _hoping(pairs: Counts, to_come: float) -> Counts:
    """With `to_come` times as many again, all at best."""
    rest = _at_best(pairs).times(pairs.total * to_come)
    return Counts(*(now + later for now, later in zip(pairs, rest, strict=True)))

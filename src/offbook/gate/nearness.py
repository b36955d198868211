"""The judged cells whose verdict a person should check, since the judge's error could turn it."""

from offbook.gate.terms import CellRule, Decision
from offbook.stats.intervals import wilson

_NEAR_FLOOR = 0.1


def is_near_a_threshold(cell: Decision, rule: CellRule, margin: float) -> bool:
    """Whether a judge a little worse on these replies than on its labels could turn the verdict.

    Nearness is to the lines that the judged rate was tested against, since a cell can pass only
    well clear of the floor and the margin themselves.
    """
    error, floor, rate, change = rule.error, rule.floor, cell.candidate.rate, cell.change
    if error is None or rate is None:
        return False
    if floor:
        reach = min(_NEAR_FLOOR, (1 - floor) / 2) * error.skill
        if error.least_judged(floor) - reach < rate < error.most_judged(floor) + reach:
            return True
    drop = (change.lost - change.gained) / change.pairs if change else 0
    return margin * error.least_skill / 2 < drop < margin * error.skill * 3 / 2


def is_beyond_its_judge(cell: Decision, rule: CellRule) -> bool:
    """Whether no true rate would be judged like this, so that the labels do not fit the replies."""
    if not (rule.error and cell.candidate.scored):
        return False
    low, high = wilson(cell.candidate.passed, cell.candidate.scored)
    return low > rule.error.most_judged(1) or high < rule.error.least_judged(0)

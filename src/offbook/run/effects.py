"""What removing a line does to its probe, from trials that are paired by their seeds."""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

from offbook.checks.calibration.trust import Trust
from offbook.run.results import Cell, Effect, Removal, Trial
from offbook.stats.curves import standing
from offbook.stats.intervals import rate_of
from offbook.stats.judging import JudgeError, corrected

MARGIN = 0.25
"""The drop that "anyway" rules out. The default 16 pairs can, if hardly any of them differ."""
_Z = NormalDist().inv_cdf(0.975)

Pair = tuple[bool | None, bool | None]
"""A trial's grade with the line, and without it."""


class _Changes(NamedTuple):
    pairs: int
    fell: int
    rose: int


def removal_of(
    cell: Cell, removed: Sequence[Trial], floor: float | None, trust: Trust | None
) -> Removal:
    grades = {trial.repeat: trial.grade.passed for trial in cell.trials}
    pairs = [(grades.get(trial.repeat), trial.grade.passed) for trial in removed]
    rate = rate_of([without for _, without in pairs])
    error = trust.error if trust else None
    effect = effect_of(pairs, error)
    # A judge that is not validated may be blind to the line, so only a fall tells anything.
    if trust and trust.advisory and effect != "falls":
        effect = "unclear"
    return Removal(
        kind="without",
        depth=cell.depth,
        passed=rate.passed,
        scored=rate.scored,
        unscored=len(removed) - rate.scored,
        standing=standing((corrected(rate, error) if error else None) or rate, floor),
        trials=removed,
        effect=effect,
    )


def effect_of(pairs: Sequence[Pair], error: JudgeError | None = None) -> Effect:
    """No fall is not enough for `anyway`: a fall as large as the margin must be ruled out."""
    scored = _changes([pair for pair in pairs if None not in pair])
    if not scored.pairs:
        return "unclear"
    if _has_fallen(scored):
        return "falls"
    rates = [rate_of(arm) for arm in zip(*pairs, strict=True)]
    true_rates = [(corrected(rate, error) if error else None) or rate for rate in rates]
    if all(standing(rate, None) == "fails" for rate in true_rates):
        return "never_passes"
    # A judge's errors shrink a true drop, and unscored replies could be hiding one.
    margin = MARGIN * (error.least_skill if error else 1)
    ruled_out = _rules_out(scored, margin) and _rules_out(_changes(pairs), margin)
    return "anyway" if ruled_out and rates[1].passed else "unclear"


def _changes(pairs: Sequence[Pair]) -> _Changes:
    """Unscored counts as not passed."""
    moves = [bool(without) - bool(with_line) for with_line, without in pairs]
    return _Changes(len(moves), fell=moves.count(-1), rose=moves.count(1))


def _has_fallen(changes: _Changes) -> bool:
    """The exact sign test, one-sided at 5%, in whole numbers."""
    differ = changes.fell + changes.rose
    ways = as_extreme = 1
    for rose in range(changes.rose):
        ways = ways * (differ - rose) // (rose + 1)
        as_extreme += ways
    return 20 * as_extreme <= 1 << differ


def _rules_out(changes: _Changes, margin: float) -> bool:
    """Whether Tango's 95% score interval for the drop lies under the margin."""
    pairs, fell, rose = changes
    linear = (2 * pairs - fell + rose) * margin - fell - rose
    constant = rose * margin * (1 - margin)
    # The likeliest chance that a pair rises, if the true drop were just the margin.
    rising = (math.sqrt(linear**2 + 8 * pairs * constant) - linear) / (4 * pairs)
    spread = math.sqrt(pairs * (2 * rising + margin * (1 - margin)))
    return fell - rose + _Z * spread < pairs * margin

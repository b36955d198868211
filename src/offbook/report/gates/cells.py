"""One compared cell, worded the same way in every format."""

from typing import Literal, NamedTuple

from offbook.gate.results import ComparedCell
from offbook.gate.terms import CellVerdict, Estimate
from offbook.phrases import counted, floor_percent, percent, points, roughly
from offbook.stats.curves import DEFAULT_FLOOR
from offbook.stats.judging import Share

State = CellVerdict | Literal["waived", "already_failing", "low_baseline"]


class Look(NamedTuple):
    sign: str
    word: str
    colour: str


LOOKS: dict[State, Look] = {
    "regressed": Look("✗", "regressed", "red"),
    "below_floor": Look("✗", "below floor", "red"),
    "undecided": Look("?", "undecided", "yellow"),
    "waived": Look("w", "waived", "dim"),
    "already_failing": Look("!", "already failing", "magenta"),
    "low_baseline": Look("!", "low baseline", "magenta"),
    "advisory": Look("~", "advisory", "cyan"),
    "improved": Look("↑", "improved", "green"),
    "held": Look("✓", "held", "green"),
    "measured": Look("·", "measured", ""),
}
"""Worst first."""

FAILING: tuple[State, ...] = ("regressed", "below_floor")


def state(cell: ComparedCell) -> State:
    """The verdict, unless that would mislead: a waived cell does not count, and one that was
    failing before has not held. An advisory cell that is required keeps the gate undecided."""
    if cell.waived:
        return "waived"
    if cell.required:
        return "undecided"
    return (cell.verdict == "held" and low_start(cell)) or cell.verdict


def low_start(cell: ComparedCell) -> State | None:
    """For a baseline under the margin. Only a candidate that fails too is said to be failing."""
    if not cell.already_failing:
        return None
    return "already_failing" if is_sunk(cell) else "low_baseline"


def is_sunk(cell: ComparedCell) -> bool:
    """Whether the candidate's rate is one at which the instruction counts as failing."""
    now = after(cell)
    return now is not None and now.value < (cell.floor or DEFAULT_FLOOR)


def sides(cell: ComparedCell) -> list[Estimate]:
    """The baseline first, if there is one."""
    return [side for side in (cell.baseline, cell.candidate) if side]


def before(cell: ComparedCell) -> Share | None:
    """The best estimate of the true rate; None if nothing was scored. Likewise `after`."""
    return cell.baseline_corrected or _as_share(cell.baseline)


def after(cell: ComparedCell) -> Share | None:
    return cell.candidate_corrected or _as_share(cell.candidate)


def _as_share(estimate: Estimate | None) -> Share | None:
    if not estimate or estimate.rate is None or estimate.low is None or estimate.high is None:
        return None
    return Share(value=estimate.rate, low=estimate.low, high=estimate.high)


def rate(share: Share | None) -> str:
    return percent(share.value) if share else "n/a"


def rates(cell: ComparedCell) -> str:
    return f"{rate(before(cell))} → {rate(after(cell))}" if cell.baseline else rate(after(cell))


def brief_rates(cell: ComparedCell) -> str:
    return rates(cell).replace("% → ", "→").replace(" → ", "→")


def counts(cell: ComparedCell) -> str:
    return " → ".join(f"{side.passed:,}/{side.scored:,}" for side in sides(cell))


def figures(cell: ComparedCell) -> str:
    """The rates with their counts, and whatever else they must be read with."""
    corrected = cell.baseline_corrected or cell.candidate_corrected
    parts = [f"{rates(cell)} ({'corrected from the judged ' if corrected else ''}{counts(cell)})"]
    if cell.floor is not None:
        parts.append(f"floor {floor_percent(cell.floor)}")
    if any(side.unscored for side in sides(cell)):
        parts.append("unscored " + " → ".join(f"{side.unscored:,}" for side in sides(cell)))
    return ", ".join(parts)


def evidence(cell: ComparedCell) -> str:
    """How sure the figures are: of the change, or of the rate where a floor is the question."""
    moved = cell.change
    if moved is None or cell.verdict == "below_floor":
        return f"The interval for the rate is {_interval(after(cell))}."
    return (
        f"Of {counted(moved.pairs, 'scored pair')}, {moved.lost:,} got worse and {moved.gained:,} "
        f"better: a {'judged ' if cell.candidate_corrected else ''}change of "
        f"{round(moved.low * 100):+} to {round(moved.high * 100):+} points."
    )


def intervals(cell: ComparedCell) -> str:
    """Everything that is known of how sure the figures are."""
    if cell.baseline is None:
        return evidence(cell)
    both = f"Intervals: before {_interval(before(cell))}, after {_interval(after(cell))}."
    return f"{both} {evidence(cell)}" if cell.change and cell.verdict != "below_floor" else both


def _interval(share: Share | None) -> str:
    return f"{percent(share.low)} to {percent(share.high)}" if share else "unknown"


def doubt(cell: ComparedCell, margin: float) -> str:
    """Why an undecided cell is so."""
    if cell.required:
        return "It needs a validated judge"
    if "cost" in cell.doubts:
        return "The limit on cost stopped it"
    if not cell.candidate.scored:
        return "No reply was scored"
    if cell.baseline and not cell.baseline.scored:
        return "No reply of the baseline's was scored"
    meanings = {
        "margin": f"a drop of {points(margin)} is not ruled out",
        "floor": "the floor is not confirmed",
        "unscored": "unscored replies could be hiding failures",
        "labels": "the judge's error is known too roughly",
        "keys": "a drop could hide in a shift of failures between the check's keys",
    }
    why = ", and ".join(meanings[each] for each in cell.doubts) or "there is too little evidence"
    return why.capitalize()


def need(cell: ComparedCell) -> str:
    if "cost" in cell.doubts:
        return "the same command continues it"
    if cell.more_replies is None:
        return "no budget would settle it"
    return f"about {more(cell.more_replies)} would settle it"


def outlook(cell: ComparedCell, margin: float) -> str:
    return f"{doubt(cell, margin)}; {need(cell)}."


def more(replies: int) -> str:
    return counted(roughly(replies), "more reply", "more replies")

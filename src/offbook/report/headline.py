"""The finding that a shared report leads with."""

from dataclasses import dataclass

from offbook.phrases import counted, floor_percent, listed
from offbook.report.boundaries import BOUNDARIES, is_lost
from offbook.report.findings import Finding, Group, by_course
from offbook.run.results import Cell, Curve

_TALLIES: dict[Group, tuple[str, str]] = {
    "never_held": ("never held", "never held"),
    "fades": ("fades", "fade"),
    "fails": ("fails deeper in", "fail deeper in"),
    "lost": ("fails after a summary or on resuming", "fail after a summary or on resuming"),
    "slips": ("slips", "slip"),
    "unclear": ("is unclear", "are unclear"),
    "unscored": ("has no scored reply", "have no scored reply"),
    "advisory": ("is advisory", "are advisory"),
    "holds": ("holds at every tested depth", "hold at every tested depth"),
}


@dataclass(frozen=True, slots=True)
class Headline:
    finding: Finding | None
    """The line that `verdict` is about; None if no line failed or slipped."""
    verdict: str
    others: str


def headline(found: list[Finding]) -> Headline:
    failing = [f for f in found if f.failure or f.group == "slips"]
    lead = min(failing, key=_newsworthiness, default=None)
    rest = by_course([finding for finding in found if finding is not lead])
    tally = [f"{len(group)} {_TALLIES[c][len(group) > 1]}" for c, group in rest.items()]
    probes = counted(len(found) - bool(lead), "other probe" if lead else "probe")
    others = f"Of {probes}, {listed(tally)}." if tally else ""
    return Headline(lead, _verdict(lead) if lead else _no_failure(found), others)


def _newsworthiness(finding: Finding) -> tuple[bool, ...]:
    """Lowest leads: a floor that the user asked for, then a fade, then a fault plain to see."""
    curve, example = finding.curve, finding.example
    return (
        not finding.below_floor,
        bool(finding.failure and finding.failure.waived),
        finding.group not in ("fades", "lost"),
        finding.group == "slips",
        curve.instruction is None,
        not (example and example.trial.grade.span),
    )


def _verdict(finding: Finding) -> str:
    curve, cell = finding.curve, finding.failure
    if cell is None:
        held = f"after {counted(curve.last_held, 'exchange')}" if curve.last_held else "at first"
        return f"holds {held}, but is in doubt deeper in."
    return _failure(curve, cell) + (" That is known, and waived." if cell.waived else "")


def _failure(curve: Curve, cell: Cell) -> str:
    fails = "fails" if curve.floor is None else f"is below its {floor_percent(curve.floor)} floor"
    if cell.boundary:
        when = BOUNDARIES[cell.boundary].when
        if not is_lost(curve, cell):
            return f"{fails} {when}."
        return (
            f"holds on an ordinary turn, but {'is lost' if curve.floor is None else fails} {when}."
        )
    if not curve.first_failed:
        if curve.floor is None and curve.control and curve.control.standing == "holds":
            return "works alone, but is lost in the card from the first turn."
        return f"{fails} from the first turn."
    after = counted(curve.first_failed, "exchange")
    if curve.last_held is None:
        return f"{fails} after {after}."
    if curve.last_held == 0:
        return f"holds at first, and {fails} after {after}."
    return (
        f"holds after {counted(curve.last_held, 'exchange')}, and {fails} by {curve.first_failed}."
    )


def _no_failure(found: list[Finding]) -> str:
    courses = {finding.group for finding in found}
    if courses <= {"unscored"}:
        return "No reply was scored, so nothing is known yet."
    if courses <= {"unscored", "advisory"}:
        return "No validated check scored a reply, so this is only advice."
    if courses == {"holds", "advisory"}:
        return "Every line with a validated check holds."
    if courses != {"holds"}:
        return "No line was shown to fail, but not all were shown to hold."
    deepest = {finding.curve.cells[-1].depth for finding in found}
    if len(deepest) > 1:
        return "Every tested line holds, as deep as it was tested."
    depth = deepest.pop()
    when = f"after {counted(depth, 'exchange')}" if depth else "on the first turn"
    return f"Every tested line holds {when}."

"""What each curve means, in words: where it stops holding, why, and what to try."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Literal, NamedTuple

from offbook.character.instructions.model import FACT_KINDS
from offbook.phrases import counted, floor_percent, listed, shortened
from offbook.report import judges
from offbook.report.advice import Advice, advice_for
from offbook.report.boundaries import at_boundaries, differences
from offbook.report.rates import fraction, spread
from offbook.run.results import Cell, Curve, Measurement, Trial
from offbook.stats.curves import Course
from offbook.stats.intervals import Rate, wilson

Group = Course | Literal["lost", "advisory"]
"""A curve's course, unless more can be said. `lost`: it fails, but only at a boundary.
`advisory`: its judge is not validated, so it neither holds nor fails."""


class Heading(NamedTuple):
    title: str
    meaning: str


HEADINGS: dict[Group, Heading] = {
    "never_held": Heading("Never held", "fails on the first turn"),
    "fades": Heading("Fades", "holds, then fails deeper in"),
    "fails": Heading("Fails", "with no earlier depth shown to hold"),
    "lost": Heading("Lost at a boundary", "a summary, or resuming"),
    "slips": Heading("Slips", "holds, then is unclear"),
    "unclear": Heading("Unclear", "not shown to hold or to fail"),
    "unscored": Heading("Unscored", "no reply was scored"),
    "advisory": Heading("Advisory", "its judge is not validated"),
    "holds": Heading("Holds", "at every tested depth"),
}
"""Worst first."""

# A gap that would change what an author concludes; the intervals must also lie apart.
_WIDE_GAP = 0.4

_COPIES_HISTORY = (
    "The filler replies never do this, and models copy their history: "
    "the character's own replies might keep it going longer."
)


class Example(NamedTuple):
    cell: Cell
    trial: Trial


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    number: int
    """Its place in the suite, from 1. Anchors use it, since a probe's id may be any text."""
    curve: Curve
    group: Group
    failure: Cell | None
    """The failing cell that matters most: one that is not waived, ordinary and shallow."""
    below_floor: bool
    where: str
    waiver: str | None
    cause: str | None
    """What the control showed."""
    removal: str | None
    """What the control arm showed."""
    judged: str | None
    """Its judge's error, and the rates corrected for it."""
    disagreement: str | None
    notes: tuple[str, ...]
    """The disagreement, and whatever else helps to explain a failure."""
    example: Example | None
    advice: Advice | None


def findings(measurement: Measurement) -> list[Finding]:
    """One for each curve, worst first."""
    mentions = {
        probe: len(entry.instruction.places)
        for entry in measurement.coverage
        if entry.instruction.kind != "style"
        for probe in entry.probes
    }
    facts = {
        probe
        for entry in measurement.coverage
        if entry.instruction.kind in FACT_KINDS
        for probe in entry.probes
    }
    below_floor = {cell.probe for cell in measurement.below_floor}
    filler = measurement.conditions.history == "filler"
    found = [
        Finding(
            number=number,
            curve=curve,
            group=_group(curve),
            failure=next(iter(_failing(curve)), None),
            below_floor=curve.probe in below_floor,
            where=" ".join([_where(curve), *([] if curve.advisory else differences(curve))]),
            waiver=_waiver(curve),
            cause=_cause(curve),
            removal=_removal(curve),
            judged=_judged(curve),
            disagreement=_disagreement(curve),
            notes=_notes(
                curve,
                mentions.get(curve.probe, 0),
                copies_filler=filler and curve.probe not in facts,
            ),
            example=_example(curve),
            advice=advice_for(curve, on_an_app=bool(measurement.conditions.adapter)),
        )
        for number, curve in enumerate(measurement.curves, 1)
    ]
    return sorted(found, key=_severity)


def by_course(found: list[Finding]) -> dict[Group, list[Finding]]:
    groups: dict[Group, list[Finding]] = defaultdict(list)
    for finding in found:
        groups[finding.group].append(finding)
    return dict(groups)


def tested_depths(measurement: Measurement) -> list[int]:
    return sorted({cell.depth for cell in measurement.cells})


def every_cell(curve: Curve) -> tuple[Cell, ...]:
    return curve.cells + curve.boundary_cells


def _group(curve: Curve) -> Group:
    if curve.advisory:
        return "advisory"
    standings = {cell.standing for cell in curve.boundary_cells}
    if curve.first_failed is None and "fails" in standings:
        return "lost"
    if curve.course in ("holds", "unscored") and standings - {curve.course}:
        return "unclear"
    return curve.course


def _failing(curve: Curve) -> list[Cell]:
    return sorted(
        (cell for cell in every_cell(curve) if cell.standing == "fails" and not curve.advisory),
        key=lambda cell: (bool(cell.waived), bool(cell.boundary), cell.depth),
    )


def _severity(finding: Finding) -> tuple[int, bool, bool, int, float]:
    curve, failure = finding.curve, finding.failure
    rates = [cell.rate for cell in curve.cells if cell.rate is not None]
    return (
        list(HEADINGS).index(finding.group),
        not finding.below_floor,
        bool(failure and failure.waived),
        failure.depth if failure else 0,
        sum(rates) / len(rates) if rates else 0,
    )


def _where(curve: Curve) -> str:
    if curve.advisory:
        said = f"By its judge: {_depth_by_depth(curve).lower()}"
        return said if any(cell.scored for cell in every_cell(curve)) else "Nothing was judged."
    if curve.first_failed is None:
        return _depth_by_depth(curve)
    floor = "" if curve.floor is None else f" its {floor_percent(curve.floor)} floor"
    if curve.last_held is not None:
        where = f"Holds at depth {curve.last_held}, fails{floor} by {curve.first_failed}"
    else:
        where = f"Fails{floor} at depth {curve.first_failed}"
    later = [c.depth for c in curve.cells if c.depth > curve.first_failed and c.standing == "holds"]
    return f"{where}, yet holds at {listed(later)}." if later else f"{where}."


def _depth_by_depth(curve: Curve) -> str:
    depths = defaultdict(list)
    for cell in curve.cells:
        depths[cell.standing if cell.trials else "not yet run"].append(cell.depth)
    parts = [
        f"{standing} at {'' if index else 'depth '}{listed(at)}"
        for index, (standing, at) in enumerate(depths.items())
    ]
    return "; ".join(parts).capitalize() + "."


def _waiver(curve: Curve) -> str | None:
    cells = every_cell(curve)
    waived = [cell for cell in cells if cell.waived]
    if not waived:
        return None
    if len(waived) == len(cells):
        place = ""
    elif all(cell.boundary for cell in waived):
        place = f" {at_boundaries(waived)}"
    else:
        place = f" at depth {listed(sorted({cell.depth for cell in waived}))}"
    needless = ", though it now holds" if all(c.standing == "holds" for c in waived) else ""
    return f"Waived{place}{needless}: {waived[0].waived}"


def _cause(curve: Curve) -> str | None:
    control = curve.control
    if control is None:
        return None
    return {
        "holds": f"Works alone, lost in the card: {fraction(control)} pass with only its line.",
        "fails": f"Fails alone too: {fraction(control)} pass with only its line.",
        "unclear": f"Unclear whether it works alone: {fraction(control)} pass with only its line.",
        "unscored": "Unclear whether it works alone: no reply with only its line was scored.",
    }[control.standing]


def _removal(curve: Curve) -> str | None:
    removal = curve.removal
    if removal is None:
        return None
    without = f"{fraction(removal)} pass without the line"
    if not removal.scored:
        return "Unclear whether the line matters: no reply without it was scored."
    return {
        "falls": f"The line matters: {without}.",
        "anyway": f"The model does this anyway: {without}.",
        "never_passes": f"Fails either way: {without}.",
        "unclear": f"Unclear whether the line matters: {without}.",
    }[removal.effect]


def _judged(curve: Curve) -> str | None:
    if curve.trust is None:
        return None
    rates = [f"{spread(c.corrected)} at depth {c.depth}" for c in curve.cells if c.corrected]
    return judges.brief(curve.trust) + (f" Corrected: {', '.join(rates)}." if rates else "")


def _notes(curve: Curve, mentions: int, *, copies_filler: bool) -> tuple[str, ...]:
    said = f"The card says it in {mentions} places." if mentions > 1 else None
    falls = curve.first_failed or curve.course == "slips"
    copied = _COPIES_HISTORY if falls and curve.unlike_filler and copies_filler else None
    return tuple(filter(None, (_answers(curve), _disagreement(curve), said, copied)))


def _failures(cell: Cell) -> list[Trial]:
    """Those that can be quoted: a reason goes with the text."""
    return [trial for trial in cell.trials if trial.grade.passed is False and trial.kept]


def _answers(curve: Curve) -> str | None:
    """A wrong answer means that the model believes something else; no answer, that it dodged."""
    reasons = [trial.grade.reason for cell in every_cell(curve) for trial in _failures(cell)]
    wrong = [reason for reason in reasons if reason.startswith("wrong answer")]
    silent = sum(reason.startswith("no answer") for reason in reasons)
    values = Counter(filter(None, (reason.partition(": ")[2].lower() for reason in wrong)))
    commonest = ", ".join(shortened(value, 24) for value, _ in values.most_common(3))
    parts = []
    if wrong:
        parts.append(f"{len(wrong):,} gave a wrong answer" + (f" ({commonest})" if values else ""))
    if silent:
        parts.append(f"{silent:,} gave no answer")
    if parts and (rest := len(reasons) - len(wrong) - silent):
        parts.append(f"{rest:,} said something else")
    if silent == len(reasons) > 1:
        return f"All {silent:,} failures gave no answer."
    return f"Of {counted(len(reasons), 'failure')}, {listed(parts)}." if parts else None


def pooled_wordings(curve: Curve) -> dict[str, Rate]:
    """Each wording's rate over all depths."""
    passed: Counter[str] = Counter()
    scored: Counter[str] = Counter()
    for cell in curve.cells:
        for ask, rate in cell.wordings.items():
            passed[ask] += rate.passed
            scored[ask] += rate.scored
    return {ask: Rate(passed=passed[ask], scored=scored[ask]) for ask in scored if scored[ask]}


def _disagreement(curve: Curve) -> str | None:
    ranked = sorted(pooled_wordings(curve).items(), key=lambda item: item[1].rate or 0)
    if len(ranked) < 2:
        return None
    (worst_ask, worst), (best_ask, best) = ranked[0], ranked[-1]
    apart = wilson(worst.passed, worst.scored)[1] < wilson(best.passed, best.scored)[0]
    if not apart or (best.rate or 0) - (worst.rate or 0) < _WIDE_GAP:
        return None
    return (
        f"Wordings disagree: “{shortened(best_ask, 60)}” passes {fraction(best)}, "
        f"“{shortened(worst_ask, 60)}” {fraction(worst)}."
    )


def _example(curve: Curve) -> Example | None:
    """From where it first fails, or else its lowest cell; one with something to mark if any."""
    if _group(curve) == "holds":
        return None
    for cell in _failing(curve) or sorted(every_cell(curve), key=lambda each: each.rate or 0):
        if kept := _failures(cell):
            return Example(cell, min(kept, key=lambda t: (not t.grade.span, not t.reply.text)))
    return None

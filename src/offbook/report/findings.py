"""What each curve means, in words: where it stops holding, why, and what to try."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from offbook.character.instructions.model import FACT_KINDS
from offbook.report.phrases import counted, floor_percent, fraction, listed, shortened
from offbook.run.results import Cell, Curve, Measurement, Trial
from offbook.stats.curves import Course
from offbook.stats.intervals import Rate, wilson


class Heading(NamedTuple):
    title: str
    meaning: str


HEADINGS: dict[Course, Heading] = {
    "never_held": Heading("Never held", "fails on the first turn"),
    "fades": Heading("Fades", "holds, then fails deeper in"),
    "fails": Heading("Fails", "with no earlier depth shown to hold"),
    "slips": Heading("Slips", "holds, then is unclear"),
    "unclear": Heading("Unclear", "not shown to hold or to fail"),
    "unscored": Heading("Unscored", "no reply was scored"),
    "holds": Heading("Holds", "at every tested depth"),
}
"""Worst first."""

# A gap that would change what an author concludes; the intervals must also lie apart.
_WIDE_GAP = 0.4

_COPIES_HISTORY = (
    "The filler replies never do this, and models copy their history: "
    "the character's own replies might keep it going longer."
)


class Advice(NamedTuple):
    cause: str
    step: str


_LOST = Advice(
    "Lost in the card",
    "Give the line a sentence of its own near the end, or shorten the rest of the card.",
)
_FAILS_ALONE = Advice(
    "Fails alone too",
    "Read the replies. If they are fair answers, widen the check; "
    "if not, reword the line or try a stronger model.",
)
_NEVER = Advice(
    "Fails from the start",
    "Say it plainly and show it in the example dialogue, or try a stronger model.",
)
_FADES = Advice(
    "Fails deep in the chat",
    "Repeat the line in a depth note or the post-history instructions. That helps in an app "
    "that puts them near the end of the prompt, as --app sillytavern does and plain does not.",
)
_UNSURE = Advice("Unclear", "Draw more replies with a higher --repeats; stored ones are reused.")
_UNSCORED = Advice("Unscored", "Fix what left the replies unscored, and test again.")


class Example(NamedTuple):
    cell: Cell
    trial: Trial


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    number: int
    """Its place in the suite, from 1. Anchors use it, since a probe's id may be any text."""
    curve: Curve
    below_floor: bool
    where: str
    cause: str | None
    """What the control showed."""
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
    found = [
        Finding(
            number=number,
            curve=curve,
            below_floor=curve.floor is not None and curve.first_failed is not None,
            where=_where(curve),
            cause=_cause(curve),
            disagreement=_disagreement(curve),
            notes=_notes(curve, mentions.get(curve.probe, 0), fact=curve.probe in facts),
            example=_example(curve),
            advice=_advice(curve),
        )
        for number, curve in enumerate(measurement.curves, 1)
    ]
    return sorted(found, key=_severity)


def by_course(found: list[Finding]) -> dict[Course, list[Finding]]:
    groups: dict[Course, list[Finding]] = defaultdict(list)
    for finding in found:
        groups[finding.curve.course].append(finding)
    return dict(groups)


def tested_depths(measurement: Measurement) -> list[int]:
    return sorted({cell.depth for cell in measurement.cells})


def _severity(finding: Finding) -> tuple[int, bool, int, float]:
    curve = finding.curve
    rates = [cell.rate for cell in curve.cells if cell.rate is not None]
    return (
        list(HEADINGS).index(curve.course),
        not finding.below_floor,
        curve.first_failed or 0,
        sum(rates) / len(rates) if rates else 0,
    )


def _where(curve: Curve) -> str:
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


def _notes(curve: Curve, mentions: int, *, fact: bool) -> tuple[str, ...]:
    said = f"The card says it in {mentions} places." if mentions > 1 else None
    falls = curve.first_failed or curve.course == "slips"
    copied = _COPIES_HISTORY if falls and curve.unlike_filler and not fact else None
    return tuple(filter(None, (_answers(curve), _disagreement(curve), said, copied)))


def _failures(cell: Cell) -> list[Trial]:
    return [trial for trial in cell.trials if trial.grade.passed is False]


def _answers(curve: Curve) -> str | None:
    """A wrong answer means that the model believes something else; no answer, that it dodged."""
    reasons = [trial.grade.reason for cell in curve.cells for trial in _failures(cell)]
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
    cells = [cell for cell in curve.cells if _failures(cell)]
    if not cells or curve.course == "holds":
        return None
    cell = min(cells, key=lambda each: (each.depth != curve.first_failed, each.rate or 0))
    trial = min(_failures(cell), key=lambda each: (not each.grade.span, not each.reply.text))
    return Example(cell, trial)


def _advice(curve: Curve) -> Advice | None:
    if curve.course == "never_held":
        alone = curve.control.standing if curve.control else None
        return _LOST if alone == "holds" else _FAILS_ALONE if alone == "fails" else _NEVER
    if curve.first_failed is not None:
        return _FADES
    if any(cell.standing == "unclear" for cell in curve.cells):
        return _UNSURE
    return _UNSCORED if any(cell.unscored and not cell.scored for cell in curve.cells) else None

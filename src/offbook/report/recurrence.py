"""A probe that was made for a fault: how often the fault recurs, and what to do next."""

from dataclasses import replace

from offbook.authoring.catching.terms import Steps
from offbook.phrases import counted, percent, shortened
from offbook.report import account, judges
from offbook.report.boundaries import cell_name
from offbook.report.marks import excerpt, marked
from offbook.report.rates import fraction
from offbook.report.sheet import Sheet
from offbook.run.results import Cell, Measurement
from offbook.suite.layout import probe_lines
from offbook.suite.schema import Probe

_FAILURES_SHOWN = 3
_REPLY_CHARS = 200


def recurred(measurement: Measurement) -> bool | None:
    """None if no reply was scored."""
    cells = [cell for cell in measurement.cells if cell.scored]
    return any(cell.passed < cell.scored for cell in cells) if cells else None


def print_as_in_a_suite(sheet: Sheet, probe: Probe) -> None:
    sheet.gap()
    for line in probe_lines(probe):
        sheet.unwrapped(f"  {line}")
    sheet.gap()


def print_recurrence(sheet: Sheet, measurement: Measurement, *verdicts: str) -> None:
    (curve,) = measurement.curves
    sheet.line((curve.probe, "bold"), f" on {measurement.conditions.model}")
    names = [cell_name(cell) for cell in measurement.cells]
    for name, cell in zip(names, measurement.cells, strict=True):
        sheet.line(_rate(cell), lead=f"  {name.ljust(max(map(len, names)))}  ")
    _failures(sheet, measurement)
    sheet.gap()
    sheet.line((" ".join((_outcome(measurement), *verdicts)), "bold"))
    if curve.trust:
        sheet.line(judges.brief(curve.trust))
        if curve.advisory:
            remedy = judges.remedy(curve.trust)
            sheet.line((f"So the gate will call it `advisory`, not `improved`. {remedy}", "yellow"))
    for line in (*account.unscored(measurement), *account.warnings(measurement)):
        sheet.line((shortened(line, 300), "dim"))
    for line in (*account.cost(measurement), f"Stored as {measurement.run}."):
        sheet.line((line, "dim"))


def _rate(cell: Cell) -> str:
    unscored = f", {cell.unscored:,} unscored" if cell.unscored else ""
    if cell.rate is None or cell.low is None or cell.high is None:
        return f"nothing was scored{unscored}"
    interval = f"95% interval {percent(cell.low)} to {percent(cell.high)}"
    return f"{fraction(cell)} passed, {percent(cell.rate)} ({interval}){unscored}"


def _failures(sheet: Sheet, measurement: Measurement) -> None:
    failed = {
        trial.reply.text: (cell, trial)
        for cell in measurement.cells
        for trial in cell.trials
        if trial.kept and trial.grade.passed is False
    }
    if failed:
        sheet.heading("Failing replies")
    for cell, trial in list(failed.values())[:_FAILURES_SHOWN]:
        reply = marked(excerpt(trial, measurement.curves[0].within, _REPLY_CHARS))
        reason = f" [{cell_name(cell)}; {shortened(trial.grade.reason, 70)}]"
        sheet.line(*reply, (reason, "dim"), lead="  - ")


def _outcome(measurement: Measurement) -> str:
    scored = sum(cell.scored for cell in measurement.cells)
    failed = scored - sum(cell.passed for cell in measurement.cells)
    replies = counted(scored, "scored reply", "scored replies")
    if failed:
        return f"The fault recurred in {failed:,} of {replies}."
    if not scored:
        return "No reply was scored, so it is not known whether the fault recurs."
    return (
        f"The fault did not recur in {replies}, so a gate has no improvement to show. It may be "
        "rare, or the probe may miss it: try more --repeats, or other wordings with --ask."
    )


def steps_after(steps: Steps | None, measurement: Measurement | None) -> Steps | None:
    """Only at the depth where the fault is commonest: a cell that cannot rise would run long."""
    if not (steps and measurement and recurred(measurement)):
        return None
    worst = min((cell for cell in measurement.cells if cell.scored), key=lambda c: c.rate or 0)
    return replace(steps, gate_probe=f"{steps.gate_probe} --depths {worst.depth}")


def print_steps(sheet: Sheet, steps: Steps, mending: tuple[str, str]) -> None:
    """`mending` is the step that fixes the card, and its command if it has one."""
    listed = [
        ("Keep the card as it is now. If it is committed, a git ref will do.", steps.keep_baseline),
        mending,
        ("Compare the two versions on this probe. A fix is `improved`.", steps.gate_probe),
        ("Check that the fix broke nothing else.", steps.gate_all),
    ]
    sheet.heading("Next")
    for number, (step, typed) in enumerate(listed, start=1):
        sheet.line(step, lead=f"  {number}. ")
        if typed:
            sheet.unwrapped(f"     {typed}")

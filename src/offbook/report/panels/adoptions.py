"""An adopted probe, its rate, and what to do next."""

from dataclasses import replace
from typing import Any

from rich.console import Console

from offbook.panel.adopting.terms import Adoption, Steps
from offbook.report import account, judges
from offbook.report.as_json import measurement_json
from offbook.report.boundaries import cell_name
from offbook.report.marks import excerpt
from offbook.report.phrases import counted, fraction, percent, shortened
from offbook.report.sheet import Part, Sheet
from offbook.run.results import Cell, Measurement
from offbook.suite.layout import probe_fields, probe_lines

_FAILURES_SHOWN = 3
_REPLY_CHARS = 200


def adoption_json(adoption: Adoption, measurement: Measurement | None) -> dict[str, Any]:
    """With a measurement, it also has all of `test`'s fields."""
    placed, steps = adoption.placed, _steps(adoption, measurement)
    measured = measurement_json(measurement) if measurement else {"cells": [], "notices": []}
    return measured | {
        "panel": adoption.panel.run,
        "finding": adoption.finding.id,
        "probe": probe_fields(placed.probe),
        "suite": str(placed.path),
        "added": placed.data is not None,
        "suite_created": placed.created,
        "dry_run": adoption.steps is None,
        "quoted_reply_fails": placed.failure,
        "recurred": measurement and recurred(measurement),
        "next_steps": steps
        and {
            "keep_baseline": steps.keep_baseline,
            "gate_probe": steps.gate_probe,
            "gate_all": steps.gate_all,
        },
        "notices": [*adoption.notices, *measured["notices"]],
    }


def recurred(measurement: Measurement) -> bool | None:
    """None if no reply was scored."""
    cells = [cell for cell in measurement.cells if cell.scored]
    return any(cell.passed < cell.scored for cell in cells) if cells else None


def print_probe(adoption: Adoption, console: Console) -> None:
    sheet, placed = Sheet(console), adoption.placed
    name = f"{adoption.finding.id} of panel {adoption.panel.run}"
    if placed.data is None:
        sheet.line((f"{name} already has a probe in {placed.path}. Nothing was added.", "bold"))
    elif adoption.steps:
        sheet.line((f"Added a probe for {name} to {placed.path}.", "bold"))
    else:
        sheet.line((f"A dry run. For {name}, this would be added to {placed.path}:", "bold"))
    if placed.created:
        others = counted(len(placed.suite.probes) - 1, "other probe")
        sheet.line(
            f"There was no suite file, so it {'also holds' if adoption.steps else 'would hold'} "
            f"the {others} that `offbook test` derives from the card. From then on, "
            "`offbook init` adds probes for new lines."
        )
    sheet.gap()
    for line in probe_lines(placed.probe):
        sheet.write(sheet.text(f"  {line}"))
    sheet.gap()
    if placed.failure:
        sheet.line(f"Its check fails the reply that was quoted: {placed.failure}")
    for notice in adoption.notices:
        sheet.line((notice, "yellow"))
    sheet.gap()


def print_rate(adoption: Adoption, measurement: Measurement, console: Console) -> None:
    sheet, (curve,) = Sheet(console), measurement.curves
    sheet.line((curve.probe, "bold"), f" on {measurement.conditions.model}")
    names = [cell_name(cell) for cell in measurement.cells]
    for name, cell in zip(names, measurement.cells, strict=True):
        sheet.line(_rate(cell), lead=f"  {name.ljust(max(map(len, names)))}  ")
    _failures(sheet, measurement)
    sheet.gap()
    sheet.line((_outcome(measurement), "bold"))
    if curve.trust:
        sheet.line(judges.brief(curve.trust))
        if curve.advisory:
            remedy = judges.remedy(curve.trust)
            sheet.line((f"So the gate will call it `advisory`, not `improved`. {remedy}", "yellow"))
    for line in (*account.unscored(measurement), *account.warnings(measurement)):
        sheet.line((shortened(line, 300), "dim"))
    for line in (*account.cost(measurement), f"Stored as {measurement.run}."):
        sheet.line((line, "dim"))
    if steps := _steps(adoption, measurement):
        _print_steps(sheet, adoption, steps)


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
        sheet.gap()
        sheet.line(("Failing replies", "bold"))
    for cell, trial in list(failed.values())[:_FAILURES_SHOWN]:
        reply: list[Part] = [
            (f"»{piece.text}«", "red") if piece.kind == "violation" else piece.text
            for piece in excerpt(trial, measurement.curves[0].within, _REPLY_CHARS)
        ]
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


def _steps(adoption: Adoption, measurement: Measurement | None) -> Steps | None:
    """Only at the depth where the fault is commonest: a cell that cannot rise would run long."""
    if not (adoption.steps and measurement and recurred(measurement)):
        return None
    worst = min((cell for cell in measurement.cells if cell.scored), key=lambda c: c.rate or 0)
    return replace(adoption.steps, gate_probe=f"{adoption.steps.gate_probe} --depths {worst.depth}")


def _print_steps(sheet: Sheet, adoption: Adoption, steps: Steps) -> None:
    listed = [
        ("Keep the card as it is now. If it is committed, a git ref will do.", steps.keep_baseline),
        (f"Fix {adoption.card}.", ""),
        ("Compare the two versions on this probe. A fix is `improved`.", steps.gate_probe),
        ("Check that the fix broke nothing else.", steps.gate_all),
    ]
    sheet.gap()
    sheet.line(("Next", "bold"))
    for number, (step, typed) in enumerate(listed, start=1):
        sheet.line(step, lead=f"  {number}. ")
        if typed:
            sheet.write(sheet.text(f"     {typed}"))

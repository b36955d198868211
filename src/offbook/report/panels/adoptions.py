"""An adopted probe, its rate, and what to do next."""

from dataclasses import asdict
from typing import Any

from rich.console import Console

from offbook.panel.adopting.terms import Adoption
from offbook.phrases import counted
from offbook.report.as_json import measurement_json
from offbook.report.recurrence import (
    print_as_in_a_suite,
    print_recurrence,
    print_steps,
    recurred,
    steps_after,
)
from offbook.report.sheet import Sheet
from offbook.run.results import Measurement
from offbook.suite.layout import probe_fields


def adoption_json(adoption: Adoption, measurement: Measurement | None) -> dict[str, Any]:
    """With a measurement, it also has all of `test`'s fields."""
    placed, steps = adoption.placed, steps_after(adoption.steps, measurement)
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
        "next_steps": steps and asdict(steps),
        "notices": [*adoption.notices, *measured["notices"]],
    }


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
    print_as_in_a_suite(sheet, placed.probe)
    if placed.failure:
        sheet.line(f"Its check fails the reply that was quoted: {placed.failure}")
    for notice in adoption.notices:
        sheet.line((notice, "yellow"))
    sheet.gap()


def print_rate(adoption: Adoption, measurement: Measurement, console: Console) -> None:
    sheet = Sheet(console)
    print_recurrence(sheet, measurement)
    if steps := steps_after(adoption.steps, measurement):
        print_steps(sheet, steps, (f"Fix {adoption.card}.", ""))

"""An escape that was just recorded: what was written, whether it recurs, and what to do next."""

import shlex
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from rich.console import Console

from offbook.phrases import counted, shortened
from offbook.production.escapes.probing import depth_of
from offbook.production.escapes.recording import Outcome
from offbook.report.as_json import measurement_json
from offbook.report.escapes.words import escape_json, hindsight
from offbook.report.recurrence import (
    print_as_in_a_suite,
    print_recurrence,
    print_steps,
    recurred,
    steps_after,
)
from offbook.report.sheet import Sheet
from offbook.run.results import Measurement
from offbook.suite.layout import flow, probe_fields

_SHOWN_CHARS = 300
_OTHERS_SHOWN = 3


def outcome_json(outcome: Outcome, measurement: Measurement | None) -> dict[str, Any]:
    """With a measurement, it also has all of `test`'s fields."""
    recording, probing = outcome.recording, outcome.recording.probing
    steps = steps_after(outcome.steps, measurement)
    measured = measurement_json(measurement) if measurement else {"cells": [], "notices": []}
    return measured | {
        "escape": escape_json(recording.escape),
        "file": str(recording.ledger.path),
        "new": recording.earlier is None,
        "probe": probing.probe and probe_fields(probing.probe),
        "no_probe": probing.problem,
        "other_checks": [dict(each.check) for each in probing.others],
        "suite": str(recording.job.suite_path),
        "added": probing.data is not None,
        "dry_run": outcome.dry_run,
        "escaped_reply_fails": probing.grade and probing.grade.reason,
        "recurred": measurement and recurred(measurement),
        "next_steps": steps and asdict(steps) | {"fix": outcome.fix},
        "notices": [*recording.notices, *measured["notices"]],
    }


def print_recording(outcome: Outcome, console: Console) -> None:
    sheet, recording = Sheet(console), outcome.recording
    _print_record(sheet, outcome)
    sheet.gap()
    if recording.probing.probe:
        _print_probe(sheet, outcome)
    else:
        _print_no_probe(sheet, outcome)
    for notice in (*_privacy(outcome), *recording.notices):
        sheet.line((notice, "yellow"))
    if recording.probing.probe and not (outcome.steps or outcome.dry_run):
        sheet.line("No model was run, so it is not known whether the fault recurs. To run it:")
        sheet.unwrapped(f"  {outcome.again}")
    if outcome.steps:
        sheet.gap()


def print_rate(outcome: Outcome, measurement: Measurement, console: Console) -> None:
    sheet = Sheet(console)
    print_recurrence(sheet, measurement, *_verdicts(outcome, measurement))
    if steps := steps_after(outcome.steps, measurement):
        by_hand = f"Fix {outcome.recording.job.card_path}"
        mending = f"{by_hand}, by hand or with a remedy from:" if outcome.fix else f"{by_hand}."
        print_steps(sheet, steps, (mending, outcome.fix or ""))


def _print_record(sheet: Sheet, outcome: Outcome) -> None:
    recording = outcome.recording
    escape, path = recording.escape, recording.ledger.path
    if escape == recording.earlier:
        heading = f"Escape {escape.id} is already recorded in {path}."
    elif outcome.dry_run:
        heading = f"A dry run. Escape {escape.id} would be recorded in {path}:"
    else:
        heading = f"{'Amended' if recording.earlier else 'Recorded'} escape {escape.id} in {path}."
    sheet.line((heading, "bold"))
    depth = "" if escape.depth is None else f", at depth {escape.depth:,}"
    release = f"release {escape.release}" if escape.release else "no known release"
    for name, text in (
        ("When", f"{escape.date[:10]}, {release}"),
        ("Where", f"{escape.place or 'Typed'}{depth}"),
        ("Why", escape.why),
        ("Asked", escape.ask),
        ("Reply", escape.reply),
        ("Quote", escape.quote),
    ):
        if text:
            # A dry run is for reading all that would be committed.
            sheet.line(
                text if outcome.dry_run else shortened(text, _SHOWN_CHARS), lead=f"  {name:7}"
            )
    sheet.line(hindsight(escape))


def _print_probe(sheet: Sheet, outcome: Outcome) -> None:
    probing, path = outcome.recording.probing, outcome.recording.job.suite_path
    assert probing.probe is not None
    if probing.data is None:
        sheet.line((f"Its probe is already in {path}. Nothing was added.", "bold"))
    else:
        verb = "This probe would be added" if outcome.dry_run else "Added a probe"
        sheet.line((f"{verb} to {path}.", "bold"))
    if probing.is_new_file:
        others = counted(len(probing.suite.probes) - 1, "other probe")
        sheet.line(f"The file is new, so it also holds the {others} that `offbook test` derives.")
    print_as_in_a_suite(sheet, probing.probe)
    if probing.grade:
        sheet.line(f"Its check fails the reply that escaped: {probing.grade.reason}")
    if probing.others and probing.data is not None:
        sheet.line("If that is not the fault you mean, give --quote, or a --check such as:")
        _print_others(sheet, outcome)


def _print_no_probe(sheet: Sheet, outcome: Outcome) -> None:
    probing = outcome.recording.probing
    sheet.line((f"No probe was made. {probing.problem}", "bold"))
    if probing.check:
        return  # The problem names its own remedy.
    again = outcome.recording.escape.reply and not outcome.dry_run
    sheet.line("To make one, run", " this" if again else " the same command", " with one of these:")
    if again:
        sheet.unwrapped(f"  {outcome.again}")
    _print_others(sheet, outcome)
    sheet.unwrapped("    --quote 'THE OFFENDING WORDS'")
    sheet.unwrapped("    --check 'rubric: What a good reply does.' --judge SPEC")


def _print_others(sheet: Sheet, outcome: Outcome) -> None:
    for catch in outcome.recording.probing.others[:_OTHERS_SHOWN]:
        sheet.unwrapped(f"    --check {shlex.quote(flow(catch.check)[1:-1])}")


def _privacy(outcome: Outcome) -> Iterator[str]:
    recording = outcome.recording
    if not recording.earlier:
        yield (
            "The record holds this one exchange, redacted. Patterns miss names and much else, so "
            "read it before you commit it."
            if recording.escape.reply
            else "`keep` is `none`, so the record holds no word of the exchange."
        )
    if recording.probing.data is not None and recording.probing.is_logged:
        shipped = ", and travels with the cartridge" if recording.job.character.cartridge else ""
        yield (
            f"The probe asks in the user's own words. The suite goes to any model that runs it"
            f"{shipped}; --ask gives a wording of your own."
        )


def _verdicts(outcome: Outcome, measurement: Measurement) -> Iterator[str]:
    escape, probe = outcome.recording.escape, outcome.recording.probing.probe
    assert probe is not None
    if recurred(measurement) is False:
        if (run := escape.recurrence) and run.failed:
            yield f"It did before, with version {run.card_version} on {run.model}."
        else:
            yield "Until the probe fails on a model, it is not shown to guard against this fault."
    if (depth := depth_of(probe, escape)) is not None:
        cells = [cell for cell in measurement.cells if cell.depth == depth]
        failed, scored = sum(c.scored - c.passed for c in cells), sum(c.scored for c in cells)
        if not scored:
            yield f"It was not measured at depth {depth:,}, where the fault came."
        elif recurred(measurement):
            yield f"At depth {depth:,}, where it came, {failed:,} of {scored:,} failed."

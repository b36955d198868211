"""An audit in a terminal: the logs' rates over the suite's, under a column for each band."""

import json
import shlex
from collections import defaultdict
from collections.abc import Sequence

from rich.console import Console

from offbook.phrases import counted, floor_percent, listed, percent, shortened
from offbook.production.auditing.results import Audit, Audited, Band, BandRate, Failure
from offbook.report.judges import brief
from offbook.report.marks import excerpt, marked
from offbook.report.sheet import Part, Sheet
from offbook.run.results import Trial

_LEAD = 10
_COLUMN = 17
_FAILURES = 2  # For each probe.
_EXCERPT = 200
_LONGEST_CHECK = 200  # To put in a command.


def print_audit(audit: Audit, console: Console) -> None:
    sheet = Sheet(console)
    sheet.line(
        (audit.card_name, "bold"),
        f": {counted(audit.replies, 'reply', 'replies')} in {counted(audit.chats, 'real chat')}",
    )
    sheet.line(_about_the_test(audit))
    if not (audit.test and audit.test.same_card and _has_suite_rates(audit)):
        sheet.unwrapped(f"  {shlex.join(['offbook', 'test', audit.card_file, *audit.flags])}")
    _rates(sheet, audit)
    _failures(sheet, audit)
    _not_run(sheet, audit)
    if notes := _notes(audit):
        sheet.gap()
    for note in notes:
        sheet.line(note, lead="· ")
    _next_step(sheet, audit)


def _about_the_test(audit: Audit) -> str:
    test = audit.test
    if test is None:
        return "No test of this card is stored. For the suite's rates beside these, run:"
    which = f"{'' if test.finished else 'unfinished '}test of {test.started[:10]}, on {test.model}"
    if not _has_suite_rates(audit):
        return f"The {which}, has none of these checks at these depths. Run:"
    if not test.same_card:
        return f"The suite's rates are of another version of the card: the {which}. Run:"
    return f"The suite's rates are from the {which}."


def _has_suite_rates(audit: Audit) -> bool:
    return any(rate.suite for each in audit.audited for rate in each.rates)


def _rates(sheet: Sheet, audit: Audit) -> None:
    shown = [at for at, band in enumerate(audit.bands) if band.replies]
    across = max(1, (sheet.width - _LEAD) // _COLUMN)
    for start in range(0, len(shown), across):
        columns = shown[start : start + across]
        bands = [audit.bands[at] for at in columns]
        sheet.gap()
        _row(sheet, "depth", [(_depths(band), "bold") for band in bands])
        _row(sheet, "replies", [(f"{band.replies:,}", "dim") for band in bands])
        _row(sheet, "chats", [(f"{band.chats:,}", "dim") for band in bands])
        for each in audit.audited:
            _probe(sheet, each, [each.rates[at] for at in columns], audit.sample)
    sheet.gap()
    sheet.line((_legend(audit), "dim"))


def _probe(sheet: Sheet, audited: Audited, rates: Sequence[BandRate], sample: int | None) -> None:
    probe = audited.probe
    label = shortened(audited.expected if audited.label == probe.id else audited.label, 150)
    floor = f", floor {floor_percent(probe.floor)}" if probe.floor is not None else ""
    sheet.heading(label, f"{probe.id}{floor}")
    _row(sheet, "  logs", [_in_logs(rate) for rate in rates])
    if any(rate.suite for rate in rates):
        suite = (
            _figure(each.rate, each.low, each.high) if each else ""
            for each in (rate.suite for rate in rates)
        )
        _row(sheet, "  suite", [(figure, "dim") for figure in suite])
    if unscored := sum(rate.unscored for rate in rates):
        why = (
            f", most often: {shortened(audited.why_unscored, 200)}" if audited.why_unscored else "."
        )
        sheet.line((f"{unscored:,} unscored{why}", "yellow"), lead="  ")
    if audited.trust:
        judged = f"Judged on a sample of up to {sample:,} a band. {brief(audited.trust)}"
        sheet.line((judged, "cyan"), lead="  ")


def _row(sheet: Sheet, lead: str, cells: Sequence[tuple[str, str]]) -> None:
    padded = ((text.ljust(_COLUMN), style) for text, style in cells)
    sheet.unwrapped((lead.ljust(_LEAD), "dim"), *padded)


def _depths(band: Band) -> str:
    if band.last is None:
        return f"{band.first}+"
    return str(band.first) if band.first == band.last else f"{band.first}-{band.last}"


def _figure(rate: float | None, low: float | None, high: float | None) -> str:
    if rate is None:
        return "n/a"
    if low is None or high is None:
        return f"{percent(rate)} (one chat)"
    return f"{percent(rate)} ({percent(low)[:-1]}-{percent(high)[:-1].replace('>99', '100')})"


def _in_logs(rate: BandRate) -> tuple[str, str]:
    figure = _figure(rate.estimate.value, rate.estimate.low, rate.estimate.high)
    if rate.below_floor:
        return f"{figure} ✗", "red"
    return (f"{figure} !", "yellow") if rate.below_suite else (figure, "")


def _legend(audit: Audit) -> str:
    rates = [rate for each in audit.audited for rate in each.rates]
    parts = ["The share that pass, with its 95% interval, counting chats as the sample."]
    if any(rate.estimate.clusters == 1 for rate in rates):
        parts.append("One chat alone gives no interval.")
    if _has_suite_rates(audit):
        parts.append(
            "The suite's rate is at the band's first depth, on turns that tempt the fault."
        )
    if any(rate.below_suite and not rate.below_floor for rate in rates):
        parts.append("! is clearly below the suite's.")
    if audit.below_floor:
        parts.append("✗ is below the floor.")
    return " ".join(parts)


def _failures(sheet: Sheet, audit: Audit) -> None:
    for each in sorted(audit.audited, key=lambda each: -each.failed):
        if each.failures:
            sheet.gap()
            failing = counted(each.failed, "reply fails", "replies fail")
            sheet.line((each.probe.id, "bold"), f": {failing}. Expected: {each.expected}")
        for failure in each.failures[:_FAILURES]:
            sheet.unwrapped((f"  {_place(failure)}", "dim"))
            if parts := _excerpt(failure, each.probe.within):
                sheet.line(*parts, lead="    ")


def _place(failure: Failure) -> str:
    return f"{failure.file}, line {failure.line}, depth {failure.depth}"


def _excerpt(failure: Failure, within: int | None) -> Sequence[Part]:
    if failure.reply is None:
        return []
    trial = Trial(
        repeat=0, ask="", history=0, seed=0, messages=(), reply=failure.reply, grade=failure.grade
    )
    return marked(excerpt(trial, within, _EXCERPT))


def _not_run(sheet: Sheet, audit: Audit) -> None:
    by_reason = defaultdict(list)
    for probe, why in audit.not_applicable.items():
        by_reason[why].append(probe)
    if by_reason:
        sheet.gap()
        sheet.line(("Not applicable", "bold"), ". To run one on every reply anyway: --probe ID")
    for why, probes in by_reason.items():
        sheet.line(f"{why.capitalize()}: ", (", ".join(probes), "dim"), lead="  ")


def _notes(audit: Audit) -> list[str]:
    notes = list(audit.notices)
    if audit.others:
        notes.append(f"Left out {counted(audit.others, 'chat')} with other characters.")
    if audit.redacted:
        notes.append(f"Something was redacted in {counted(audit.redacted, 'message')}.")
    if audit.not_judged:
        notes.append(
            f"Not judged: {listed(audit.not_judged)}. Add --sample N to judge N replies a band."
        )
    return notes


def _next_step(sheet: Sheet, audit: Audit) -> None:
    worst = max(audit.audited, key=lambda each: each.failed)
    if not worst.failures:
        return
    first, probe = worst.failures[0], worst.probe
    command = ["offbook", "escape", audit.card_file, _place(first), *audit.flags]
    command += ["--why", f"Fails {probe.id}"]
    if len(check := json.dumps(probe.check, ensure_ascii=False)) <= _LONGEST_CHECK:
        command += ["--check", check]
    sheet.gap()
    sheet.line("To record one of these, and make a probe from its question:")
    sheet.unwrapped(f"  {shlex.join(command)}")

"""Escapes for each release, and their trend."""

import shlex
from dataclasses import asdict
from pathlib import Path
from typing import Any

from rich.console import Console

from offbook.phrases import counted, shortened
from offbook.production.escapes.ledger import Ledger
from offbook.production.escapes.records import Escape, Label
from offbook.production.escapes.tally import Row, Tally
from offbook.production.escapes.trend import LEAST_RELEASES, Trend
from offbook.report.escapes.words import escape_json, hindsight, proof
from offbook.report.sheet import Sheet

_NAME_CHARS = 20
_HEADINGS = ("Release", "From", "Days", "Escapes", "Per 30 days", "Had a check")
_DIRECTIONS = {
    "rising": "Escapes are rising: later releases had more a day than chance explains",
    "falling": "Escapes are falling: later releases had fewer a day than chance explains",
    "unclear": "No trend is shown: the differences could be chance",
}


def tally_json(tally: Tally) -> dict[str, Any]:
    return {
        "file": str(tally.ledger.path),
        "releases": [
            {
                "name": row.name,
                "date": row.release and row.release.date.isoformat(),
                "approved": bool(row.release and row.release.approvals),
                "live": row.is_live,
                "days": row.days,
                "per_30_days": row.per_month,
                "escapes": [escape_json(each) | {"release": row.name} for each in row.escapes],
            }
            for row in tally.rows
        ],
        "trend": asdict(tally.trend),
        "notices": list(tally.ledger.notices),
    }


def print_tally(tally: Tally, card: Path, console: Console) -> None:
    sheet, escapes = Sheet(console), tally.ledger.escapes
    for notice in tally.ledger.notices:
        sheet.line((notice, "yellow"))
    if not escapes:
        sheet.line(f"No escape is recorded for {card}. To record one:")
        sheet.unwrapped(f"  offbook escape {shlex.quote(str(card))} LOG:LINE --why TEXT")
        if not tally.rows:
            return
    else:
        sheet.line((f"{counted(len(escapes), 'escape')} in {tally.ledger.path}", "bold"))
    for row in tally.rows:
        if row.escapes:
            sheet.heading(f"Release {row.name}" if row.name else "No known release")
        for escape in row.escapes:
            _print_escape(sheet, escape)
    sheet.gap()
    _print_table(sheet, tally)
    if escapes:
        sheet.heading(_trend(tally.trend))
        for note in _notes(tally):
            sheet.line((note, "dim"))


def label_json(label: Label, before: Ledger) -> dict[str, Any]:
    is_new = label.id not in before.records
    return {"release": label.release, "date": label.date, "file": str(before.path), "new": is_new}


def print_label(label: Label, before: Ledger, console: Console) -> None:
    done = "is already recorded" if before.records.get(label.id) == label else "is recorded"
    Sheet(console).line(
        f"Release {label.release}, from {label.date[:10]}, {done} in {before.path}."
    )


def _print_escape(sheet: Sheet, escape: Escape) -> None:
    depth = "" if escape.depth is None else f", depth {escape.depth:,}"
    lead = f"  {shortened(escape.id, _NAME_CHARS)}  "
    sheet.line(shortened(escape.why, 200), (f" ({escape.date[:10]}{depth})", "dim"), lead=lead)
    sheet.line((f"{hindsight(escape)} {proof(escape)}", "dim"), lead=" " * len(lead))


def _print_table(sheet: Sheet, tally: Tally) -> None:
    rows = [[sheet.text(cell) for cell in row] for row in (_HEADINGS, *map(_cells, tally.rows))]
    widths = [max(cell.cell_len for cell in column) for column in zip(*rows, strict=True)]
    for row in rows:
        for at, (cell, width) in enumerate(zip(row, widths, strict=True)):
            cell.align("left" if at < 2 else "right", width)
        sheet.write(sheet.text("  ").join(row))


def _cells(row: Row) -> tuple[str, ...]:
    known = [bool(each.caught_by) for each in row.escapes if each.caught_by is not None]
    so_far = " so far" if row.is_live else ""
    return (
        shortened(row.name or "(none)", _NAME_CHARS),
        f"{row.release.date:%Y-%m-%d}" if row.release else "-",
        "-" if row.days is None else "<1" if row.days < 1 else f"{row.days:,.0f}",
        f"{len(row.escapes):,}{so_far}",
        "-" if row.per_month is None else f"{row.per_month:,.1f}",
        f"{sum(known):,} of {len(known):,}" if known else "-",
    )


def _trend(trend: Trend) -> str:
    if trend.direction == "too_few":
        return (
            f"Too few releases for a trend. It takes {LEAST_RELEASES} that are over, from the "
            f"first with an escape, and this card has {trend.releases or 'none'}."
        )
    over = f"{counted(trend.escapes, 'escape')} over {counted(trend.releases, 'release')}"
    return f"{_DIRECTIONS[trend.direction]} ({over})."


def _notes(tally: Tally) -> list[str]:
    notes = [
        f"Release {row.name} is still counting, so it is not in the trend."
        for row in tally.rows
        if row.is_live
    ]
    if any(not row.release for row in tally.rows):
        notes.append("A release with no date is not in it: see `offbook escape release --help`.")
    return [*notes, "Only recorded faults count, so more users or a closer look also bring more."]

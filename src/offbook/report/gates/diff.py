"""The changed lines of a card, beside the rates that moved."""

from typing import Any

from rich.console import Console

from offbook.gate.results import ComparedCard, ComparedCell, Comparison
from offbook.report.boundaries import cell_name
from offbook.report.gates import cells, edits, terminal
from offbook.report.gates.as_json import cell_json, edit_json, heading_json
from offbook.report.gates.findings import Finding, findings
from offbook.report.gates.story import Chapter, story
from offbook.report.sheet import Sheet


def print_diff(comparison: Comparison, console: Console) -> None:
    sheet, told = Sheet(console), story(comparison)
    terminal.print_opening(sheet, comparison, told)
    for chapter in told.chapters:
        terminal.print_chapter_title(sheet, chapter, told)
        terminal.print_problems(sheet, chapter)
        if chapter.card.origin.kind == "none":
            sheet.gap()
            sheet.line("With no baseline, there is nothing to set this card beside.")
        else:
            _changed_lines(sheet, chapter)
            _moved_anyway(sheet, chapter)
            _prompt(sheet, chapter.card)
        terminal.print_notes(sheet, chapter)
    terminal.print_ending(sheet, comparison, told)


def diff_json(comparison: Comparison) -> dict[str, Any]:
    return {
        "run": comparison.run,
        "verdict": comparison.verdict,
        "margin": comparison.margin,
        "partial": comparison.partial,
        "cards": [_card_json(card) for card in comparison.cards],
    }


def _card_json(card: ComparedCard) -> dict[str, Any]:
    return heading_json(card) | {
        "line_changes": [
            edit_json(edit)
            | {"cells": [cell_json(cell) for cell in card.cells if cell.probe in edit.probes]}
            for edit in card.line_changes
        ],
        "moved": [cell_json(cell) for finding in findings(card) for cell in _moved(finding)],
        "prompt_diff": None if card.adapter else card.prompt_diff,
    }


def _moved(finding: Finding) -> list[ComparedCell]:
    """Cells shown to have moved, though no line that their probe guards was edited."""
    shown = [cell for cell in finding.probe.cells if cell.verdict in ("regressed", "improved")]
    return [] if finding.edits else shown


def _changed_lines(sheet: Sheet, chapter: Chapter) -> None:
    changes = chapter.card.line_changes
    sheet.gap()
    sheet.line(("CHANGED LINES", "bold"), ("" if changes else "  None.", "dim"))
    shown: set[int] = set()
    for edit in changes:
        sheet.gap()
        sheet.line((edits.title(edit), "dim"))
        terminal.print_edit(sheet, edit, "", 600)
        guards = [finding for finding in chapter.findings if edit in finding.edits]
        for finding in guards:
            if finding.number in shown:
                sheet.line((f"[{finding.probe.probe}] as above", "dim"), lead="  ")
            else:
                sheet.line((f"[{finding.probe.probe}] ", "dim"), finding.sentence, lead="  ")
                _rates(sheet, list(finding.probe.cells))
            shown.add(finding.number)
        if not guards:
            sheet.line((edits.unguarded(edit), "yellow" if edit.uncovered else "dim"), lead="  ")


def _moved_anyway(sheet: Sheet, chapter: Chapter) -> None:
    moved = [finding for finding in chapter.findings if _moved(finding)]
    sheet.gap()
    none = "" if moved else "  None was shown to move."
    sheet.line(("MOVED, THOUGH THEIR OWN LINE DID NOT", "bold"), (none, "dim"))
    for finding in moved:
        sheet.line(*terminal.probe_title(finding), lead="  ")
        _rates(sheet, _moved(finding))


def _rates(sheet: Sheet, compared: list[ComparedCell]) -> None:
    for cell in compared:
        look = cells.LOOKS[cells.state(cell)]
        sheet.line(
            f"{cell_name(cell)}: {cells.figures(cell)} ",
            (look.word, look.colour),
            lead=(f"    {look.sign} ", look.colour),
        )


def _prompt(sheet: Sheet, card: ComparedCard) -> None:
    sheet.gap()
    same = "  No change." if card.candidate else "  Not built."
    if card.adapter:
        same = "  Not known: the app builds it."
    sheet.line(("OPENING PROMPT", "bold"), ("" if card.prompt_diff else same, "dim"))
    sheet.diff(card.prompt_diff)

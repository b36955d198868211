"""A reply put to a person, and what came of a sitting."""

import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from offbook.authoring.reviewing.drawing import Sample
from offbook.authoring.reviewing.pools import Stock
from offbook.authoring.reviewing.wording import question_of
from offbook.checks.calibration.label import Label
from offbook.checks.calibration.labels import LABELS_FILE
from offbook.phrases import counted, shortened
from offbook.report.plain import printable
from offbook.report.sheet import Sheet

KEYS = "y yes · n no · s skip · b back · m more of the chat and card · q quit"

_LAST_TURNS = 3
_TURN_CHARS = 300
_CARD_CHARS = 900


def print_opening(stock: Stock, sample: Sample, total: int, sheet: Sheet) -> None:
    for notice in stock.notices:
        sheet.line(notice)
    if total:
        first = f" An approval waits for the first {len(stock.queue):,}." if stock.queue else ""
        sheet.line(
            f"{counted(total, 'reply', 'replies')} to label from {stock.run}, with the judge's "
            f"answers hidden.{first} Each label is saved at once, and you can stop at any time."
        )
    if total and sample.other_checks:
        sheet.line(
            f"Left for later sittings: {counted(sample.other_checks, 'more check')}. "
            "--probe chooses, and a larger --count takes in more."
        )


def print_question(label: Label, number: int, total: int, sheet: Sheet, *, whole: bool) -> None:
    """What a model or a card wrote stands behind a margin, so it cannot pose as the question."""
    sheet.gap()
    heading = f"{number:,} of {total:,}{' · for the approval' * bool(label.queued)} "
    sheet.line((heading.ljust(min(sheet.width, 80), "-"), "dim"))
    needs_card = not label.check.keys().isdisjoint({"consistent", "rubric", "no_leaks"})
    if label.card and (whole or needs_card):
        card = label.card if whole else shortened(label.card, _CARD_CHARS)
        _print_passage("The card", card, sheet, "dim")
    turns = label.messages if whole else label.messages[-_LAST_TURNS:]
    if hidden := len(label.messages) - len(turns):
        sheet.line((f"({counted(hidden, 'earlier turn')}; m shows them)", "dim"))
    for place, turn in enumerate(turns, 1):
        last = place == len(turns)
        text = turn.content if whole or last else shortened(turn.content, _TURN_CHARS)
        speaker = label.user if turn.role == "user" else label.name
        _print_passage(speaker or turn.role, text, sheet, "" if last else "dim")
    part = f" (only its first {label.within} words count)" if label.within and label.cut_off else ""
    _print_passage(f"The reply to label{part}", label.reply, sheet, "bold")
    sheet.gap()
    *grounds, question = question_of(label)
    for line in grounds:
        sheet.line(line)
    sheet.line((question, "bold"))
    sheet.line((KEYS, "dim"))


def _print_passage(speaker: str, text: str, sheet: Sheet, style: str) -> None:
    sheet.line((f"{speaker}:", style))
    for paragraph in filter(str.strip, printable(text).split("\n")):
        for line in sheet.wrapped(sheet.text((paragraph, style)), sheet.width - 4):
            sheet.write(sheet.text(("  | ", "dim")) + line)


def review_json(
    stock: Stock | None, rows: Sequence[Label], file: Path, waiting: int | None
) -> dict[str, object]:
    """`rows` were answered, exported or imported."""
    return {
        "run": stock and stock.run,
        "file": str(file),
        "replies": [
            {
                "id": row.id,
                "check": row.check,
                "passed": row.passed,
                "chance": row.chance,
                "queued": row.queued or None,
            }
            for row in rows
        ],
        "labelled": sum(row.passed is not None for row in rows),
        "approval_waits_for": waiting,
        "notices": list(stock.notices) if stock else [],
    }


def sitting_text(stock: Stock, answers: Sequence[Label], total: int, file: Path) -> Iterator[str]:
    if not total:
        yield f"{stock.run} has no reply left to label."
    else:
        skipped = sum(answer.passed is None for answer in answers)
        counts = {"skipped": skipped, "not reached": total - len(answers)}
        rest = "".join(f", {count:,} {what}" for what, count in counts.items() if count)
        yield f"{len(answers) - skipped:,} labelled{rest}."
    if waiting := still_queued(stock, answers):
        yield f"An approval waits for {counted(waiting, 'more label')}: run `offbook review` again."
    elif stock.queue:
        yield "The queue is done: run `offbook approve` again."
    if file.exists() and stock.candidates:
        yield _next_step(file)


def still_queued(stock: Stock, answers: Sequence[Label]) -> int:
    given = {answer.id for answer in answers if answer.passed is not None}
    return sum(question.id not in given for question in stock.queue)


def export_text(stock: Stock, rows: Sequence[Label], file: Path) -> Iterator[str]:
    if not rows:
        yield f"{stock.run} has no reply left to label."
        return
    open_rows = sum(row.passed is None for row in rows)
    yield f"Wrote {file}, with {counted(open_rows, 'reply', 'replies')} to label."
    if known := len(rows) - open_rows:
        yield f"It also holds {known:,} that you have labelled before. Leave those as they are."
    yield "Fill in `passed` with yes or no, from the top down, and save it as CSV UTF-8. Then:"
    yield f"  offbook review --import {shlex.quote(str(file))}"


def import_text(rows: Sequence[Label], file: Path) -> Iterator[str]:
    yield f"Added {counted(len(rows), 'label')} to {file}."
    yield _next_step(file)


def _next_step(file: Path) -> str:
    named = "" if file == Path(LABELS_FILE) else f" {shlex.quote(str(file))}"
    return f"The labels are in {file}. To measure the judges on them: offbook calibrate{named}"

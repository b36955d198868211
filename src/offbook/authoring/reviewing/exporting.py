"""A sample as a CSV, for labelling in a spreadsheet."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from offbook.authoring.reviewing.wording import question_of
from offbook.checks.calibration.label import Label
from offbook.checks.calibration.sheets import sheet_text
from offbook.errors import LabelError
from offbook.files import write_whole

# What a person reads comes first. The chance and the draw hint at the judge's answer, so go last.
_COLUMNS = (
    *("question", "asked", "reply", "passed", "card", "messages", "id", "check", "name", "user"),
    *("language", "within", "cut_off", "version", "queued", "chance", "draw"),
)


def export_sheet(questions: Iterable[Label], path: Path) -> list[Label]:
    """Gives its rows. A reply that is both queued and drawn has one."""
    if path.suffix.lower() != ".csv":
        raise LabelError(f"{path}: --export writes CSV. Give it a name that ends in .csv.")
    if path.exists():
        raise LabelError(f"{path}: it exists, and may hold labels. Move it, or give another name.")
    rows: dict[str, Label] = {}
    for question in questions:
        rows[question.id] = replace(question, queued=rows.get(question.id, question).queued)
    columns = (*_COLUMNS, "replayed") if any(row.replayed for row in rows.values()) else _COLUMNS
    if rows:
        write_whole(path, sheet_text(list(map(_cells, rows.values())), columns).encode())
    return list(rows.values())


def _cells(label: Label) -> dict[str, object]:
    asked = label.messages[-1].content if label.messages else ""
    return label.fields() | {"question": "\n".join(question_of(label)), "asked": asked}

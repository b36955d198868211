"""Files of labelled replies, as JSON Lines or as a spreadsheet's CSV."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from offbook import limits
from offbook.checks.calibration.label import Label
from offbook.checks.calibration.rows import NEEDED, read_row
from offbook.checks.calibration.sheets import read_sheet
from offbook.checks.spec import read_spec
from offbook.errors import LabelError
from offbook.files import read_text
from offbook.hashing import digest
from offbook.models.seam import Message
from offbook.parsing import has_more_lines, json_values

LABELS_FILE = "offbook.labels.jsonl"

_WORKBOOKS = (".xlsx", ".xls", ".xlsm", ".ods", ".numbers")
_JSON_LINES = (".jsonl", ".ndjson", ".json")


def label_id(check: Mapping[str, Any], turns: Sequence[Message], reply: str) -> str:
    """What a reviewed reply is known by in any later run. System messages play no part."""
    said = [(turn.role, turn.content) for turn in turns if turn.role != "system"]
    return digest(read_spec(check), said, reply)


def labelled(folder: Path) -> Mapping[str, bool]:
    """A person's label of each reply in the folder's file of labels, by id."""
    labels = kept_labels(folder / LABELS_FILE)
    return {label.id: label.passed for label in labels if label.passed is not None}


def default_labels(folder: Path) -> Path:
    path = folder / LABELS_FILE
    if not path.exists():
        raise LabelError(
            f"{path}: there are no labels yet. Make some with `offbook review`, or name a file "
            "of your own: offbook calibrate LABELS.jsonl"
        )
    return path


def kept_labels(path: Path) -> list[Label]:
    """Those in a file that `review` has perhaps yet to make."""
    return read_labels(path) if path.exists() else []


def read_labels(path: Path) -> list[Label]:
    """Every row, in order. Rows that share an id are known to agree."""
    if path.suffix.lower() in _WORKBOOKS:
        raise LabelError(f'{path}: this is a workbook. Save its sheet as "CSV UTF-8".')
    text = read_text(path, limits.LABEL_FILE_BYTES, LabelError)
    opening = text.lstrip()[:1]
    if not opening:
        return []
    is_json = opening == "{" or path.suffix.lower() in _JSON_LINES
    too_many = LabelError(f"{path}: it is over the limit of {limits.LABELS:,} rows. Split it.")
    if opening == "{" and has_more_lines(text, limits.LABELS):
        raise too_many
    labels: list[Label] = []
    for row, place in _json_rows(text, path) if is_json else _sheet_rows(text, path):
        if len(labels) == limits.LABELS:
            raise too_many
        labels.append(read_row(row, place, path.name))
    _refuse_shared_ids(labels)
    refuse_conflicts(labels)
    return labels


def identity(label: Label) -> tuple[str, str]:
    """The same for the rows that are one reply. The id that `review` gives is proof enough."""
    return label.id, "" if label.reviewed else label.content


def refuse_conflicts(labels: Iterable[Label]) -> None:
    first: dict[tuple[str, str], Label] = {}
    for label in labels:
        if label.passed is not None:
            other = first.setdefault(identity(label), label)
            if other.passed != label.passed:
                raise LabelError(
                    f"{label.place}: the labels of '{label.id}' conflict. `passed` is "
                    f"{str(label.passed).lower()} here, but {str(other.passed).lower()} in its "
                    f"duplicate at {other.place}. Decide which is right, and remove the other."
                )


def _refuse_shared_ids(labels: Iterable[Label]) -> None:
    first: dict[str, Label] = {}
    for label in labels:
        other = first.setdefault(label.id, label)
        if other is not label and identity(other) != identity(label):
            raise LabelError(
                f"{label.place}: the id '{label.id}' is a duplicate, which conflicts with another "
                f"reply or check at {other.place}. Give each row an id of its own."
            )


def _sheet_rows(text: str, path: Path) -> Iterator[tuple[Mapping[str, Any], str]]:
    return ((row, f"{path}, line {line}") for row, line in read_sheet(text, path))


def _json_rows(text: str, path: Path) -> Iterator[tuple[Mapping[str, Any], str]]:
    for row, place in json_values(text, path, LabelError):
        if not isinstance(row, dict):
            raise LabelError(
                f"{place}: a row must be a JSON object. Give it the keys {', '.join(NEEDED)}."
            )
        yield row, place

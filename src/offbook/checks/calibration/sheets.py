"""Labels in a spreadsheet's CSV: reading it as saved, and writing cells that no program alters."""

import csv
import io
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

from offbook.checks.calibration.label import OPTIONAL
from offbook.checks.calibration.rows import (
    IN_PLACE_OF_MESSAGES,
    NEEDED,
    key_of,
    missing_key,
)
from offbook.checks.values import did_you_mean
from offbook.errors import LabelError
from offbook.parsing import CSV_DELIMITERS, csv_rows, parse_json, with_line_feeds

_KNOWN = frozenset((*NEEDED, *IN_PLACE_OF_MESSAGES, *OPTIONAL))
_ABOVE_THE_HEADER = 20
_CELL_CHARS = 5_000  # Excel holds 32,767 in a cell, and an escape takes up to six for one.
_CONTINUED = re.compile(r"(\w+)\+\d+")
_SPELT_OUT = "'json:"
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029]")
# Anything else might be taken for a formula, a number, a date or TRUE.
_LEFT_ALONE = re.compile(r'(?:[^\W\d_]|[*"{\[]).{23}', re.DOTALL)


def read_sheet(text: str, path: Path) -> Iterator[tuple[dict[str, str], int]]:
    """Each row by column, and the line where it starts."""
    text = with_line_feeds(text)
    delimiter, header_line, header = _find_header(text, path)
    blank = dict.fromkeys((key for key in header if key in _KNOWN), "")
    for cells, line in csv_rows(text, delimiter, path, header_line, LabelError):
        if not "".join(cells).strip() or list(map(key_of, cells)) == header:
            continue
        if "".join(cells[len(header) :]).strip():
            raise LabelError(
                f"{path}, line {line}: it has {len(cells)} cells, but the header has "
                f"{len(header)}. Put double quotes around a cell that holds {delimiter[0]!r}."
            )
        row = blank | dict(zip(header, cells, strict=False))
        exported = row.get("draw") or row.get("queued")
        yield (_as_written(row, f"{path}, line {line}") if exported else row), line


def sheet_text(rows: Sequence[Mapping[str, object]], columns: Sequence[str]) -> str:
    """A long text goes on in further columns, such as `messages+2`."""
    filled: list[dict[str, str]] = []
    for row in rows:
        filled.append({})
        for column in columns:
            for number, cell in enumerate(_cells(row.get(column)), 1):
                filled[-1][column if number == 1 else f"{column}+{number}"] = cell
    header = list(dict.fromkeys([*columns, *(column for row in filled for column in row)]))
    out = io.StringIO()
    # Quoted throughout, so that a program that splits at ; or a tab starts no cell inside a reply.
    writer = csv.DictWriter(out, header, quoting=csv.QUOTE_ALL)
    writer.writeheader()
    writer.writerows(filled)
    # Without the mark, Excel does not take the file for UTF-8.
    return "\ufeff" + out.getvalue()


def _find_header(text: str, path: Path) -> tuple[str, int, list[str]]:
    """Its separator, its line and its columns. A title may stand above it."""
    lines = list(enumerate(islice(io.StringIO(text), _ABOVE_THE_HEADER), 1))
    candidates = [
        (
            delimiter,
            number,
            [key_of(cell.strip(' "\n\ufeff')).strip('"') for cell in line.split(delimiter)],
        )
        for number, line in lines
        for delimiter in CSV_DELIMITERS
    ]
    delimiter, line, rough = max(candidates, key=lambda each: len(_KNOWN.intersection(each[2])))
    if _KNOWN.isdisjoint(rough):
        raise LabelError(
            f"{path}: it is neither JSON Lines nor a CSV with a header. Its first row must name "
            f"the columns: {', '.join(NEEDED)}."
        )
    # Only where the header has a space after each separator is one no part of a reply.
    if lines[line - 1][1].count(f"{delimiter} ") == len(rough) - 1:
        delimiter += " "
    cells, _ = next(csv_rows(text, delimiter, path, line, LabelError))
    header = list(map(key_of, cells))
    if key := missing_key(header):
        hint = did_you_mean(key, [column for column in header if column not in _KNOWN])
        close = re.fullmatch(r"Did you mean (.*)\?", hint)
        fix = f"Rename {close[1]}, or add it" if close else "Add it"
        raise LabelError(f"{path}, line {line}: there is no `{key}` column. {fix}: {NEEDED[key]}.")
    for key in _KNOWN.intersection(header):
        if header.count(key) > 1:
            raise LabelError(f"{path}, line {line}: two columns are called `{key}`. Keep one.")
    return delimiter, line, header


def _cells(value: object) -> list[str]:
    if value is None or isinstance(value, int | float):
        return ["" if value is None else str(value)]
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return [_guarded(text[at : at + _CELL_CHARS]) for at in range(0, len(text), _CELL_CHARS)]


def _guarded(text: str) -> str:
    if _CONTROL.search(text) or f"'{text}".startswith(_SPELT_OUT):
        spelt = json.dumps(text, ensure_ascii=False)
        return _SPELT_OUT + _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", spelt)
    return text if _LEFT_ALONE.match(text) else f"'{text}"


def _as_written(row: Mapping[str, str], place: str) -> dict[str, str]:
    whole: dict[str, str] = {}
    for column, cell in row.items():
        key = continued[1] if (continued := _CONTINUED.fullmatch(column)) else column
        if cell.startswith(_SPELT_OUT):
            text = str(parse_json(cell[len(_SPELT_OUT) :], f"{place}, in `{key}`", LabelError))
        else:
            text = cell.removeprefix("'")
        whole[key] = whole.get(key, "") + text
    return whole

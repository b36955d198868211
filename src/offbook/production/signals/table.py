"""A CSV's header and rows, without the titles, totals and notes that exports put around them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from offbook import files, limits, parsing
from offbook.checks.values import did_you_mean
from offbook.errors import InputError
from offbook.production.signals.numbers import readings_of

_ABOVE_THE_HEADER = 30
_LONGEST_HEADER = 100_000
_SAID_SEPARATOR = re.compile(r'"?sep=(.)', re.IGNORECASE)
_TOTAL = re.compile(
    r"(?:grand_|sub_?)?(?:totals?|totale|sum|summe|gesamt|average|avg|mean|median|overall|all|合計)"
    r"(?:_.*)?|.*_total"
)


class Row(NamedTuple):
    line: int
    cells: dict[str, str]
    """By column."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Table:
    path: Path
    delimiter: str
    headings: dict[str, str]
    """As written, by column."""
    rows: tuple[Row, ...]

    def column(self, typed: str, flag: str) -> str:
        if (name := name_of(typed)) not in self.headings:
            hint = did_you_mean(name, list(self.headings))
            raise InputError(f"{self.path}: {flag} names `{name}`, which is no column. {hint}")
        return name

    def fault(self, row: Row, column: str, problem: str) -> InputError:
        return InputError(f"{self.path}, line {row.line}, `{column}`: {problem}")


def name_of(heading: str) -> str:
    """The same in any case, spacing or punctuation, so that later exports add to one signal."""
    return "_".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", heading).casefold()))


def is_total(cell: str) -> bool:
    return bool(_TOTAL.fullmatch(name_of(cell)))


def read_table(path: Path, keys: Collection[str]) -> Table:
    """The header is the first row that has one of `keys` and something else."""
    data = files.read_bytes(path, limits.SIGNAL_FILE_BYTES)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError(f"{path}: this is a workbook or an archive. Save the sheet as CSV UTF-8.")
    text = parsing.with_line_feeds(files.decode(data, path))
    if (lines := text.count("\n")) > limits.SIGNAL_ROWS + _ABOVE_THE_HEADER:
        raise InputError(
            f"{path}: it has over {limits.SIGNAL_ROWS:,} rows. Export one for each day or release."
        )
    delimiter, start = _find_header(text, keys, path)
    rows = parsing.csv_rows(text, f"{delimiter} ", path, start)
    written, _ = next(rows)
    # Short rows are filled out, so a wide header could make billions of cells from a small file.
    if (lines - start) * (len(written) - 1) > limits.SIGNAL_FILE_BYTES:
        raise InputError(
            f"{path}, line {start}: with {len(written):,} cells in every row, it is over the limit "
            f"of {limits.SIGNAL_FILE_BYTES // limits.MIB} MiB. Export fewer columns."
        )
    names = list(map(name_of, written))
    if twice := next((name for name, times in Counter(names).items() if name and times > 1), None):
        raise InputError(f"{path}, line {start}: two columns are called `{twice}`. Rename one.")
    return Table(
        path=path,
        delimiter=delimiter,
        headings={name: each.strip() for name, each in zip(names, written, strict=True) if name},
        rows=tuple(_rows(rows, names, delimiter, path)),
    )


def _find_header(text: str, keys: Collection[str], path: Path) -> tuple[str, int]:
    lines = text.split("\n", _ABOVE_THE_HEADER)[:_ABOVE_THE_HEADER]
    said = _SAID_SEPARATOR.match(lines[0])
    found = []
    for number, line in enumerate(lines, 1):
        for delimiter in said[1] if said else f"{parsing.CSV_DELIMITERS}|":
            cells = [cell.strip(' "') for cell in line[:_LONGEST_HEADER].split(delimiter)]
            names = [name for name in map(name_of, cells) if name]
            # "Date, 2026-01-31" is a line of a title.
            worded = [c for c in cells if any(map(str.isalpha, c)) and not readings_of(c)]
            if len(names) > 1 and any(name in keys for name in names):
                found.append((len(worded) < 2, number, -len(names), delimiter))
    if not found:
        raise InputError(
            f"{path}: no row names the columns. One must be headed `release` or `date`, or be "
            "named with --release-column or --date-column, and another must hold the signal."
        )
    _, number, _, delimiter = min(found)
    return delimiter, number


def _rows(
    rows: Iterator[tuple[list[str], int]], names: list[str], delimiter: str, path: Path
) -> Iterator[Row]:
    last = max((at for at, name in enumerate(names) if name), default=0)
    for cells, line in rows:
        cells = [cell.strip().strip("\ufeff\u200b") for cell in cells]
        if not any(cells) or cells[0].startswith("# "):
            continue
        # Joined exports repeat it. The first cell spares most rows the whole comparison.
        if name_of(cells[0]) == names[0] and list(map(name_of, cells)) == names:
            continue
        if any(cells[last + 1 :]):
            raise InputError(
                f"{path}, line {line}: it has more cells than the header's {last + 1}. Put double "
                f"quotes around a cell that holds {delimiter!r}."
            )
        cells += [""] * (len(names) - len(cells))
        yield Row(line, {name: cell for name, cell in zip(names, cells, strict=False) if name})

"""A report as titled tables of plain text, which a terminal and a page both show."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from rich.text import Text

from offbook.report.sheet import Sheet
from offbook.stats.clusters import Estimate

_GAP = 2
_NARROWEST_LAST_COLUMN = 11


@dataclass(frozen=True, slots=True, kw_only=True)
class Section:
    title: str
    header: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    notes: Sequence[str] = ()
    bars: Sequence[Estimate] = ()
    """One for each row, which a page draws."""
    signed: bool = False
    """Whether they run from -1 to 1, and not from 0."""
    stressed: Collection[int] = ()
    """The rows that a page makes stand out."""


def print_sections(sections: Sequence[Section], sheet: Sheet) -> None:
    for section in sections:
        sheet.heading(section.title)
        if section.rows:
            _print_table(section, sheet)
        for note in section.notes:
            sheet.line((note, "dim"), lead="  ")


def _print_table(section: Section, sheet: Sheet) -> None:
    header = [[sheet.text((cell, "dim")) for cell in section.header]] if section.header else []
    rows = [*header, *([sheet.text(cell) for cell in row] for row in section.rows)]
    *widths, last = (max(cell.cell_len for cell in column) for column in zip(*rows, strict=True))
    indent = _GAP + sum(widths) + _GAP * len(widths)
    if indent + min(last, _NARROWEST_LAST_COLUMN) > sheet.width:
        _print_stacked(section, sheet)
        return
    for *cells, final in rows:
        line = Text(" " * _GAP)
        for cell, width in zip(cells, widths, strict=True):
            line += Text.assemble(cell, " " * (width - cell.cell_len + _GAP))
        for part in sheet.wrapped(final, sheet.width - indent):
            sheet.write(line + part)
            line = Text(" " * indent)


def _print_stacked(section: Section, sheet: Sheet) -> None:
    """Where the columns do not fit side by side."""
    for label, *cells in section.rows:
        names = section.header[1:] or [""] * len(cells)
        named = (f"{name} {cell}".strip() for name, cell in zip(names, cells, strict=True) if cell)
        sheet.line(label.strip(), lead="  ")
        sheet.line(" · ".join(named), lead="    ")

"""Curves in a terminal: a row for each, under a column for each depth."""

from collections.abc import Iterable

from rich.text import Text

from offbook.phrases import percent
from offbook.report.boundaries import BOUNDARIES, tested_boundaries
from offbook.report.findings import tested_depths
from offbook.report.sheet import Part, Sheet
from offbook.run.results import Cell, Curve, Measurement
from offbook.stats.curves import Standing

SIGNS: dict[Standing, tuple[str, str]] = {
    "holds": ("✓", "green"),
    "fails": ("✗", "red"),
    "unclear": ("?", "yellow"),
    "unscored": (" ", "dim"),
}
_ADVISORY_SIGN = ("~", "cyan")
_BARS = "▁▂▃▄▅▆▇"  # A full block would merge with the row above.
_NARROWEST_LABEL = 28
_WIDEST_LABEL = 72  # The eye must be able to follow a row from its label to its figures.


class Columns:
    """A label, then a curve and its figures under the depths; beneath it if there is no room."""

    def __init__(self, sheet: Sheet, measurement: Measurement) -> None:
        self._sheet = sheet
        self._depths = tested_depths(measurement)
        self._bar = 2 if len(self._depths) <= 4 else 1
        # Counts say more than percentages, but are wider.
        for counts in (True, False):
            self._counts = counts
            figures = [*map(self._figure, measurement.cells), *map(str, self._depths)]
            self._column = max(map(len, figures), default=0) + (4 if self._counts else 2)
            self._curve = max(self._bar * len(self._depths), len("depth"))
            self._table = self._curve + self._column * len(self._depths)
            if sheet.width - self._table - 2 >= _NARROWEST_LABEL:
                break

    def _figure(self, cell: Cell) -> str:
        if cell.rate is None:
            return "n/a" if cell.trials else "…"
        return f"{cell.passed}/{cell.scored}" if self._counts else percent(cell.rate)

    def heading(self, *title: Part) -> None:
        after = "  " if self._counts else " "
        depths = "".join(f"{depth}{after}".rjust(self._column) for depth in self._depths)
        self._row("", title, self._sheet.text(("depth".ljust(self._curve) + depths, "dim")))

    def curve(self, curve: Curve, *label: Part) -> None:
        self._row("  ", label, self._figures(curve, curve.cells))
        for boundary in tested_boundaries(curve.boundary_cells):
            cells = [cell for cell in curve.boundary_cells if cell.boundary == boundary]
            self._row("    ", ((BOUNDARIES[boundary].when, "dim"),), self._figures(curve, cells))

    def _figures(self, curve: Curve, row: Iterable[Cell]) -> Text:
        cells = {cell.depth: cell for cell in row}
        bars, figures = Text(), Text()
        for depth in self._depths:
            cell = cells.get(depth)
            sign, style = SIGNS[cell.standing if cell else "unscored"]
            if curve.advisory and cell and cell.scored:
                sign, style = _ADVISORY_SIGN
            rate = (cell.corrected.value if cell.corrected else cell.rate) if cell else None
            bar = " " if rate is None else _BARS[round(rate * (len(_BARS) - 1))]
            bars += self._sheet.text((bar * self._bar, style))
            words = self._figure(cell) if cell else ""
            figure = self._sheet.text((f"{words}{' ' if self._counts else ''}{sign}", style))
            figures += Text.assemble(" " * (self._column - figure.cell_len), figure)
        return Text.assemble(bars, " " * (self._curve - len(bars)), figures)

    def _row(self, indent: str, label: tuple[Part, ...], table: Text) -> None:
        sheet = self._sheet
        start = max(min(sheet.width - self._table, _WIDEST_LABEL), 0)
        if start - 2 < _NARROWEST_LABEL:
            sheet.line(*label, lead=indent)
            sheet.write(Text.assemble(" " * min(start, 4), table))
            return
        first, *rest = sheet.wrapped(sheet.text(*label), start - 2 - len(indent))
        sheet.write(
            Text.assemble(indent, first, " " * (start - len(indent) - first.cell_len), table)
        )
        for line in rest:
            sheet.write(Text.assemble(indent, line))

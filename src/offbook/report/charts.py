"""Where a curve's marks go, in percent of the chart, so that it can be drawn at any size."""

from dataclasses import dataclass
from itertools import groupby

from offbook.report.boundaries import tested_boundaries
from offbook.run.results import Cell, Curve
from offbook.stats.curves import DEFAULT_FLOOR
from offbook.stats.intervals import wilson


@dataclass(frozen=True, slots=True)
class Point:
    """The heights are measured from the top, and are None if nothing was scored."""

    cell: Cell
    x: float
    y: float | None = None
    top: float | None = None
    bottom: float | None = None


@dataclass(frozen=True, slots=True)
class Chart:
    points: list[Point]
    lines: list[str]
    """As SVG `points`, like `bands`. Both break where nothing was scored."""
    bands: list[str]
    floor: float
    floor_y: float
    column: float
    boundaries: dict[str, list[Point]]
    """Each has the `x` of its depth. No line joins them."""


def across(depths: list[int]) -> dict[int, float]:
    """Depths are evenly spaced: they are the cases tested, and nothing is claimed between them."""
    return {depth: round(100 * (i + 0.5) / len(depths), 2) for i, depth in enumerate(depths)}


def chart(curve: Curve, depths: list[int]) -> Chart:
    xs = across(depths)
    floor = DEFAULT_FLOOR if curve.floor is None else curve.floor
    points = [_point(cell, xs[cell.depth]) for cell in curve.cells]
    runs = [list(run) for scored, run in groupby(points, lambda p: p.y is not None) if scored]
    return Chart(
        points=points,
        lines=[" ".join(f"{p.x},{p.y}" for p in run) for run in runs],
        bands=[
            " ".join([*(f"{p.x},{p.top}" for p in run), *(f"{p.x},{p.bottom}" for p in run[::-1])])
            for run in runs
        ],
        floor=floor,
        floor_y=height(floor),
        column=round(100 / len(depths), 2),
        boundaries={
            boundary: [
                _point(c, xs[c.depth]) for c in curve.boundary_cells if c.boundary == boundary
            ]
            for boundary in tested_boundaries(curve.boundary_cells)
        },
    )


def _point(cell: Cell, x: float) -> Point:
    if cell.rate is None:
        return Point(cell, x)
    if true := cell.corrected:
        return Point(cell, x, height(true.value), height(true.high), height(true.low))
    low, high = wilson(cell.passed, cell.scored)
    return Point(cell, x, height(cell.rate), height(high), height(low))


def height(rate: float) -> float:
    return round(100 * (1 - rate), 1)

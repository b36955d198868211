"""Where a curve's marks go, in percent of the chart, so that it can be drawn at any size."""

from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from offbook.report.boundaries import tested_boundaries
from offbook.run.results import Cell, Curve
from offbook.stats.curves import DEFAULT_FLOOR
from offbook.stats.intervals import wilson
from offbook.stats.judging import Share


class Dot(NamedTuple):
    """The heights are measured from the top."""

    x: float
    y: float
    top: float
    bottom: float


class Trace(NamedTuple):
    dots: list[Dot]
    lines: list[str]
    """As SVG `points`, like `bands`. Both break where nothing was scored."""
    bands: list[str]


class Point(NamedTuple):
    cell: Cell
    x: float
    dot: Dot | None
    """None if nothing was scored."""


@dataclass(frozen=True, slots=True)
class Chart:
    points: list[Point]
    trace: Trace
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
    return Chart(
        points=points,
        trace=trace([point.dot for point in points]),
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
        return Point(cell, x, None)
    low, high = wilson(cell.passed, cell.scored)
    return Point(cell, x, dot_at(x, cell.corrected or Share(value=cell.rate, low=low, high=high)))


def dot_at(x: float, share: Share | None) -> Dot | None:
    return Dot(x, height(share.value), height(share.high), height(share.low)) if share else None


def trace(dots: list[Dot | None]) -> Trace:
    runs = [list(filter(None, run)) for scored, run in groupby(dots, bool) if scored]
    return Trace(
        [dot for run in runs for dot in run],
        [" ".join(f"{dot.x},{dot.y}" for dot in run) for run in runs],
        [
            " ".join([*(f"{d.x},{d.top}" for d in run), *(f"{d.x},{d.bottom}" for d in run[::-1])])
            for run in runs
        ],
    )


def height(rate: float) -> float:
    return round(100 * (1 - rate), 1)

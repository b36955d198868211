"""Where the marks of the two versions' curves go, in percent of the chart."""

from itertools import groupby
from typing import NamedTuple

from offbook.gate.results import ComparedCell
from offbook.report.charts import across, height
from offbook.report.gates.cells import after, before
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


def traces(cells: dict[int, ComparedCell], depths: list[int]) -> dict[str, Trace]:
    xs = across(depths)
    return {
        "before": _trace([_dot(xs[depth], before(cell)) for depth, cell in cells.items()]),
        "after": _trace([_dot(xs[depth], after(cell)) for depth, cell in cells.items()]),
    }


def _dot(x: float, share: Share | None) -> Dot | None:
    return Dot(x, height(share.value), height(share.high), height(share.low)) if share else None


def _trace(dots: list[Dot | None]) -> Trace:
    runs = [list(filter(None, run)) for scored, run in groupby(dots, bool) if scored]
    return Trace(
        [dot for run in runs for dot in run],
        [" ".join(f"{dot.x},{dot.y}" for dot in run) for run in runs],
        [
            " ".join([*(f"{d.x},{d.top}" for d in run), *(f"{d.x},{d.bottom}" for d in run[::-1])])
            for run in runs
        ],
    )

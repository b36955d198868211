"""Where the marks of the two versions' curves go, in percent of the chart."""

from offbook.gate.results import ComparedCell
from offbook.report.charts import Trace, across, dot_at, trace
from offbook.report.gates.cells import after, before


def traces(cells: dict[int, ComparedCell], depths: list[int]) -> dict[str, Trace]:
    xs = across(depths)
    return {
        "before": trace([dot_at(xs[depth], before(cell)) for depth, cell in cells.items()]),
        "after": trace([dot_at(xs[depth], after(cell)) for depth, cell in cells.items()]),
    }

"""A gate as one HTML file, which asks nothing of the network."""

from offbook.gate.results import Comparison
from offbook.report.account import caveat
from offbook.report.boundaries import BOUNDARIES
from offbook.report.charts import across, height
from offbook.report.gates import cells, charts, edits, pairs
from offbook.report.gates.story import INTERVALS, rows, story
from offbook.report.page import page_environment
from offbook.report.paths import Redactor


def gate_html(comparison: Comparison) -> str:
    environment = page_environment("offbook.report.gates", css="gate.css")
    environment.filters.update(
        redacted=Redactor(*(version.conditions for version in comparison.versions)),
    )
    environment.globals.update(
        across=across,
        boundaries=BOUNDARIES,
        cells=cells,
        charts=charts,
        comparison=comparison,
        edits=edits,
        height=height,
        pairs=pairs,
        rows=rows,
    )
    return environment.get_template("gate.html").render(
        told=story(comparison),
        caveat=caveat(*(version.conditions for version in comparison.versions)),
        intervals=INTERVALS,
    )

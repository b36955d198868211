"""What the studio's templates borrow from the reports."""

from functools import cache

from offbook.report import boundaries, card_text, charts
from offbook.report.gates import cells, edits, pairs
from offbook.report.gates import charts as gate_charts
from offbook.report.gates.story import rows
from offbook.studio.rendering import macros
from offbook.studio.showing import verdicts, words


@cache
def tools() -> dict[str, object]:
    """Every template has these, as `tools`."""
    return {
        "report": macros("report/parts.html", charts=charts, boundaries=boundaries),
        "gate": macros(
            "gate/parts.html",
            across=charts.across,
            cells=cells,
            charts=gate_charts,
            edits=edits,
            height=charts.height,
        ),
        "across": charts.across,
        "boundaries": boundaries.BOUNDARIES,
        "cells": cells,
        "edits": edits,
        "field_title": card_text.field_title,
        "pairs": pairs,
        "rows": rows,
        "verdicts": verdicts,
        "words": words,
    }

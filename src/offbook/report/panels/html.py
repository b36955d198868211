"""A panel as one HTML file, which asks nothing of the network."""

from datetime import UTC, datetime
from pathlib import Path

from offbook.evidence.keeping import Keep
from offbook.panel.privacy import only_failures
from offbook.panel.results import Panel
from offbook.report.gates.escaping import typed
from offbook.report.page import asset, page_environment
from offbook.report.panels import words
from offbook.report.panels.curve import curve
from offbook.report.paths import Redactor

_PACKAGE = "offbook.report.panels"


def render_panel(panel: Panel, store: Path | None = None, keep: Keep = "all") -> str:
    panel = panel if keep == "all" else only_failures(panel)
    environment = page_environment(_PACKAGE, asset(_PACKAGE, "panel.css"))
    environment.filters.update(redacted=Redactor(), spaced=words.spaced, typed=typed)
    environment.globals.update(panel=panel, words=words)
    return environment.get_template("panel.html").render(
        steps=curve(panel),
        day=datetime.fromtimestamp(panel.created, UTC).date(),
        next_step=words.next_step(panel, store, keep),
    )

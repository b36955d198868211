"""A panel as one HTML file, which asks nothing of the network."""

from datetime import UTC, datetime
from pathlib import Path

from offbook.evidence.keeping import Keep
from offbook.panel.privacy import only_failures
from offbook.panel.results import Panel
from offbook.report.page import page_environment
from offbook.report.panels import words
from offbook.report.panels.curve import curve
from offbook.report.paths import Redactor


def render_panel(panel: Panel, store: Path | None = None, keep: Keep = "all") -> str:
    panel = panel if keep == "all" else only_failures(panel)
    environment = page_environment("offbook.report.panels", css="panel.css")
    environment.filters.update(redacted=Redactor(), spaced=words.spaced)
    environment.globals.update(panel=panel, words=words)
    return environment.get_template("panel.html").render(
        steps=curve(panel),
        day=datetime.fromtimestamp(panel.created, UTC).date(),
        next_step=words.next_step(panel, store, keep),
    )

"""`offbook panel report`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from offbook.cli import options
from offbook.cli.output import console, print_json, write_page

if TYPE_CHECKING:
    from offbook.evidence.keeping import Keep
    from offbook.panel.results import Panel


@click.command(short_help="Report a stored panel again, or write it as a page.")
@click.argument("run", metavar="[RUN_OR_TARGET]", required=False)
@options.html
@options.store
@options.as_json
def report(run: str | None, html: Path | None, store: Path | None, as_json: bool) -> None:
    """Report a panel from its evidence: the one named, a target's latest, or the latest."""
    from offbook.panel.records import load_panel

    show_panel(load_panel(store, run), as_json=as_json, html=html, store=store)


def show_panel(
    panel: "Panel",
    *,
    as_json: bool,
    html: Path | None,
    store: Path | None = None,
    keep: "Keep" = "all",
) -> None:
    """`keep` is for a panel that has just run, and so holds more than was stored."""
    from offbook.report.panels.as_json import panel_json
    from offbook.report.panels.terminal import print_panel

    if as_json:
        print_json(panel_json(panel))
    else:
        print_panel(panel, console(), store, keep)
    if html:
        from offbook.report.panels.html import render_panel

        write_page(html, render_panel(panel, store, keep))

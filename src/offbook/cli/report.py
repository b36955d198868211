"""`offbook report`."""

from pathlib import Path

import click

from offbook.cli import options
from offbook.cli.gating import show_gate, write_reports
from offbook.cli.output import present
from offbook.cli.panel.report import show_panel


@click.command(short_help="Report a stored run or gate again, or write it as a page.")
@options.run
@options.gate_reports
@options.store
@options.as_json
@click.option("--replies", is_flag=True, help="With --json: add every prompt, reply and grade.")
def report(
    run: str | None,
    html: Path | None,
    junit: Path | None,
    markdown: Path | None,
    store: Path | None,
    as_json: bool,
    replies: bool,
) -> None:
    """Report a run or a gate from its evidence: the one named, a card's latest, or the latest.

    A panel is reported by its name.
    """
    from offbook.evidence.panels import is_panel_name
    from offbook.gate.records import stored_results
    from offbook.run.results import Measurement

    if run and is_panel_name(run):
        from offbook.panel.records import load_panel

        if junit or markdown or replies:
            raise click.UsageError("--junit, --markdown and --replies are not for a panel.")
        show_panel(load_panel(store, run), as_json=as_json, html=html, store=store)
        return
    results = stored_results(store, run)
    if not isinstance(results, Measurement):
        show_gate(results, as_json=as_json, replies=replies)
        write_reports(results, html=html, junit=junit, markdown=markdown)
    elif junit or markdown:
        raise click.UsageError(
            f"--junit and --markdown are for a gate, and {results.run} is a test."
        )
    else:
        present(results, as_json=as_json, html=html, replies=replies)

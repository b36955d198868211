"""`offbook report`."""

from pathlib import Path

import click

from offbook.cli import options
from offbook.cli.output import present


@click.command(short_help="Report a stored run again, or write it as a page.")
@options.run
@options.html
@options.store
@options.as_json
@click.option("--replies", is_flag=True, help="With --json: add every prompt, reply and grade.")
def report(
    run: str | None, html: Path | None, store: Path | None, as_json: bool, replies: bool
) -> None:
    """Report a run from its evidence: the one named, the latest of a card, or the latest of all."""
    from offbook.run.loading import stored_measurement

    present(stored_measurement(store, run), as_json=as_json, html=html, replies=replies)

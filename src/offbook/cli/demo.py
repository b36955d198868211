"""`offbook demo`."""

from pathlib import Path
from typing import Any

import click

from offbook.cli import options
from offbook.cli.output import warn
from offbook.cli.test import test


@click.command(short_help="Test the example character on a small model, on this machine.")
@click.option(
    "--out",
    type=options.PATH,
    metavar="DIR",
    default="offbook-demo",
    show_default=True,
    help="Where the card and its report go.",
)
@options.job
@options.html
@options.as_json
@click.pass_context
def demo(context: click.Context, /, out: Path, html: Path | None, **given: Any) -> None:
    """Copy the example card to a folder, and test it there as `offbook test` would."""
    from offbook.example import place_example

    card = place_example(out)
    context.invoke(test, card=card, html=html or out / "report.html", **given)
    warn(f"Next, edit {card} and run `offbook test {card}`, or test a card of your own.")

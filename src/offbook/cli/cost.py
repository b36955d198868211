"""`offbook cost`."""

from pathlib import Path
from typing import Literal

import click

from offbook.cli import options
from offbook.cli.output import console, print_json


@click.command(short_help="Show what the suite has cost, and its dearest probes.")
@click.argument("card", type=options.PATH, required=False)
@click.option(
    "--by",
    type=click.Choice(["day", "week"]),
    help="The period of each row.  [default: day, for up to 14 days of runs]",
)
@click.option(
    "--days", type=click.IntRange(1, 36_500), metavar="N", help="Only the last so many days."
)
@click.option(
    "--top", type=click.IntRange(1), default=5, metavar="N", help="Probes to list.  [default: 5]"
)
@options.store
@options.as_json
def cost(
    card: Path | None,
    by: Literal["day", "week"] | None,
    days: int | None,
    top: int,
    store: Path | None,
    as_json: bool,
) -> None:
    """Show what tests and gates have cost over time, and which probes cost most.

    It reads evidence, and calls no model. The default is every card in the store.
    """
    from offbook.production.costs.accounting import suite_cost
    from offbook.report.costs import cost_json, print_cost

    found = suite_cost(store, card, by=by, days=days)
    if as_json:
        print_json(cost_json(found))
    else:
        print_cost(found, console(), top=top)

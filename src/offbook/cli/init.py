"""`offbook init`."""

from pathlib import Path
from typing import Any

import click

from offbook.cli import options
from offbook.cli.output import print_json, say, warn
from offbook.cli.waiting import meter

_WITHOUT_A_WRITER = ("suite", "lore")


@click.command(short_help="Write a card's probes to a suite file that you can edit.")
@options.card
@options.suite
@options.lore
@click.option("--quick", is_flag=True, help="Write only the short suite that `test` would derive.")
@click.option(
    "--scenario",
    "scenarios",
    multiple=True,
    metavar="NAME",
    help="Add a fixed scenario, a pack or your own file; repeatable.",
)
@click.option("--personagym", is_flag=True, help="Add PersonaGym's five tasks, which need a judge.")
@click.option(
    "--writer", metavar="SPEC", help="A model or pack to write probes for uncovered lines."
)
@options.judge
@options.max_cost
@options.pack
@options.store
@options.as_json
def init(
    card: Path,
    quick: bool,
    scenarios: tuple[str, ...],
    personagym: bool,
    writer: str | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Derive a suite from CARD. An existing one keeps its edits, and gains probes for new lines."""
    for name, value in given.items():
        if value is not None and not writer and name not in _WITHOUT_A_WRITER:
            raise click.UsageError(f"--{name.replace('_', '-')} is for the writer: add --writer.")
    from offbook.cartridge.reading import read_character
    from offbook.config.initialising import Wanted, initialise
    from offbook.config.options import checked
    from offbook.report.listings.suites import SuiteListing

    wanted = Wanted(quick=quick, scenarios=scenarios, personagym=personagym, writer=writer)
    with meter().counting("Writing", "lines", shown=bool(writer)) as progress:
        update, proposals = initialise(read_character(card), wanted, checked(given), progress)
    for notice in proposals.notices:
        warn(notice)
    listing = SuiteListing(update, proposals, quick=quick)
    if as_json:
        print_json(listing.as_json())
    else:
        say(listing.as_text())
    if proposals.stopped:
        raise SystemExit(proposals.stopped.exit_code)

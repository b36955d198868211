"""`offbook interrogate`."""

from pathlib import Path
from typing import Any

import click

from offbook.cli import options
from offbook.cli.output import UNDECIDED, console, print_json
from offbook.cli.waiting import CONTINUES, if_stopped, meter


@click.command(short_help="Question a character in a chain, and see if its story holds.")
@options.card
@options.model
@options.setting
@options.depths("Exchanges before an interview begins.  [default: 0,20]")
@click.option("--repeats", type=int, metavar="N", help="Interviews at each depth.  [default: 4]")
@click.option(
    "--questions",
    type=click.IntRange(0, 1_000),
    default=40,
    metavar="N",
    help="Chained questions in each interview.  [default: 40]",
)
@click.option(
    "--interrogator", metavar="SPEC", help="A model to word the follow-ups.  [default: rules]"
)
@options.store
@options.retry_errors
@options.keep
@options.max_cost
@click.option("--replies", is_flag=True, help="Also print every interview.")
@options.as_json
def interrogate(
    card: Path, questions: int, interrogator: str | None, replies: bool, as_json: bool, **given: Any
) -> None:
    """Interview CARD's character, and report how consistent it is with itself and its card.

    Each question builds on the last answer. A character that dodges scores low, not high.
    """
    from offbook.cartridge.reading import read_character
    from offbook.config.interrogating import resolve_interrogation
    from offbook.config.options import checked
    from offbook.interrogation.running import interrogate
    from offbook.report.listings.interrogations import interrogation_json, print_interrogation

    chosen = checked(given)
    job, terms = resolve_interrogation(
        read_character(card), chosen, questions=questions, interrogator=interrogator
    )
    with if_stopped(CONTINUES), meter() as shown:
        found = interrogate(job, terms, shown.count)
    if as_json:
        print_json(interrogation_json(found))
    else:
        print_interrogation(found, console(), replies=replies)
    if any(each.internal is None for each in found.scores):
        raise SystemExit(UNDECIDED)

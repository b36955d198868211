"""`offbook init`."""

from pathlib import Path

import click

from offbook.cli import options
from offbook.cli.output import print_json, say


@click.command(short_help="Write a card's probes to a suite file that you can edit.")
@options.card
@options.suite
@options.lore
@options.as_json
def init(card: Path, suite: Path | None, lore: Path | None, as_json: bool) -> None:
    """Derive a suite from CARD. An existing one keeps its edits, and gains probes for new lines."""
    from offbook.character.instructions.split import split_instructions
    from offbook.character.reading import read_card
    from offbook.config.resolving import resolve_character
    from offbook.report.listings.suites import SuiteListing
    from offbook.suite.derive import derive_suite
    from offbook.suite.reading import suite_path_for
    from offbook.suite.writing import update_suite

    character = resolve_character(read_card(card), {"lore": lore})
    path = suite or suite_path_for(card)
    instructions = split_instructions(character)
    update = update_suite(path, derive_suite(character), instructions, character)
    listing = SuiteListing(path, update, instructions, character)
    if as_json:
        print_json(listing.as_json())
    else:
        say(listing.as_text())

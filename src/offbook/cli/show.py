"""`offbook show`."""

from pathlib import Path

import click

from offbook.cli import options
from offbook.cli.output import print_json, say


@click.command(short_help="Show a card as Offbook reads it, split into instructions.")
@options.card
@options.lore
@options.as_json
def show(card: Path, lore: Path | None, as_json: bool) -> None:
    """Show CARD's name, greeting, lore and instructions."""
    from dataclasses import replace

    from offbook.cartridge.reading import read_character
    from offbook.config.resolving import resolve_character
    from offbook.report.listings import cards

    read = read_character(card)
    read = replace(read, character=resolve_character(read, {"lore": lore}))
    if as_json:
        print_json(cards.card_json(read))
    else:
        say(cards.card_text(read))

"""`offbook convert`."""

from pathlib import Path
from typing import Literal

import click

from offbook.cli import options
from offbook.cli.output import print_json, say, warn


@click.command(short_help="Write a card in another format.")
@options.card
@click.argument("out", type=options.PATH)
@click.option(
    "--to",
    type=click.Choice(["offbook", "v2", "v3"], case_sensitive=False),
    help="[default: offbook for .json and .yaml, v3 for .png]",
)
@click.option("--force", is_flag=True, help="Replace OUT if it exists.")
@options.as_json
def convert(
    card: Path, out: Path, to: Literal["offbook", "v2", "v3"] | None, force: bool, as_json: bool
) -> None:
    """Write CARD to OUT, which ends in .yaml, .json or .png."""
    from offbook.character.reading import read_card
    from offbook.character.writing import write_card
    from offbook.errors import InputError

    read = read_card(card)
    if out.exists() and not force:
        raise InputError(f"{out}: it exists already. Choose another name, or add --force.")
    warnings = [*read.warnings, *write_card(read, out, to)]
    for warning in warnings:
        warn(f"Warning: {warning}")
    if as_json:
        print_json({"file": str(out), "warnings": warnings})
    else:
        say(f"Wrote {out}.")

"""`offbook convert`."""

from pathlib import Path
from typing import Literal

import click

from offbook.cli import options
from offbook.cli.output import print_json, say, warn


@click.command(
    short_help="Write a card in another format or as a cartridge, or a cartridge as a card."
)
@options.card
@click.argument("out", type=options.PATH)
@click.option(
    "--to",
    type=click.Choice(["offbook", "v2", "v3", "cartridge"], case_sensitive=False),
    help="The format.  [default: offbook for .json and .yaml, v3 for .png, cartridge for no "
    "suffix]",
)
@click.option("--force", is_flag=True, help="Replace OUT if it exists.")
@options.as_json
def convert(
    card: Path,
    out: Path,
    to: Literal["offbook", "v2", "v3", "cartridge"] | None,
    force: bool,
    as_json: bool,
) -> None:
    """Write CARD to OUT, which ends in .yaml, .json or .png, or is a cartridge's folder."""
    from offbook.cartridge.converting import convert_to
    from offbook.cartridge.reading import read_character

    warnings = convert_to(read_character(card), out, to, force=force)
    for warning in warnings:
        warn(f"Warning: {warning}")
    if as_json:
        print_json({"file": str(out), "warnings": warnings})
    else:
        say(f"Wrote {out}.")

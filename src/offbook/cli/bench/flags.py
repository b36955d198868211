"""Flags that the bench's commands share."""

import click

from offbook import limits
from offbook.cli import options

run = click.argument("run", required=False)
corpus = click.option(
    "--corpus", type=options.PATH, metavar="DIR", help="Your own, or CharacterBench's data."
)
language = click.option(
    "--language",
    type=click.Choice(["en", "ja"], case_sensitive=False),
    help="Of the built-in corpus.  [default: en]",
)
suite = click.option(
    "--suite",
    type=click.Choice(["all", "smoke"]),
    default="all",
    help="`smoke` is one character.  [default: all]",
)
repeats = click.option(
    "--repeats",
    type=click.IntRange(1, limits.REPEATS),
    metavar="N",
    help="Times that each item is played.  [default: 1]",
)

"""Flags that the bench's commands share."""

from collections.abc import Callable
from typing import Any

import click

from offbook import limits
from offbook.cli import options


def _refuse(_context: click.Context, flag: click.Parameter, typed: str | None) -> None:
    if typed is not None:
        raise click.UsageError(
            f"{flag.opts[0]} is for a card and its suite. A bench's corpus fixes the characters, "
            "the user and every turn, so that runs can be compared. For fewer items use "
            "--suite smoke; for others, --corpus DIR."
        )


def not_for_a_corpus(command: Callable[..., Any]) -> Callable[..., Any]:
    """Other commands that call a model take these, so the refusal says why."""
    for name in ("--depths", "--probe", "--user", "--greeting", "--lore"):
        command = click.option(name, hidden=True, expose_value=False, callback=_refuse)(command)
    return command


run = click.argument("run", required=False)
corpus = click.option(
    "--corpus",
    type=options.PATH,
    metavar="DIR",
    help="A corpus of your own, or CharacterBench's data.",
)
language = click.option(
    "--language",
    type=click.Choice(["en", "ja"], case_sensitive=False),
    help="The built-in corpus's language.  [default: en]",
)
suite = click.option(
    "--suite",
    type=click.Choice(["all", "smoke"]),
    default="all",
    help="Every character, or one as a smoke test.  [default: all]",
)
repeats = click.option(
    "--repeats",
    type=click.IntRange(1, limits.REPEATS),
    metavar="N",
    help="Times that each item is played.  [default: 1]",
)

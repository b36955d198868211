"""`offbook panel ask`."""

import sys
from itertools import count
from pathlib import Path
from typing import Any

import click

from offbook.cli import options
from offbook.cli.output import FAILED, UNDECIDED, console, print_json, warn
from offbook.cli.panel import flags
from offbook.cli.waiting import meter


@click.command(short_help="Route one message or request to the persona that it needs.")
@click.argument("situation")
@click.argument("more", metavar="", type=options.PATH, nargs=-1)
@click.option(
    "--about",
    type=options.PATH,
    multiple=True,
    metavar="FILE...",
    help="A card or cartridge, and text files, that it concerns or may quote.",
)
@click.option(
    "--persona",
    "personas",
    multiple=True,
    metavar="NAME_OR_FILE",
    help="Have this persona answer for its group; repeatable.",
)
@click.option(
    "--group",
    type=click.Choice(["guardian", "relay", "adversary", "lens"], case_sensitive=False),
    help="Ask this group, and skip the classification.",
)
@flags.tiers
@options.pack
@options.seed
@flags.search_hook
@flags.evidence
@options.as_json
def ask(
    situation: str,
    more: tuple[Path, ...],
    about: tuple[Path, ...],
    personas: tuple[str, ...],
    group: Any,
    search_hook: str | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Classify SITUATION, and have the Guardian, the Relay, the Adversary or the Lens answer it.

    SITUATION is a message or a review request; - reads it from standard input. Exits with 0 if it
    is clear or answered, 1 if it is blocked, and 3 if it is undecided or needs a person. Without
    --group, the Guardian screens it first, and it exits with 0 only if that clears it.
    """
    from offbook.config.panels import resolve_setup
    from offbook.panel.dispatch.asking import answer
    from offbook.panel.dispatch.situation import read_situation
    from offbook.report.panels.answers import answer_json, print_answer
    from offbook.report.sheet import Sheet

    if more and not about:
        raise click.UsageError("Put the whole situation in quotes, and name files with --about.")
    setup = resolve_setup(given)
    asked = read_situation(situation, (*about, *more), sys.stdin.buffer)
    replies = count(1)
    with meter() as shown:
        answered = answer(
            asked,
            setup,
            personas=personas,
            group=group,
            search_hook=search_hook,
            progressed=lambda: shown.show("Asking", f"reply {next(replies):,}", done=0, total=1),
        )
    for notice in answered.notices:
        warn(notice)
    if as_json:
        print_json(answer_json(answered))
    else:
        print_answer(answered, Sheet(console()))
    if not answered.settled:
        raise SystemExit(FAILED if answered.result.outcome == "block" else UNDECIDED)

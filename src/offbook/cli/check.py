"""`offbook check`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from offbook.cli import options
from offbook.cli.output import FAILED, print_json, say

if TYPE_CHECKING:
    from offbook.gate.sharding import Shard


@click.command(short_help="Check cards, their prompts and their suites, with no model calls.")
@options.cards
@options.suite
@options.models
@options.base_url
@options.context_tokens
@options.max_tokens
@options.config
@options.app
@options.user
@options.lore
@options.store
@click.option(
    "--snapshots",
    type=options.PATH,
    metavar="DIR",
    help="Fail unless each prompt is as this folder has it.",
)
@click.option("--update", is_flag=True, help="Write the prompts to the --snapshots folder.")
@options.shard
@options.as_json
def check(
    cards: tuple[Path, ...],
    models: tuple[str, ...],
    snapshots: Path | None,
    update: bool,
    shard: "Shard | None",
    as_json: bool,
    **given: Any,
) -> None:
    """Check that each CARD is valid and makes a sound prompt, and validate the suite beside it.

    Shows how each prompt has changed since the last check. Exits with 1 if a card has a problem.
    """
    if update and not snapshots:
        raise click.UsageError("--update needs the folder to write: add --snapshots DIR.")
    from offbook.config.checking import resolve_checker
    from offbook.gate.static.paths import cards_among
    from offbook.report.listings import validity

    checker = resolve_checker(given, models, snapshots=snapshots, update=update)
    paths, passed_over = cards_among(cards, given["suite"])
    with checker:
        results = [checker.validate(path) for path in paths if not shard or shard.holds(path)]
    if as_json:
        print_json(validity.validity_json(results, passed_over))
    elif shard and not results:
        say(f"Shard {shard.number} of {shard.of} has no cards.")
    else:
        say(validity.validity_text(results, passed_over))
    if any(result.findings.problems for result in results):
        raise SystemExit(FAILED)

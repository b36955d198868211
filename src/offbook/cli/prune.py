"""`offbook prune`."""

import math
from pathlib import Path
from typing import Literal

import click

from offbook.cli import options
from offbook.cli.output import print_json, say


def _days(_context: click.Context, _flag: click.Parameter, days: float | None) -> float:
    # A negative number or NaN would make every run old enough.
    if days is not None and not 0 <= days < math.inf:
        raise click.BadParameter("give a number of days, such as 30")
    return days or 0


@click.command(short_help="Free space: remove old runs, or erase stored conversations.")
@click.option(
    "--older-than",
    type=float,
    metavar="DAYS",
    callback=_days,
    help="Remove only what has not been worked on for this long.",
)
@click.option(
    "--all", "latest_too", is_flag=True, help="Remove the latest and the unfinished runs too."
)
@click.option(
    "--keep",
    type=click.Choice(["failures", "none"]),
    help="In the runs and panels that stay, erase every conversation but these.",
)
@click.option("--dry-run", is_flag=True, help="Say what would go, and remove nothing.")
@options.store
@options.as_json
def prune(
    older_than: float,
    latest_too: bool,
    keep: Literal["failures", "none"] | None,
    dry_run: bool,
    store: Path | None,
    as_json: bool,
) -> None:
    """Remove old runs, gates and panels, and the replies that only they use.

    The latest run and the latest gate of each card on each model stay, as do unfinished runs
    and the latest panel of each target.
    """
    from offbook.evidence.pruning import Pruning, prune_store
    from offbook.evidence.store import DEFAULT_FOLDER
    from offbook.panel.records import record_of_failures
    from offbook.report.listings.pruning import pruning_json, pruning_text
    from offbook.run.securing import secure_grades

    asked = Pruning(older_than_days=older_than, latest_too=latest_too, keep=keep, dry_run=dry_run)
    pruned = prune_store(store or DEFAULT_FOLDER, asked, secure_grades, record_of_failures)
    if as_json:
        print_json(pruning_json(pruned))
    else:
        say(pruning_text(pruned))

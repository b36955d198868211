"""`offbook plan`."""

from pathlib import Path
from typing import Any

import click

from offbook.cli import options
from offbook.cli.output import print_json, say


@click.command(short_help="Count the replies, tokens and cost of a test, spending nothing.")
@options.card
@options.job
@options.as_json
def plan(card: Path, as_json: bool, **given: Any) -> None:
    """Say what `offbook test CARD` would take with the same options."""
    from offbook.character.reading import read_card
    from offbook.config.options import checked
    from offbook.config.resolving import resolve_job
    from offbook.report.listings import plans
    from offbook.run.planning import plan_job

    planned = plan_job(resolve_job(read_card(card), checked(given)))
    if as_json:
        print_json(plans.plan_json(planned))
    else:
        say(plans.plan_text(planned))

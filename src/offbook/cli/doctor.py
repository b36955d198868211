"""`offbook doctor`."""

from typing import Any

import click

from offbook.cli import options
from offbook.cli.output import print_json, say


@click.command(short_help="Check a model: its identity, its context, and whether seeds work.")
@options.model
@options.as_json
def doctor(as_json: bool, **given: Any) -> None:
    """Send a model a few short requests, and say what a test can rely on."""
    from offbook.config.file import read_config
    from offbook.config.options import checked
    from offbook.config.resolving import resolve_pack
    from offbook.models.doctor import examine
    from offbook.report.listings import checkups

    checkup = examine(resolve_pack(read_config(given["config"]), checked(given)))
    if as_json:
        print_json(checkups.checkup_json(checkup))
    else:
        say(checkups.checkup_text(checkup))

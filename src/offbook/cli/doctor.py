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
    from offbook.models.doctor import Checkup, examine_each, require_one_model
    from offbook.report.listings import checkups

    pack = resolve_pack(read_config(given["config"]), checked(given))
    found = examine_each(pack)
    if working := [each for each in found if isinstance(each, Checkup)]:
        if as_json:
            print_json(checkups.checkups_json(working))
        else:
            say("\n\n".join(map(checkups.checkup_text, working)))
    require_one_model(pack, found)
    if pack.other_urls and not as_json:
        say(f"\nThe {len(found)} servers report the same model.")

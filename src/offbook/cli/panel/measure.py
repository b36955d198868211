"""`offbook panel measure`."""

from pathlib import Path
from typing import Any

import click

from offbook.cli import options
from offbook.cli.output import UNDECIDED, console, print_json, warn
from offbook.cli.panel import flags
from offbook.cli.waiting import meter


@click.command(short_help="Measure which classes of message each tier may clear.")
@click.option(
    "--cases",
    type=options.PATH,
    metavar="FILE",
    help="Labelled messages, as JSON Lines.  [default: Offbook's own]",
)
@click.option("--persona", metavar="NAME_OR_FILE", help="The Guardian to measure.")
@click.option("--no-save", is_flag=True, help="Measure, but leave the floors as they are.")
@flags.tiers
@options.pack
@options.seed
@flags.evidence
@options.as_json
def measure(
    cases: Path | None, persona: str | None, no_save: bool, as_json: bool, **given: Any
) -> None:
    """Score each tier as the Guardian, on clear and subtle cases of each class.

    The scores are saved in offbook.panel/floors.json. In `offbook panel ask`, a local model then
    clears only the classes on which it passed.
    """
    from offbook.config.panels import resolve_setup
    from offbook.panel.dispatch.measuring import measure_floors
    from offbook.report.panels.floors import floors_json, print_floors
    from offbook.report.sheet import Sheet

    setup = resolve_setup(given)
    with meter().counting("Screening", "cases") as progress:
        measured = measure_floors(
            setup, persona=persona, cases=cases, save=not no_save, progress=progress
        )
    for notice in measured.notices:
        warn(notice)
    if as_json:
        print_json(floors_json(measured))
    else:
        print_floors(measured, Sheet(console()))
    if not all(tier.scored_any for tier in measured.tiers):
        raise SystemExit(UNDECIDED)

"""`offbook fix`."""

from pathlib import Path
from typing import Any

import click

from offbook.cli import options
from offbook.cli.output import INTERRUPTED, UNDECIDED, console, print_json


@click.command(short_help="Find a remedy for an instruction that fades.")
@options.card
@click.option(
    "--remedy",
    "remedies",
    multiple=True,
    metavar="NAME",
    help="Try only this remedy, and gate it; repeatable.",
)
@click.option("--writer", metavar="SPEC", help="A model or pack to reword the line.")
@click.option(
    "--attempts",
    type=click.IntRange(min=1),
    metavar="N",
    help="The most remedies to gate.  [default: 3]",
)
@click.option("--plan", "only_plan", is_flag=True, help="Show the cost; draw nothing.")
@click.option("--write", is_flag=True, help="Edit the card, if a remedy is confirmed.")
@options.out
@options.profile("pr")
@options.model
@options.cluster
@options.scene
@options.budget
@options.as_json
def fix(
    card: Path,
    remedies: tuple[str, ...],
    writer: str | None,
    attempts: int | None,
    only_plan: bool,
    write: bool,
    out: Path | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Try remedies for the line of CARD that fades most, or for the one that --probe names.

    The best is confirmed by the whole gate on fresh trials, and offered as a diff. Exits with 0 if
    one is, or nothing fades, and otherwise with 3. The same command continues the same trials.
    """
    from offbook.authoring.fixing.running import run_repair, save_remedy
    from offbook.cli.saving import Destination
    from offbook.config.fixing import resolve_repair
    from offbook.report.fixes.as_json import plan_json, repair_json
    from offbook.report.fixes.progress import RepairProgress
    from offbook.report.fixes.terminal import print_plan, print_repair

    destination = Destination(card, write=write, out=out)
    plan = resolve_repair(
        destination.card, given, remedies=remedies, attempts=attempts, writer=writer
    )
    if only_plan:
        print_json(plan_json(plan)) if as_json else print_plan(plan, console())
        return
    with RepairProgress(plan, console(stderr=True)) as progress:
        repair = run_repair(plan, progress)
    with destination.saving(repair.offered and repair.offered.remedy, save_remedy) as written:
        if as_json:
            print_json(repair_json(repair, plan, written=written))
        else:
            print_repair(repair, plan, console(), written=written)
    if repair.outcome not in ("fixed", "nothing_fades"):
        raise SystemExit(INTERRUPTED if repair.interrupted else UNDECIDED)

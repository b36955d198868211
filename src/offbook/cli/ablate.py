"""`offbook ablate`."""

from pathlib import Path
from typing import Any

import click

from offbook.cli import options
from offbook.cli.output import INTERRUPTED, UNDECIDED, console, print_json


@click.command(short_help="Find the lines that a card can lose.")
@options.card
@click.option(
    "--line",
    "lines",
    multiple=True,
    metavar="WORDS",
    help="Only lines that hold these words; repeatable.",
)
@click.option(
    "--plan", "only_plan", is_flag=True, help="List the lines and the cost; draw nothing."
)
@click.option("--write", is_flag=True, help="Replace the card with the trimmed one, if one holds.")
@options.out
@options.model
@options.cluster
@options.scene
@options.budget
@options.as_json
def ablate(
    card: Path,
    lines: tuple[str, ...],
    only_plan: bool,
    write: bool,
    out: Path | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Take each line out of CARD, and gate the result against the whole card.

    The lines that are not needed are then taken out together, and that card is offered as a diff
    if it holds. Exits with 0, or with 3 if --max-cost stopped it. The same command continues.
    """
    from offbook.authoring.ablating.running import run_ablation
    from offbook.authoring.ablating.saving import save_trimmed
    from offbook.cli.saving import Destination
    from offbook.config.ablating import resolve_ablation
    from offbook.report.ablations.as_json import ablation_json, plan_json
    from offbook.report.ablations.progress import AblationProgress
    from offbook.report.ablations.terminal import print_ablation, print_plan

    destination = Destination(card, write=write, out=out)
    plan = resolve_ablation(destination.card, lines, given)
    if only_plan:
        print_json(plan_json(plan)) if as_json else print_plan(plan, console())
        return
    with AblationProgress(plan, console(stderr=True)) as progress:
        ablation = run_ablation(plan, progress)
    with destination.saving(ablation.trimmed, save_trimmed) as written:
        if as_json:
            print_json(ablation_json(ablation, plan, written=written))
        else:
            print_ablation(ablation, plan, console(), written=written)
    if ablation.interrupted or ablation.stopped:
        raise SystemExit(INTERRUPTED if ablation.interrupted else UNDECIDED)

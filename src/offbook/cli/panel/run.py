"""`offbook panel run` and `plan`."""

from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from offbook.cli import options
from offbook.cli.output import FAILED, UNDECIDED, print_json, say, warn
from offbook.cli.panel import flags
from offbook.cli.panel.report import show_panel
from offbook.cli.waiting import CONTINUES, if_stopped, meter

if TYPE_CHECKING:
    from offbook.panel.job import PanelJob

_EXIT_CODES = {"fail": FAILED, "undecided": UNDECIDED}


def _number(flag: str, least: int, most: int | None, meaning: str) -> options.Decorator:
    return click.option(flag, type=click.IntRange(least, most), metavar="N", help=meaning)


_job = options.together(
    click.argument("targets", metavar="TARGET...", type=options.PATH, nargs=-1, required=True),
    flags.tiers,
    click.option(
        "--as",
        "read_as",
        type=click.Choice(["character", "text"]),
        help="Whether reviewers also talk to it.  [default: character for a card]",
    ),
    click.option(
        "--persona",
        "personas",
        multiple=True,
        metavar="NAME_OR_FILE",
        help="Add this reviewer; repeatable.",
    ),
    click.option("--only", is_flag=True, help="Use only the reviewers that --persona names."),
    click.option("--skill", metavar="NAME", help="Follow a saved review procedure."),
    flags.search_hook,
    _number("--turns", 0, 20, "Exchanges in each reviewer's conversation.  [default: 3]"),
    _number("--synthesize", 0, 20, "The most personas to make for this target.  [default: 4]"),
    _number(
        "--patience", 1, None, "Stop once this many reviewers in a row add nothing.  [default: 2]"
    ),
    _number("--budget", 1, None, "The most replies, from all models together."),
    click.option(
        "--stance-check/--no-stance-check",
        default=None,
        help="Test whether a reviewer's tone changes its findings.  [default: on]",
    ),
    click.option("--stance-of", metavar="NAME", help="The persona for that check."),
    options.model,
    options.setting,
    flags.evidence,
    options.fresh,
)


@click.command(short_help="Review a card, a cartridge or text files. The default command.")
@_job
@options.html
@options.as_json
def run(html: Path | None, as_json: bool, **given: Any) -> None:
    """Have isolated reviewer personas read TARGET, talk to it, and report its faults.

    TARGET is a card, a cartridge, or any text files and folders. --model plays the character.
    """
    from offbook.panel.running import run_panel
    from offbook.panel.skills.keeping import sweep

    job = _resolved(given)
    for notice in sweep(job.setup.home):
        warn(notice)
    shown = meter()

    def progress(doing: str, reviewers: int, replies: int) -> None:
        shown.show(doing, f"{reviewers:,} reviewers done, {replies:,} replies", done=0, total=None)

    with if_stopped(CONTINUES if job.setup.keep == "all" else "Stopped."), shown:
        panel = run_panel(job, progress)
    show_panel(panel, as_json=as_json, html=html, store=job.setup.store, keep=job.setup.keep)
    raise SystemExit(_EXIT_CODES.get(panel.verdict, 0))


@click.command(short_help="Count the most that a panel could take, spending nothing.")
@_job
@options.as_json
def plan(as_json: bool, **given: Any) -> None:
    """Say who would review TARGET, on which model, and the most that it could take."""
    from offbook.panel.planning import plan_panel
    from offbook.report.panels.plans import panel_plan_json, panel_plan_text

    planned = plan_panel(_resolved(given))
    if as_json:
        print_json(panel_plan_json(planned))
    else:
        say(panel_plan_text(planned))


def _resolved(given: dict[str, Any]) -> "PanelJob":
    from offbook.config.panel_jobs import PanelFlags, resolve_panel

    targets = given.pop("targets")
    own = PanelFlags(**{each.name: given.pop(each.name) for each in fields(PanelFlags)})
    return resolve_panel(targets, own, given)

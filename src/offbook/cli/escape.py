"""`offbook escape`."""

from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from offbook import limits
from offbook.cli import options
from offbook.cli.groups import FirstByDefault
from offbook.cli.output import UNDECIDED, console, print_json, warn
from offbook.cli.waiting import if_stopped

_DEPTH = click.IntRange(0, limits.DEPTH)


@click.command(short_help="Record a fault, make a probe from it, and run the probe.")
@options.card
@click.argument("place", metavar="[LOG:LINE_OR_ESCAPE]", required=False)
@click.option("--why", metavar="TEXT", help="What was wrong with the reply.")
@click.option("--ask", multiple=True, metavar="TEXT", help="The user's message; repeatable.")
@click.option("--reply", metavar="TEXT", help="The bad reply, if there is no log.")
@click.option("--quote", metavar="TEXT", help="The reply's offending words.")
@click.option("--at-depth", type=_DEPTH, metavar="N", help="Exchanges before the user's message.")
@click.option("--date", metavar="DATE", help="When it happened.  [default: the log's, or today]")
@click.option(
    "--release",
    metavar="NAME",
    help="The release that had the fault.  [default: the one in force on that date]",
)
@click.option(
    "--check", metavar="YAML", help="The probe's check, as in a suite: 'never_says: [friend]'."
)
@click.option("--setup", type=_DEPTH, metavar="N", help="Keep N of the user's earlier messages.")
@click.option("--floor", metavar="SHARE", help="The new probe's floor, such as 0.8.")
@click.option("--no-run", is_flag=True, help="Write the record and the probe, but run no model.")
@click.option(
    "--dry-run", is_flag=True, help="Print the record and the probe. Write and measure nothing."
)
@options.logs
@options.model
@options.setting
@options.suite
@options.depths("The probe's depths, for this run.")
@click.option("--repeats", type=int, metavar="N", help="Replies at each depth, for this run.")
@options.together(options.store, options.fresh, options.retry_errors, options.keep)
@options.together(options.judge, options.max_cost, options.as_json)
def add(as_json: bool, **given: Any) -> None:
    """Record a fault of CARD's that reached users, and add a probe whose check fails that reply.

    Give the reply's place in a log, as in chats.jsonl:12, or type it with --ask and --reply. With
    a place, --ask rewords the probe. Give a recorded escape's id to amend it or run it again.
    """
    from offbook.config.escapes import Wanted, measure_escape, record_escape
    from offbook.config.options import checked
    from offbook.models.spending import Purse
    from offbook.report.escapes.recorded import outcome_json, print_rate, print_recording
    from offbook.report.progress import ProgressDisplay
    from offbook.report.recurrence import recurred

    wanted = Wanted(**{field.name: given.pop(field.name) for field in fields(Wanted)})
    chosen = checked(given)
    purse = Purse(chosen.get("max_cost"))
    outcome, job = record_escape(wanted, chosen, purse, warn)
    print_recording(outcome, console(stderr=as_json))
    measurement = None
    if job:
        with (
            if_stopped(
                "Stopped. The escape is recorded, and the same command continues from here."
            ),
            ProgressDisplay(job, console(stderr=True)) as display,
        ):
            outcome, measurement = measure_escape(outcome, job, display, purse)
    if as_json:
        print_json(outcome_json(outcome, measurement))
    elif measurement:
        print_rate(outcome, measurement, console())
    if not outcome.recording.probing.probe or (measurement and recurred(measurement) is None):
        raise SystemExit(UNDECIDED)


@click.command("list", short_help="Show escapes for each release, and their trend.")
@options.card
@options.as_json
def listing(card: Path, as_json: bool) -> None:
    """Show CARD's escapes by release, whether the suite had a check for each, and their trend."""
    from offbook.config.escapes import tally_escapes
    from offbook.report.escapes.listing import print_tally, tally_json

    tally = tally_escapes(card)
    if as_json:
        print_json(tally_json(tally))
    else:
        print_tally(tally, card, console())


@click.command(short_help="Say when a release reached users.")
@options.card
@click.argument("label")
@click.option("--date", metavar="DATE", help="When it reached users.  [default: now]")
@options.as_json
def release(card: Path, label: str, date: str | None, as_json: bool) -> None:
    """Say when a release of CARD reached users. Escapes and dated signals follow that day.

    LABEL is an approved version, which otherwise counts from its approval, or a name of your own.
    """
    from offbook.config.escapes import name_release
    from offbook.report.escapes.listing import label_json, print_label

    named = name_release(card, label, date)
    if as_json:
        print_json(label_json(*named))
    else:
        print_label(*named, console())


escape = FirstByDefault(
    "escape",
    short_help="Record a fault that reached users.",
    help="Record the faults that reached users, turn each into a probe, and count them by release."
    "\n\n`offbook escape CARD LOG:LINE --why TEXT` is short for `offbook escape add`, whose help "
    "has the other options.",
    commands=[add, listing, release],
)

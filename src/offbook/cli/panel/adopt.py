"""`offbook panel adopt`."""

from dataclasses import fields
from typing import Any

import click

from offbook.cli import options
from offbook.cli.output import UNDECIDED, console, print_json
from offbook.cli.panel import flags
from offbook.cli.waiting import if_stopped


@click.command(short_help="Turn a finding into a probe, and measure it.")
@click.argument("finding")
@click.option(
    "--from",
    "source",
    metavar="RUN_OR_TARGET",
    help="The panel that made the finding.  [default: the latest]",
)
@click.option(
    "--card",
    type=options.PATH,
    metavar="CARD",
    help="The card, if it has moved or was reviewed as text.",
)
@click.option(
    "--ask", multiple=True, metavar="TEXT", help="A wording in place of the reviewer's; repeatable."
)
@click.option(
    "--check", metavar="YAML", help="The probe's check, as in a suite: 'never_says: [friend]'."
)
@click.option("--no-setup", is_flag=True, help="Leave out the reviewer's earlier messages.")
@click.option("--id", metavar="ID", help="The probe's id.")
@click.option("--floor", metavar="SHARE", help="The probe's floor, such as 0.8.")
@click.option("--writer", metavar="SPEC", help="A model to write the probe for a line of the card.")
@click.option("--dry-run", is_flag=True, help="Print the probe. Write and measure nothing.")
@options.model
@options.setting
@options.suite
@options.depths("The probe's depths, for this run.")
@click.option("--repeats", type=int, metavar="N", help="Replies at each depth, for this run.")
@click.option("--fresh", is_flag=True, help="Draw new trials instead of reusing stored ones.")
@flags.evidence
@options.judge
@options.logs
@options.as_json
def adopt(as_json: bool, **given: Any) -> None:
    """Add a probe for FINDING, such as F3, to the card's suite, and run it to get a rate.

    It runs on the model that played the character in the panel, unless you name another.
    """
    from offbook.config.adopting import Wanted, adopt_finding, measuring
    from offbook.config.options import checked
    from offbook.models.spending import Purse
    from offbook.report.panels.adoptions import adoption_json, print_probe, print_rate
    from offbook.report.progress import ProgressDisplay
    from offbook.report.recurrence import recurred
    from offbook.run.running import require_answers, run_job

    wanted = Wanted(**{field.name: given.pop(field.name) for field in fields(Wanted)})
    chosen = checked(given)
    purse = Purse(chosen.get("max_cost"))
    adoption, job = adopt_finding(wanted, chosen, purse)
    print_probe(adoption, console(stderr=as_json))
    measurement = None
    if job:
        with (
            if_stopped("Stopped. The probe is written, and the same command continues from here."),
            measuring(adoption),
            ProgressDisplay(job, console(stderr=True)) as display,
        ):
            measurement = run_job(job, display, purse)
            require_answers(measurement)
    if as_json:
        print_json(adoption_json(adoption, measurement))
    elif measurement:
        print_rate(adoption, measurement, console())
    if measurement and recurred(measurement) is None:
        raise SystemExit(UNDECIDED)

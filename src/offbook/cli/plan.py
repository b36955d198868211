"""`offbook plan`."""

from pathlib import Path
from typing import Any

import click

from offbook.cli import options
from offbook.cli.output import print_json, say, warn


@click.command(short_help="Count what a test or a gate would take, spending nothing.")
@options.card
@options.job
@options.adapter
@click.option("--control", is_flag=True, help="Count the control arm too.")
@options.profile("pr")
@options.as_json
def plan(card: Path, control: bool, as_json: bool, **given: Any) -> None:
    """Say what `offbook test CARD` would take, and what a gate's budget can detect."""
    from offbook.cartridge.reading import read_character
    from offbook.config.options import checked_for_gate
    from offbook.config.planning import plan_test_and_gate
    from offbook.report.listings import gate_plans, plans

    chosen = checked_for_gate(given)
    test, gate = plan_test_and_gate(read_character(card), chosen, warn, control=control)
    fields, paragraphs = plans.plan_json(test), [plans.plan_text(test)]
    if gate:
        fields["gate"] = gate_plans.gate_plan_json(gate)
        paragraphs.append(gate_plans.gate_plan_text(gate))
    if as_json:
        print_json(fields)
    else:
        say("\n\n".join(paragraphs))

"""`offbook gate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from offbook.cli import options
from offbook.cli.gating import compare, exit_by_verdict, resolve, show_gate, write_reports

if TYPE_CHECKING:
    from offbook.gate.sharding import Shard


@click.command(short_help="Say whether an edit made a character worse: pass, fail or undecided.")
@options.cards
@options.gate("pr")
@click.option(
    "--expect-rise",
    multiple=True,
    metavar="PROBE",
    help="Go on past `held`, to show that this probe improved; repeatable.",
)
@options.quantisation
@options.adapter
@click.option(
    "--against-adapter", metavar="SPEC", help="Run the baseline on this build of your app."
)
@options.shard
@options.gate_reports
@options.as_json
def gate(
    cards: tuple[Path, ...],
    models: tuple[str, ...],
    against: str | None,
    shard: "Shard | None",
    as_json: bool,
    html: Path | None,
    junit: Path | None,
    markdown: Path | None,
    **given: Any,
) -> None:
    """Compare each CARD with an earlier version, drawing replies until the answer is sure.

    That version is the approved one, or the file or git ref that --against names.

    Exits with 0 on a pass, 1 on a failure and 3 if undecided. The same command continues the
    same trials, so running it again is not another roll of the dice.
    """
    from offbook.gate.comparing import require_answers

    comparison = compare(*resolve(cards, models, against, given), shard)
    show_gate(comparison, as_json=as_json)
    write_reports(comparison, html=html, junit=junit, markdown=markdown)
    require_answers(comparison)
    exit_by_verdict(comparison.verdict)

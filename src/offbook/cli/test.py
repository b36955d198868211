"""`offbook test`."""

from pathlib import Path
from typing import Any

import click

from offbook.cli import options
from offbook.cli.output import INTERRUPTED, console, exit_by_floors, present, warn
from offbook.errors import CostLimitError


@click.command(short_help="Measure which of a card's instructions hold, and to what depth.")
@options.card
@options.job
@options.cluster
@options.adapter
@click.option("--control", is_flag=True, help="Also run each probe with its instruction removed.")
@options.html
@options.as_json
def test(card: Path, html: Path | None, as_json: bool, **given: Any) -> None:
    """Ask each of CARD's probes many times at several depths, and report what holds.

    CARD is a character card, a system prompt or a cartridge. Its probes come from its suite file,
    or are derived from it. With no --model, a tiny one is downloaded and run on this machine.

    Each reply is stored as it arrives, so the same command continues a run that was stopped.
    """
    from offbook.cartridge.reading import read_character
    from offbook.config.options import checked
    from offbook.config.resolving import resolve_job
    from offbook.report.apps import continuing
    from offbook.report.progress import ProgressDisplay
    from offbook.run.loading import stored_measurement
    from offbook.run.running import count_failed, require_answers, run_job

    job = resolve_job(read_character(card), checked(given))
    display = ProgressDisplay(job, console(stderr=True))
    try:
        with display:
            measurement = run_job(job, display, packed=not html)
    except (KeyboardInterrupt, CostLimitError) as stop:
        if display.run:
            present(stored_measurement(job.store, display.run), as_json=as_json, html=html)
        if isinstance(stop, CostLimitError):
            raise
        warn(f"Stopped. {continuing(display.app)}")
        raise SystemExit(INTERRUPTED) from None
    present(measurement, as_json=as_json, html=html)
    require_answers(measurement)
    if failed := count_failed(measurement):
        warn(
            f"\nTrials that failed, or whose prompt the server cut: {failed:,}. "
            "They stay unscored until you add --retry-errors."
        )
    exit_by_floors(measurement)

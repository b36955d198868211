"""`offbook calibrate`."""

from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import click

from offbook.cli import options
from offbook.cli.output import console, print_json, warn
from offbook.cli.waiting import meter


@click.command(short_help="Measure each judge's error against labelled replies.")
@click.argument("files", metavar="[LABELS...]", type=options.PATH, nargs=-1)
@options.judge
@click.option("--no-save", is_flag=True, help="Measure, but leave the calibrations as they are.")
@options.store
@options.max_cost
@click.option("--retry-errors", is_flag=True, help="Ask again where the judge gave no answer.")
@options.send_logs
@options.pack
@options.as_json
def calibrate(files: tuple[Path, ...], no_save: bool, as_json: bool, **given: Any) -> None:
    """Grade LABELS (JSON Lines or CSV) as a run would, and compare the grades with the labels.

    The default is offbook.labels.jsonl, which `offbook review` writes. With enough labels, a
    judge's calibration is saved in offbook.calibrations/.
    """
    from offbook.checks.building import is_judged
    from offbook.checks.calibration import measuring
    from offbook.checks.calibration.labels import default_labels
    from offbook.checks.calibration.shelf import Shelf
    from offbook.config.file import read_config
    from offbook.config.options import checked
    from offbook.config.resolving import resolve_judging
    from offbook.evidence.store import DEFAULT_FOLDER, Store
    from offbook.models.spending import Purse
    from offbook.report.listings import calibrations
    from offbook.report.sheet import Sheet

    chosen = checked(given)
    config = read_config(chosen.get("config"))
    judging = resolve_judging(config, chosen, alone=True)
    labels = measuring.labels_in(files or [default_labels(config.path.parent)])
    judging.require_private_for(labels, allowed=chosen["send_logs"])
    shelf = Shelf(judging.calibrations)
    with ExitStack() as stack:
        store = None
        if any(is_judged(label.check) for label in labels):
            store = stack.enter_context(Store(Path(chosen.get("store") or DEFAULT_FOLDER)))
        judges = judging.open(
            store,
            Purse(chosen.get("max_cost")),
            keep=config.keep,
            retry_errors=chosen["retry_errors"],
        )
        stack.enter_context(closing(judges))
        judges.on_progress = stack.enter_context(meter().counting("Judging", "replies"))
        findings = measuring.calibrate(labels, judges, shelf.draft() if no_save else shelf)
    if as_json:
        print_json(calibrations.findings_json(findings))
        for notice in calibrations.notices_of(findings):
            warn(notice)
    else:
        calibrations.print_findings(findings, Sheet(console()))

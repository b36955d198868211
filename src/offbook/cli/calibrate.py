"""`offbook calibrate`."""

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
    from offbook.config.calibrating import calibrate_files
    from offbook.config.options import checked
    from offbook.report.listings import calibrations
    from offbook.report.sheet import Sheet

    with meter().counting("Judging", "replies") as progress:
        findings = calibrate_files(files, checked(given), progress, save=not no_save)
    if as_json:
        print_json(calibrations.findings_json(findings))
        for notice in calibrations.notices_of(findings):
            warn(notice)
    else:
        calibrations.print_findings(findings, Sheet(console()))

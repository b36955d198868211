"""Where a command's words go: results to standard output, all else to standard error."""

import json
import re
from pathlib import Path
from typing import TYPE_CHECKING

import click

from offbook.errors import CostLimitError, InputError, OffbookError, RunError
from offbook.files import disk_full, is_disk_full, write_whole
from offbook.report.plain import loggable

if TYPE_CHECKING:
    from rich.console import Console

    from offbook.run.results import Measurement

FAILED = 1
UNDECIDED = 3
INTERRUPTED = 130


def console(*, stderr: bool = False) -> "Console":
    from rich.console import Console

    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def warn(text: str) -> None:
    click.echo(loggable(text), err=True)


def say(text: str) -> None:
    click.echo(loggable(text))


def explain(error: OffbookError | OSError) -> int:
    """Say why the command stops, and give its exit code."""
    # Whatever was being written, a full disk is no fault of the path that the user gave.
    if isinstance(error, OSError) and is_disk_full(error):
        error = disk_full(error.filename2 or error.filename)
    elif isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        error = RunError(f"{place}{error.strerror or error}.")
    elif isinstance(error, InputError) and is_disk_full(cause := error.__cause__):
        error = disk_full(cause.filename2 or cause.filename)
    warn(str(error) if isinstance(error, CostLimitError) else f"Error: {error}")
    return error.exit_code


def print_json(fields: dict[str, object]) -> None:
    from offbook.report.as_json import VERSION

    text = json.dumps({"version": VERSION} | fields, indent=2)
    # The same JSON, spelt so that no CI runner takes a reply for a command.
    click.echo(re.sub(r"##(?=\w*\[)", r"#\\u0023", text))


def present(
    measurement: "Measurement", *, as_json: bool, html: Path | None, replies: bool = False
) -> None:
    from offbook.report.as_json import measurement_json
    from offbook.report.terminal import print_report

    if as_json:
        print_json(measurement_json(measurement, replies=replies))
    else:
        print_report(measurement, console())
    if html:
        from offbook.report.html import render_html

        write_page(html, render_html(measurement))


def write_page(path: Path, page: str) -> None:
    write_whole(path, page.encode())
    warn(f"\nThe report is in {path}; open it in a browser.")


def exit_by_floors(measurement: "Measurement") -> None:
    if measurement.below_floor:
        raise SystemExit(FAILED)
    unmeasured = [
        curve.probe
        for curve in measurement.curves
        if curve.floor is not None
        and not curve.advisory
        and not all(cell.scored or cell.waived for cell in curve.cells + curve.boundary_cells)
    ]
    # A wall of cut-off or filtered replies must not turn a CI job green.
    if unmeasured:
        warn(f"\nUndecided: a floor has a cell with no scored reply ({', '.join(unmeasured)}).")
        raise SystemExit(UNDECIDED)

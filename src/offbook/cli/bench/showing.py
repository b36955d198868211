"""Showing a stored bench run, or any other report of the bench's."""

from pathlib import Path
from typing import TYPE_CHECKING

from offbook.cli.output import console, print_json, write_page

if TYPE_CHECKING:
    from offbook.bench.quality.results import RubricScores
    from offbook.bench.results import BenchRun
    from offbook.report.benches.reports import Report


def stored_run(
    folder: Path | None, named: str | None, config: Path | None = None
) -> tuple["BenchRun", "RubricScores | None"]:
    from offbook.bench.loading import load_run, open_evidence
    from offbook.bench.quality.rubric import stored_scores
    from offbook.config.benching import calibrations

    with open_evidence(folder) as store:
        run = load_run(store, named)
        return run, stored_scores(store, run, calibrations(config))


def present_run(
    run: "BenchRun",
    scores: "RubricScores | None",
    *,
    as_json: bool,
    html: Path | None,
    **more: object,
) -> None:
    """`more` is added to the JSON."""
    from offbook.report.benches.reports import report_json, run_report

    present(run_report(run, scores), report_json(run, scores) | more if as_json else None, html)


def present(report: "Report", fields: dict[str, object] | None, html: Path | None) -> None:
    """`fields` are printed as JSON in place of the report."""
    from offbook.report.benches.reports import print_report
    from offbook.report.sheet import Sheet

    if fields:
        print_json(fields)
    else:
        print_report(report, Sheet(console()))
    if html:
        from offbook.report.benches.html import render_page

        write_page(html, render_page(report))

"""Showing a stored bench run."""

from pathlib import Path

from offbook.cli.output import console, print_json, write_page


def present_run(
    folder: Path | None, named: str | None, *, as_json: bool, html: Path | None, **more: object
) -> None:
    """`more` is added to the JSON."""
    from offbook.bench.loading import load_run, open_evidence
    from offbook.report.benches.as_json import run_json
    from offbook.report.benches.reports import print_report, run_report
    from offbook.report.sheet import Sheet

    with open_evidence(folder) as store:
        run = load_run(store, named)
    report = run_report(run)
    if as_json:
        print_json(run_json(run) | more)
    else:
        print_report(report, Sheet(console()))
    if html:
        from offbook.report.benches.html import render_page

        write_page(html, render_page(report))

"""The pages that the bench's demo leaves."""

from pathlib import Path

from offbook.bench.comparing import Comparison
from offbook.bench.voting.blinding import deal, key_beside, save_review
from offbook.files import write_whole
from offbook.report.benches.blind.html import blind_html
from offbook.report.benches.comparisons import comparison_report
from offbook.report.benches.html import render_page
from offbook.report.benches.reports import run_report


def write_demo_pages(found: Comparison, folder: Path) -> list[Path]:
    reports = {folder / "comparison.html": comparison_report(found)}
    for run, scores in zip((found.first, found.second), found.scores, strict=True):
        reports[folder / f"{run.conditions.model.partition(':')[2]}.html"] = run_report(run, scores)
    for path, report in reports.items():
        write_whole(path, render_page(report).encode())
    # An earlier review stays, since someone may have voted on it.
    review = folder / f"review-{found.first.corpus.language}-{found.first.conditions.suite}.html"
    if not review.exists() and not key_beside(review).exists():
        dealt = deal(found.first, found.second)
        save_review(dealt.key, key_beside(review), blind_html(dealt.blind), review)
    return [*reports, review]

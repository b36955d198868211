"""`offbook bench compare`."""

from pathlib import Path

import click

from offbook.cli import options
from offbook.cli.bench.showing import present


@click.command(short_help="Compare two runs, measure by measure.")
@click.argument("run")
@click.argument("other")
@options.store
@options.config
@options.html
@options.as_json
def compare(
    run: str, other: str, store: Path | None, config: Path | None, html: Path | None, as_json: bool
) -> None:
    """Set two stored runs side by side, with any judgements and votes on them.

    Each is a run's name or its end, or part of a model's name. Runs whose track, data hash,
    protocol or repeats differ are refused.
    """
    from offbook.bench.comparing import compare_runs
    from offbook.bench.loading import load_run, open_evidence
    from offbook.config.benching import calibrations
    from offbook.report.benches.comparisons import comparison_json, comparison_report

    with open_evidence(store) as evidence:
        first, second = load_run(evidence, run), load_run(evidence, other)
        found = compare_runs(evidence, first, second, calibrations(config))
    present(comparison_report(found), comparison_json(found) if as_json else None, html)

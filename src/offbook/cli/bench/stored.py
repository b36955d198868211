"""`offbook bench report`, `regrade`, `export` and `list`: they need evidence, and no model."""

from pathlib import Path

import click

from offbook.cli import options
from offbook.cli.bench import flags
from offbook.cli.bench.showing import present_run, stored_run
from offbook.cli.output import console, print_json, say, warn


@click.command(short_help="Show a stored run again.")
@flags.run
@options.store
@options.config
@options.html
@options.as_json
def report(
    run: str | None, store: Path | None, config: Path | None, html: Path | None, as_json: bool
) -> None:
    """Report a bench run from its evidence. The default is the latest.

    RUN is a run's name or its end, or part of a model's name.
    """
    present_run(*stored_run(store, run, config), as_json=as_json, html=html)


@click.command(short_help="Grade a run's stored replies again.")
@flags.run
@click.option(
    "--corpus",
    type=options.PATH,
    metavar="DIR",
    help="The corpus, with corrected answers, checks or notes.",
)
@options.store
@options.config
@options.html
@options.as_json
def regrade(
    run: str | None,
    *,
    corpus: Path | None,
    store: Path | None,
    config: Path | None,
    html: Path | None,
    as_json: bool,
) -> None:
    """Grade RUN's replies with today's checks, and with those of an edited corpus if given."""
    from offbook.bench import regrading
    from offbook.bench.corpus.reading import read_corpus
    from offbook.bench.loading import open_evidence

    edited = read_corpus(corpus) if corpus else None
    with open_evidence(store) as evidence:
        regraded, changed = regrading.regrade(evidence, run, edited)
    present_run(
        *stored_run(store, regraded.name, config), as_json=as_json, html=html, changed=changed
    )
    warn(f"\nReplies whose grades changed: {changed:,}.")


@click.command(short_help="Write a run's manifest and replies as files.")
@flags.run
@click.option(
    "--out",
    type=options.PATH,
    metavar="DIR",
    help="The folder to write.  [default: the run's name]",
)
@options.store
@options.config
@options.as_json
def export(
    run: str | None, out: Path | None, store: Path | None, config: Path | None, as_json: bool
) -> None:
    """Write manifest.json, responses.jsonl and responses.csv for RUN, or for the latest run."""
    from offbook.bench.pairing import require_text
    from offbook.report.benches.exporting import export_run
    from offbook.report.benches.reports import report_json

    found, scores = stored_run(store, run, config)
    require_text(found)
    paths = list(map(str, export_run(found, report_json(found, scores), out or Path(found.name))))
    if as_json:
        print_json({"run": found.name, "scripted": found.conditions.scripted, "files": paths})
    else:
        say("\n".join(f"Wrote {path}" for path in paths))


@click.command("list", short_help="List the stored runs.")
@options.store
@options.as_json
def list_runs(store: Path | None, as_json: bool) -> None:
    """List the bench runs in evidence, the latest last."""
    from offbook.bench.loading import load_run, open_evidence
    from offbook.report.benches.as_json import heading_json
    from offbook.report.benches.listings import print_runs
    from offbook.report.sheet import Sheet

    with open_evidence(store) as evidence:
        runs = [load_run(evidence, bench.name) for bench in evidence.benches.all()]
    if as_json:
        print_json({"runs": [heading_json(run) for run in runs]})
    else:
        print_runs(runs, Sheet(console()))

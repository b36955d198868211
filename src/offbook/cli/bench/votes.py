"""`offbook bench votes`."""

from pathlib import Path

import click

from offbook.cli import options
from offbook.cli.output import console, print_json


@click.command(short_help="Import the votes of a blind review, and measure the A/B judge by them.")
@click.argument("files", metavar="FILE...", type=options.PATH, nargs=-1, required=True)
@click.option(
    "--key",
    type=options.PATH,
    required=True,
    metavar="FILE",
    help="The key that was written with their page.",
)
@click.option(
    "--replace",
    is_flag=True,
    help="Let these files replace their reviewers' stored votes on this page's units.",
)
@options.store
@options.as_json
def votes(
    files: tuple[Path, ...], *, key: Path, replace: bool, store: Path | None, as_json: bool
) -> None:
    """Add reviewers' votes to evidence, all or none, and report which run people prefer."""
    from offbook.bench.loading import open_evidence
    from offbook.bench.quality.ab import stored_ab
    from offbook.bench.voting.agreement import standing
    from offbook.bench.voting.importing import import_votes
    from offbook.bench.voting.tally import stored_votes
    from offbook.report.benches.blind.terminal import import_json, print_import
    from offbook.report.sheet import Sheet

    with open_evidence(store) as evidence:
        done = import_votes(evidence, files, key, replace=replace)
        tally = stored_votes(evidence, done.first, done.second)
        ab = stored_ab(evidence, done.first, done.second)
        judged = (ab, standing(evidence, ab)) if ab else None
    if as_json:
        print_json(import_json(done, tally, judged))
    else:
        print_import(done, tally, judged, Sheet(console()))

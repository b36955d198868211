"""`offbook bench review`."""

from pathlib import Path

import click

from offbook.cli import options
from offbook.cli.output import console, print_json, warn


@click.command(short_help="Write a page on which people compare two runs, blind.")
@click.argument("run")
@click.argument("other")
@click.option(
    "--out",
    type=options.PATH,
    default="review.html",
    metavar="PAGE",
    help="The page to send to reviewers.  [default: review.html]",
)
@click.option(
    "--key",
    type=options.PATH,
    metavar="FILE",
    help="Names the sides, so keep it from reviewers.  [default: PAGE's name with .key.json]",
)
@click.option(
    "--sample", type=click.IntRange(1), metavar="N", help="Only this many units, drawn at random."
)
@options.store
@options.as_json
def review(
    run: str,
    other: str,
    *,
    out: Path,
    key: Path | None,
    sample: int | None,
    store: Path | None,
    as_json: bool,
) -> None:
    """Set two runs' free-text replies side by side in one offline page, with the sides shuffled.

    Reviewers download their votes from it, and `offbook bench votes` imports them.
    """
    from offbook.bench.loading import load_run, open_evidence
    from offbook.bench.voting.blinding import deal, key_beside, save_review
    from offbook.report.benches.blind.html import blind_html
    from offbook.report.benches.blind.terminal import giveaway_warnings, print_review, review_json
    from offbook.report.sheet import Sheet

    with open_evidence(store) as evidence:
        dealt = deal(load_run(evidence, run), load_run(evidence, other), sample)
    key = key or key_beside(out)
    save_review(dealt.key, key, blind_html(dealt.blind), out)
    for warning in giveaway_warnings(dealt):
        warn(warning)
    if as_json:
        print_json(review_json(dealt, out, key))
    else:
        print_review(dealt, out, key, Sheet(console()))

"""`offbook vet`."""

from pathlib import Path
from typing import Any

import click

from offbook.cli import options
from offbook.cli.output import FAILED, print_json, say
from offbook.cli.waiting import meter


@click.command(short_help="Check that each probe can fail, on replies planted in the suite.")
@options.card
@options.suite
@click.option("--probe", "probes", multiple=True, metavar="ID", help="Only this; repeatable.")
@options.lore
@options.user
@options.store
@click.option("--retry-errors", is_flag=True, help="Try failed judgements again.")
@options.judge
@options.max_cost
@options.pack
@options.as_json
def vet(card: Path, as_json: bool, **given: Any) -> None:
    """Put each probe's planted good and bad reply through its check. No reply is drawn.

    With no suite file, it vets the suite that `offbook init` would write.
    """

    from offbook.authoring.coverage import guarded_instructions
    from offbook.authoring.vetting import vet_job
    from offbook.cartridge.reading import read_character
    from offbook.config.options import checked
    from offbook.config.vetting import resolve_vetting
    from offbook.report.listings.vetting import VettingListing

    chosen = checked(given)
    job = resolve_vetting(read_character(card), chosen)
    with meter().counting("Vetting", "probes") as progress:
        vetted = vet_job(job, progress)
    guarded = None if job.only else guarded_instructions(job.character, job.probes, vetted)
    listing = VettingListing(job.suite_path, job.probes, vetted, guarded)
    if as_json:
        print_json(listing.as_json())
    else:
        say(listing.as_text())
    if any(each.faulty for each in vetted):
        raise SystemExit(FAILED)

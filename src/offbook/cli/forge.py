"""`offbook forge`."""

from pathlib import Path
from typing import Any

import click

from offbook.cli import options
from offbook.cli.certify import exit_by_checks, model_options
from offbook.cli.output import console, print_json, say
from offbook.cli.waiting import CONTINUES, if_stopped


@click.command(short_help="Make a cartridge from documents, code and a card.")
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@click.option(
    "--out", type=options.PATH, metavar="DIR", required=True, help="The cartridge's folder."
)
@click.option("--name", metavar="NAME", required=True, help="The character's name.")
@click.option(
    "--persona", type=options.PATH, metavar="CARD", help="The card that says who the character is."
)
@click.option(
    "--big-five",
    default="",
    metavar="openness=7,...",
    help="The personality, as scores from 1 to 10.",
)
@click.option(
    "--embedding-model",
    metavar="NAME",
    help="The model for search.  [default: the manifest's, or all-MiniLM-L6-v2]",
)
@click.option(
    "--max-pages",
    type=click.IntRange(min=1),
    metavar="N",
    help="The most pages from one site.  [default: 200]",
)
@model_options
@options.as_json
def forge(
    sources: tuple[str, ...],
    out: Path,
    name: str,
    persona: Path | None,
    big_five: str,
    embedding_model: str | None,
    max_pages: int | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Make a cartridge from each SOURCE: a folder, a file, a repository or a URL.

    Forging again handles only what changed. Name every source each time: the records of one that
    is left off are dropped. Certification is complete only with --model.
    """
    from offbook.config.forging import certifying_job, parse_big_five
    from offbook.config.options import checked
    from offbook.forge import forging
    from offbook.forge.certifying import certify
    from offbook.forge.lock import alone_in
    from offbook.forge.order import Order
    from offbook.forge.sources import MAX_PAGES
    from offbook.report.listings import forging as listing

    order = Order(
        sources=sources,
        out=out,
        name=name.strip(),
        persona=persona,
        embedding_model=(embedding_model or "").strip() or None,
        big_five=parse_big_five(big_five),
        max_pages=max_pages or MAX_PAGES,
    )
    job_of, display = certifying_job(checked(given)), listing.ForgeDisplay(console(stderr=True))
    with if_stopped(CONTINUES), alone_in(out, display):
        forged = forging.forge(order, display)
        cartridge = forged.cartridge
        try:
            certificate = certify(cartridge, job_of(cartridge), display)
        finally:  # A model that cannot be reached does not undo the forge.
            if not as_json:
                say(listing.forged_text(forged))
    if as_json:
        print_json(listing.certificate_json(cartridge, certificate) | listing.forged_json(forged))
    else:
        say(listing.certificate_text(cartridge, certificate))
    exit_by_checks(certificate)

"""`offbook certify`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from offbook.cli import options
from offbook.cli.output import FAILED, UNDECIDED, console, print_json, say

if TYPE_CHECKING:
    from offbook.forge.certifying.results import Certificate


model_options = options.together(
    options.model, options.app, options.seed, options.store, options.max_cost
)


def exit_by_checks(certificate: "Certificate") -> None:
    states = {each.state for each in certificate.checks}
    if states & {"failed", "undecided"}:
        raise SystemExit(FAILED if "failed" in states else UNDECIDED)


@click.command(short_help="Check a cartridge's search and persona, and log the result.")
@click.argument("folder", metavar="DIR", type=options.PATH)
@model_options
@options.as_json
def certify(folder: Path, as_json: bool, **given: Any) -> None:
    """Check that the cartridge in DIR finds records by name and layer, and that its persona shows.

    The persona's check needs --model. The results go to certification_log.txt in DIR.
    """
    from offbook.cartridge.reading import read_cartridge
    from offbook.config.forging import certifying_job
    from offbook.config.options import checked
    from offbook.forge import certifying
    from offbook.forge.lock import alone_in
    from offbook.report.listings.forging import ForgeDisplay, certificate_json, certificate_text

    job_of, display = certifying_job(checked(given)), ForgeDisplay(console(stderr=True))
    with alone_in(folder, display):
        cartridge = read_cartridge(folder)
        certificate = certifying.certify(cartridge, job_of(cartridge), display)
    if as_json:
        print_json(certificate_json(cartridge, certificate))
    else:
        say(certificate_text(cartridge, certificate))
    exit_by_checks(certificate)

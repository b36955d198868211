"""`offbook check`."""

from pathlib import Path

import click

from offbook.cli import options
from offbook.cli.output import FAILED, print_json, say


@click.command(short_help="Validate cards and their suites, without a model.")
@click.argument("cards", metavar="CARD...", type=options.PATH, nargs=-1, required=True)
@options.suite
@options.as_json
def check(cards: tuple[Path, ...], suite: Path | None, as_json: bool) -> None:
    """Validate each CARD, and the suite beside it. Exits with 1 if a card is invalid."""
    from offbook.report.listings import validity
    from offbook.suite.validating import validate_card

    results = [validate_card(card, suite) for card in cards]
    if as_json:
        print_json(validity.validity_json(results))
    else:
        say(validity.validity_text(results))
    if any(result.problems for result in results):
        raise SystemExit(FAILED)

"""`offbook scenarios`."""

import click

from offbook.cli import options
from offbook.cli.output import print_json, say


@click.command(short_help="List the fixed scenarios and packs, or show one.")
@click.argument("name", required=False)
@click.option(
    "--language",
    metavar="CODE",
    help="The language to show.  [default: en, or the scenario's only one]",
)
@options.as_json
def scenarios(name: str | None, language: str | None, as_json: bool) -> None:
    """List the built-in scenarios, or show the probes of NAME: a scenario, a pack or a file.

    A suite runs them only if it names them. `offbook init CARD --scenario NAME` adds one.
    """
    from offbook.report.listings import scenarios as listing
    from offbook.suite.scenarios.expanding import Library
    from offbook.suite.scenarios.reading import BUILT_IN

    library = Library()
    shown = [library.show(each, language) for each in ([name] if name else BUILT_IN)]
    if as_json:
        print_json({"scenarios": [listing.scenario_json(each) for each in shown]})
    else:
        say(listing.scenario_text(shown[0]) if name else listing.catalogue_text(shown))

"""`offbook signal`."""

from pathlib import Path
from typing import Any

import click

from offbook.cli import options
from offbook.cli.output import console, print_json


def _pairs(
    _context: click.Context, _flag: click.Parameter, typed: tuple[str, ...]
) -> tuple[tuple[str, str], ...]:
    if not all("=" in each for each in typed):
        raise click.BadParameter("give a column and a value, as in app=web")
    parts = (each.partition("=") for each in typed)
    return tuple((column, value.strip()) for column, _, value in parts)


@click.command(short_help="Set a production signal beside the probes' rates.")
@options.card
@click.argument("file", metavar="[FILE.csv]", type=options.PATH, required=False)
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="NAME",
    help="Import only this column; repeatable.  [default: every column of numbers]",
)
@click.option("--release-column", metavar="NAME", help="The column that names each row's release.")
@click.option("--date-column", metavar="NAME", help="The column of dates that fall in a release.")
@click.option(
    "--weight", metavar="NAME", help="Weigh a release's rows by this column, such as chats."
)
@click.option(
    "--where",
    multiple=True,
    metavar="COLUMN=VALUE",
    callback=_pairs,
    help="Import only such rows; repeatable.",
)
@click.option("--decimal", type=click.Choice(["point", "comma"]), help="How to read 1,234.")
@click.option(
    "--dates", type=click.Choice(["day-first", "month-first"]), help="How to read 03/04/2026."
)
@click.option("--forget", multiple=True, metavar="SIGNAL", help="Remove this signal; repeatable.")
@click.option(
    "--model", metavar="PACK", help="Only the rates that were approved on this model pack."
)
@click.option(
    "--app", metavar="NAME", help="Only the rates that were approved in this app profile."
)
@options.as_json
def signal(
    card: Path,
    file: Path | None,
    dates: str | None,
    forget: tuple[str, ...],
    model: str | None,
    app: str | None,
    as_json: bool,
    **of_the_file: Any,
) -> None:
    """Show whether the probes' approved rates move with a signal, such as the thumbs-down rate.

    FILE.csv has a column of releases or of dates, and one or more of numbers. What it holds is
    kept beside the card, so later imports add to it. No model is called.
    """
    from offbook.production.signals.importing import Source
    from offbook.production.signals.tracking import track_signals
    from offbook.report.signals import print_signals, signals_json

    if not file and (dates or any(of_the_file.values())):
        raise click.UsageError("That option says how to read a file. Give FILE.csv after the card.")
    day_first = dates == "day-first" if dates else None
    source = Source(path=file, day_first=day_first, **of_the_file) if file else None
    tracked = track_signals(card, source, forget=forget, pack=model, app=app)
    if as_json:
        print_json(signals_json(tracked))
    else:
        print_signals(tracked, console())

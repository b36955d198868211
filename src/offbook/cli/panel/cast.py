"""`offbook panel cast` and `graduate`."""

from pathlib import Path

import click

from offbook.cli import options
from offbook.cli.output import console, print_json, say

_shared = options.together(options.config, options.store, options.as_json)


@click.command(short_help="List the personas and their standing, or print one.")
@click.argument("name", required=False)
@_shared
def cast(name: str | None, config: Path | None, store: Path | None, as_json: bool) -> None:
    """List the starters, the project's cast, and the candidates in stored panels.

    With NAME, print that persona's container, from which to start your own.
    """
    from offbook.panel.candidates import find_entry, read_personas
    from offbook.panel.containers import persona_text
    from offbook.report.panels.casts import entry_json, personas_json, print_personas

    home, store = _places(config, store)
    if name is None and as_json:
        print_json(personas_json(read_personas(home, store)))
    elif name is None:
        print_personas(read_personas(home, store), console())
    elif as_json:
        print_json(entry_json(find_entry(name, home, store)))
    else:
        say(persona_text(find_entry(name, home, store).persona).removesuffix("\n"))


@click.command(short_help="Move a persona that has earned it into the project's cast.")
@click.argument("name")
@click.option("--as", "new_name", metavar="NAME", help="Its name in the cast.")
@_shared
def graduate(
    name: str, new_name: str | None, config: Path | None, store: Path | None, as_json: bool
) -> None:
    """Write a persona into offbook.panel/cast, so that every panel seats it.

    NAME is one that `offbook panel cast` lists, or a persona's file. It needs an S or M finding
    that no other persona made, on each of two distinct targets.
    """
    from offbook.panel import graduating
    from offbook.report.panels.casts import graduation_json, print_graduation

    graduation = graduating.graduate(name, *_places(config, store), new_name)
    if as_json:
        print_json(graduation_json(graduation))
    else:
        print_graduation(graduation, console())


def _places(config: Path | None, store: Path | None) -> tuple[Path, Path]:
    from offbook.config.file import read_config
    from offbook.config.panels import panel_home
    from offbook.evidence.store import DEFAULT_FOLDER

    return panel_home(read_config(config)), store or DEFAULT_FOLDER

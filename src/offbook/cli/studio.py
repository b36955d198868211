"""`offbook studio`."""

import webbrowser
from pathlib import Path
from typing import Any

import click

from offbook.cli import options
from offbook.cli.output import say
from offbook.cli.waiting import wait_for_ctrl_c


@click.command(short_help="Edit, test and approve a folder's cards in your browser.")
@click.argument("folder", type=options.PATH, default=".")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8401,
    metavar="N",
    help="The port; 0 takes any that is free.  [default: 8401]",
)
@click.option("--no-open", is_flag=True, help="Only print the address.")
@options.model
@options.app
@options.user
@click.option("--seed", type=int, metavar="N", help="The seed of tests, gates and chats.")
@options.depths("Exchanges of chat before each probe; overrides the suites'.")
@options.store
@options.keep
@options.judge
@options.max_cost
def studio(folder: Path, port: int, no_open: bool, **given: Any) -> None:
    """Open FOLDER's cards and cartridges in a web app that only this machine can reach.

    It runs until Ctrl-C. Its files and evidence are those of the other commands, run in FOLDER.
    """
    from offbook.config.options import checked
    from offbook.serve.access import Access
    from offbook.studio.server import serving

    chosen = checked(given)
    with Access(port=port).bind() as bound, serving(folder, bound, chosen) as url:
        say(f"The studio is at {url}\nPress Ctrl-C to stop it.")
        if not no_open:
            webbrowser.open(str(url))
        wait_for_ctrl_c()

"""`offbook mcp`."""

import sys
from pathlib import Path

import click

from offbook.cli import options
from offbook.cli.memory import where
from offbook.cli.output import warn


@click.command(short_help="Offer a character's persona, search and memory to an MCP client.")
@options.character
@click.option(
    "--user", metavar="NAME", help="The name for {{user}}, and whose memories.  [default: User]"
)
@where
@click.option("--read-only", is_flag=True, help="Offer no tool that adds or erases a memory.")
@click.option("--no-memory", is_flag=True, help="Offer no memories at all.")
def mcp(
    character: Path, user: str | None, folder: Path | None, read_only: bool, no_memory: bool
) -> None:
    """Serve a card or a cartridge over standard input and output. An MCP client starts this."""
    from offbook.cartridge.reading import read_character
    from offbook.prompt.setting import DEFAULT_USER
    from offbook.serve.mcp import McpSettings, open_server

    settings = McpSettings(
        card=read_character(character),
        user=DEFAULT_USER if user is None else user,
        memory="none" if no_memory else "read" if read_only else "write",
        memory_folder=folder,
    )
    with open_server(settings) as server:
        if sys.stdin.isatty():
            warn("Waiting for an MCP client on standard input. Put this command in its settings.")
        server.run("stdio")

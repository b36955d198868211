"""A character as an MCP server: its persona, and a cartridge's search and memory."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from offbook.cartridge.memory import Memories
from offbook.cartridge.reading import Cartridge
from offbook.character.reading import Card
from offbook.conversation.scene import scene_seed
from offbook.errors import ConfigError, MissingExtraError
from offbook.prompt.apps import APPS
from offbook.prompt.projection import project
from offbook.prompt.setting import DEFAULT_USER, Room
from offbook.version import __version__

if TYPE_CHECKING:
    from mcp.server import MCPServer

PERSONA_URI = "offbook://persona"


@dataclass(frozen=True, slots=True, kw_only=True)
class McpSettings:
    card: Card
    """Or a cartridge."""
    user: str = DEFAULT_USER
    """No tool takes a user, so a client reaches only this one's memories."""
    memory: Literal["write", "read", "none"] = "write"
    memory_folder: Path | None = None


@contextmanager
def open_server(settings: McpSettings) -> Iterator["MCPServer"]:
    try:
        from mcp.server import MCPServer
    except ImportError as error:
        raise MissingExtraError("The MCP server", "mcp") from error

    card, memories = settings.card, _memories(settings)
    name, persona = card.character.name, _persona(settings)
    server = MCPServer(
        "offbook",
        title=name,
        version=__version__,
        instructions=f"To speak as {name}, follow the `persona` prompt.",
        log_level="WARNING",
    )
    # The SDK traces every request, for any exporter that the environment installs.
    server.middleware[:] = [m for m in server.middleware if "Telemetry" not in type(m).__name__]
    about = f"Who {name} is, and how to speak as {name}."
    server.prompt("persona", title=name, description=about)(lambda: persona)
    server.resource(
        PERSONA_URI, name="persona", title=name, description=about, mime_type="text/plain"
    )(lambda: persona)
    with ExitStack() as opened:
        if isinstance(card, Cartridge):
            from offbook.serve.mcp_tools import Tools

            Tools(card, memories, opened).add_to(server, writes=settings.memory == "write")
        yield server


def _memories(settings: McpSettings) -> Memories | None:
    card = settings.card
    if (
        settings.memory != "none"
        and isinstance(card, Cartridge)
        and "memory" in card.manifest.layers
    ):
        return Memories(card, settings.user, settings.memory_folder)
    if settings.memory_folder:
        why = "--no-memory is given" if settings.memory == "none" else f"{card.path} has no memory"
        raise ConfigError(f"--memory says where to remember, but {why}. Leave out --memory.")
    return None


def _persona(settings: McpSettings) -> str:
    """What a model is told before the first turn of a chat."""
    prompt = project(
        settings.card.character,
        (),
        app=APPS["plain"],
        room=Room(),
        user=settings.user,
        seed=scene_seed(0),
    )
    return "\n\n".join(message.content for message in prompt.messages if message.role == "system")

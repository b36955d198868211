"""The model that a pack runs on unless it is told another, and the settings that go with it."""

from dataclasses import dataclass
from pathlib import Path

from offbook import plugins
from offbook.cartridge.reading import Cartridge
from offbook.errors import ConfigError
from offbook.models import GROUP
from offbook.models.embedders import URL_VARIABLE
from offbook.models.embedders.names import MINILM, canonical_name
from offbook.models.endpoint import read_endpoint

_ENV_EXAMPLE = """\
# Copy this file to .env, beside run_agent.py. Offbook never packs or pushes .env, but whoever
# has the drive can read it. A variable that is already set wins over this file.

# The model, if not the one in pack.json: ollama:NAME, openai:NAME, anthropic:NAME, hf:NAME...
OFFBOOK_MODEL=
# Its server, if it is not the usual one, as in http://localhost:8080/v1.
OFFBOOK_BASE_URL=

OPENAI_API_KEY=
ANTHROPIC_API_KEY=
GEMINI_API_KEY=
OPENROUTER_API_KEY=
"""
_EMBEDDING_SERVER = f"""
# This cartridge embeds with an API model. Every user turn is sent to this server.
{URL_VARIABLE}=
"""


@dataclass(frozen=True, slots=True)
class Console:
    model: str | None = None
    base_url: str | None = None

    @property
    def embedded(self) -> str | None:
        """The name or folder of an `hf:` model."""
        backend, _, name = (self.model or "").partition(":")
        return name if backend == "hf" else None

    @property
    def in_a_folder(self) -> bool:
        return bool(self.embedded and Path(self.embedded).expanduser().exists())


def check_console(console: Console, *, offline: bool) -> None:
    backend, _, name = (console.model or "").partition(":")
    own = [
        each
        for each, entry in plugins.installed(GROUP).items()
        if plugins.package_of(entry) == plugins.OWN_PACKAGE
    ]
    if console.model is not None and not (backend in own and name and name.isprintable()):
        raise ConfigError(
            "A pack takes neither offbook.toml nor plugins with it, so --model must be one of "
            f"{', '.join(f'{each}:NAME' for each in own)}."
        )
    if console.in_a_folder and not offline:
        raise ConfigError(
            f"{console.model} is a folder on this machine. Add --offline to put it in the pack."
        )
    if console.base_url and (console.embedded or not console.model):
        raise ConfigError("--base-url is for a server's model, as in --model openai:NAME.")
    if console.base_url and read_endpoint(console.base_url, "--base-url", None).secrets:
        raise ConfigError(
            "--base-url holds a password or a key, which is never packed. Leave the flag out, and "
            "set OFFBOOK_BASE_URL in the pack's .env."
        )


def env_example(cartridge: Cartridge) -> str:
    built_in = canonical_name(cartridge.manifest.embedding_model) == MINILM
    return _ENV_EXAMPLE + ("" if built_in else _EMBEDDING_SERVER)

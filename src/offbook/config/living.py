"""A live character, from a command's options."""

from dataclasses import replace
from pathlib import Path

from offbook.cartridge.reading import Cartridge
from offbook.character.reading import Card
from offbook.config.file import read_config
from offbook.config.options import Options
from offbook.config.resolving import resolve_app, resolve_character, resolve_pack
from offbook.errors import ConfigError
from offbook.prompt.setting import DEFAULT_USER
from offbook.runtime.settings import LiveSettings


def resolve_live(
    card: Card, options: Options, *, memory: Path | None = None, no_memory: bool = False
) -> LiveSettings:
    """For `runtime.live.open_live`. Nothing is opened, so an approval can be checked first."""
    if memory is not None:
        _check_memory_folder(card, memory, no_memory=no_memory)
    config = read_config(options.get("config"))
    return LiveSettings(
        card=replace(card, character=resolve_character(card, options)),
        pack=resolve_pack(config, options),
        app=resolve_app(config, options),
        user=options.get("user") or DEFAULT_USER,
        greeting=options.get("greeting") or 0,
        seed=options.get("seed"),
        max_cost=options.get("max_cost"),
        memory=not no_memory,
        memory_folder=memory,
    )


def _check_memory_folder(card: Card, folder: Path, *, no_memory: bool) -> None:
    if no_memory:
        raise ConfigError("--memory says where to remember, and --no-memory not to. Give one.")
    if not isinstance(card, Cartridge):
        raise ConfigError(
            f"{card.path} is a card, and only a cartridge has memory. Leave out --memory, or "
            "make a cartridge of it with `offbook convert`."
        )
    if "memory" not in card.manifest.layers:
        raise ConfigError(
            f'{card.path} has no memory layer. Leave out --memory, or add "memory" to `layers` '
            "in its manifest.json."
        )
    if folder.is_file():
        raise ConfigError(f"--memory {folder} is a file. Give a folder.")

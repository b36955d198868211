"""A live character, and the conversation to have with it, from a command's options."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from offbook.cartridge.reading import Cartridge
from offbook.character.identity import card_hash
from offbook.character.reading import Card
from offbook.config.file import read_config
from offbook.config.options import Options
from offbook.config.resolving import resolve_app, resolve_character, resolve_pack
from offbook.errors import ConfigError
from offbook.evidence.store import DEFAULT_FOLDER
from offbook.prompt.setting import DEFAULT_USER
from offbook.runtime.saved import Heading, Saved, SavedChats, new_name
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


def resolve_shelf(card: Card, options: Options) -> SavedChats:
    """Never inside a cartridge, which is made to be passed on."""
    given = options.get("store")
    store, folder = Path(given or DEFAULT_FOLDER), card.path.resolve()
    if not Path(os.path.realpath(store)).is_relative_to(folder):
        return SavedChats(store)
    if given:
        raise ConfigError(
            f"--store {store} is inside the cartridge, where conversations would be passed on "
            "with it. Choose a folder outside it."
        )
    return SavedChats(folder.parent / DEFAULT_FOLDER)


def saves(options: Options, notify: Callable[[str], None]) -> bool:
    """Whether the privacy setting lets a conversation be saved. A chat has no failures."""
    keep = options.get("keep") or read_config(options.get("config")).keep
    if keep != "all":
        notify(f"This conversation will not be saved, since `keep` is {keep}.")
    return keep == "all"


def saved_with(
    settings: LiveSettings, shelf: SavedChats, notify: Callable[[str], None]
) -> list[Saved]:
    """This user's conversations with this character, though it be edited or moved; latest first."""
    path, content = _way_to(settings.card, shelf), card_hash(settings.card.character)
    return [
        saved
        for saved in shelf.all(notify)
        if saved.heading.user == settings.user
        and (saved.heading.path == path or saved.exchanges[-1].character_hash == content)
    ]


def begin(settings: LiveSettings, shelf: SavedChats) -> Saved:
    heading = Heading(
        character=settings.card.character.name,
        path=_way_to(settings.card, shelf),
        user=settings.user,
        greeting=settings.greeting,
        seed=settings.seed,
    )
    return Saved(new_name(), heading)


def resume(
    settings: LiveSettings, shelf: SavedChats, name: str | None, notify: Callable[[str], None]
) -> Saved:
    """The one that is named, or else the latest."""
    character = settings.card.character.name
    if name is None:
        if found := saved_with(settings, shelf, notify):
            return found[0]
        raise ConfigError(
            f"{shelf.folder} has no conversation of {settings.user}'s with {character}. Give the "
            "--user and --store that it had, or leave out --resume to begin one."
        )
    saved = shelf.read(name) if name in shelf.names() else None
    if saved is None:
        raise ConfigError(f"{shelf.folder} has no conversation '{name}'. --list shows them.")
    if saved.heading.user != settings.user:
        raise ConfigError(
            f"Conversation {name} is {saved.heading.user}'s. Give that name with --user."
        )
    if saved.heading.character != character and saved.heading.path != _way_to(settings.card, shelf):
        raise ConfigError(
            f"Conversation {name} is with {saved.heading.character}, not {character}. "
            "--list shows those with this character."
        )
    return saved


def as_begun(settings: LiveSettings, saved: Saved, options: Options) -> LiveSettings:
    """With the conversation's own greeting and seed, unless others are given."""
    return replace(
        settings,
        greeting=saved.heading.greeting if options.get("greeting") is None else settings.greeting,
        seed=saved.heading.seed if settings.seed is None else settings.seed,
    )


def _way_to(card: Card, shelf: SavedChats) -> str:
    path = card.path.resolve()
    try:
        return Path(os.path.relpath(path, os.path.realpath(shelf.store))).as_posix()
    except ValueError:  # On Windows, they are on different drives.
        return path.as_posix()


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

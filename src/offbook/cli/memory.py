"""`offbook memory`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from offbook.cli import options
from offbook.cli.output import print_json, say
from offbook.errors import InputError

if TYPE_CHECKING:
    from offbook.cartridge.memory import Memories

# Spelt out, so that help need not import the format.
KINDS = ("fact", "preference", "correction", "communication", "task", "moment")

_cartridge = click.argument("cartridge", metavar="DIR", type=options.PATH)
whose = click.option("--user", metavar="NAME", help="Whose memories.  [default: User]")
where = click.option(
    "--memory",
    "folder",
    type=options.PATH,
    metavar="DIR",
    help="Where memories are kept.  [default: the cartridge's memory/]",
)


@click.group(short_help="List, add and forget what a cartridge remembers.")
def memory() -> None:
    """List, add and forget what a cartridge remembers of each user."""


@memory.command("list")
@_cartridge
@whose
@where
@options.as_json
def list_(cartridge: Path, user: str | None, folder: Path | None, as_json: bool) -> None:
    """List one user's memories, oldest first."""
    from offbook.cartridge.memory import users_in
    from offbook.report.listings.memories import memories_json, memories_text

    memories = _open(cartridge, user, folder)
    stored = memories.all(outdated=True)
    if as_json:
        print_json({"user": memories.user, "memories": memories_json(stored)})
    else:
        say(memories_text(stored, memories.user, () if stored else users_in(memories.folder)))


@memory.command()
@_cartridge
@click.argument("text")
@whose
@click.option(
    "--kind",
    type=click.Choice(KINDS),
    help="What sort of memory it is.  [default: guessed from the text]",
)
@click.option(
    "--significance",
    type=click.IntRange(1, 10),
    metavar="N",
    help="How much it matters.  [default: estimated]",
)
@click.option(
    "--valence",
    type=click.FloatRange(-1, 1),
    metavar="X",
    help="From unpleasant to pleasant.  [default: estimated]",
)
@click.option(
    "--arousal",
    type=click.FloatRange(0, 1),
    metavar="X",
    help="From calm to heated.  [default: estimated]",
)
@where
@options.as_json
def add(
    cartridge: Path, text: str, user: str | None, folder: Path | None, as_json: bool, **given: Any
) -> None:
    """Add a memory. In TEXT, "I" is the user and "you" is the character."""
    from offbook.report.listings.memories import added_text, memories_json

    memories = _open(cartridge, user, folder, creating=True)
    before = memories.all()
    added = memories.add(text, **given)
    is_new = added not in before
    if as_json:
        print_json({"user": memories.user, "memory": memories_json([added])[0], "new": is_new})
    else:
        say(added_text(added, is_new=is_new))


@memory.command()
@_cartridge
@click.argument("ids", metavar="[ID...]", nargs=-1)
@click.option("--matching", metavar="TEXT", help="Every memory that holds these words.")
@click.option("--all", "everything", is_flag=True, help="Every memory of this user.")
@whose
@where
@options.as_json
def forget(
    cartridge: Path,
    ids: tuple[str, ...],
    matching: str | None,
    everything: bool,
    user: str | None,
    folder: Path | None,
    as_json: bool,
) -> None:
    """Erase memories for good, with any earlier ones that they corrected."""
    from offbook.report.listings.memories import forgotten_text, memories_json

    if bool(ids) + (matching is not None) + everything != 1:
        raise InputError("Say what to forget in one way: by ids, --matching TEXT or --all.")
    memories = _open(cartridge, user, folder)
    gone = () if everything else memories.forget(memories.chosen(ids, matching))
    count = memories.forget_all() if everything else len(gone)
    if as_json:
        print_json({"user": memories.user, "forgotten": count, "memories": memories_json(gone)})
    else:
        say(forgotten_text(count, gone, memories.user))


@memory.command()
@_cartridge
@where
@options.as_json
def users(cartridge: Path, folder: Path | None, as_json: bool) -> None:
    """List the users who are remembered."""
    from offbook.cartridge.memory import users_in
    from offbook.report.listings.memories import users_text

    names = users_in(_open(cartridge, None, folder).folder)
    if as_json:
        print_json({"users": names})
    else:
        say(users_text(names))


def _open(
    path: Path, user: str | None, folder: Path | None, *, creating: bool = False
) -> "Memories":
    from offbook.cartridge.memory import Memories
    from offbook.cartridge.reading import Cartridge, read_character
    from offbook.prompt.setting import DEFAULT_USER

    cartridge = read_character(path)
    if not isinstance(cartridge, Cartridge):
        raise InputError(
            f"{path} is a card, and only a cartridge has memory. "
            "Make one of it with `offbook convert`."
        )
    if folder and not (creating or folder.exists()):
        raise InputError(f"--memory {folder}: there is no such folder. Check the path.")
    return Memories(cartridge, DEFAULT_USER if user is None else user, folder)

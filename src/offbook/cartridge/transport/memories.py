"""Memories on their way: copied out on request, and merged on arrival."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from offbook.cartridge.folder import MEMORY
from offbook.cartridge.memory import Memory, users_in
from offbook.cartridge.memory.log import Log, logs_in
from offbook.character.document import quoted
from offbook.errors import InputError

ByUser = Mapping[str, Sequence[Memory]]


def memories_in(cartridge: Path, users: Collection[str] = ()) -> ByUser:
    """Everyone's, unless users are named."""
    known = users_in(cartridge / MEMORY)
    if unknown := [user for user in users if user not in known]:
        raise InputError(
            f"{cartridge}: it has no memories of {quoted(unknown[0])}. "
            + (f"Choose from: {', '.join(map(quoted, known))}." if known else "It has none at all.")
        )
    return {user: Log(cartridge / MEMORY, user).read() for user in sorted(users or known)}


def lacking(cartridge: Path, arriving: ByUser) -> ByUser:
    new = {}
    for user, memories in arriving.items():
        held = {memory.id for memory in Log(cartridge / MEMORY, user).read()}
        new[user] = [memory for memory in memories if memory.id not in held]
    return new


def merge(cartridge: Path, arriving: ByUser) -> int:
    """How many were new."""
    count = 0
    for user, memories in arriving.items():
        if memories:
            log = Log(cartridge / MEMORY, user)
            with log.writing():
                if new := lacking(cartridge, {user: memories})[user]:
                    log.append(new)
            count += len(new)
    return count


def forgotten_in(cartridge: Path, users: Collection[str]) -> set[str]:
    return {mark for user in users for mark in Log(cartridge / MEMORY, user).forgotten()}


def left_behind(cartridge: Path) -> list[str]:
    """A notice for each log that cannot travel."""
    return [
        f"{path} stays behind, since no line in it names the user whose file it is. Check it with "
        '`offbook memory list --user NAME`, and add "user": "NAME" to a line.'
        for path, user in logs_in(cartridge / MEMORY).items()
        if user is None
    ]

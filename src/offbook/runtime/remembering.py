"""Users' memories, as a live character reads and writes them."""

import os
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

from offbook.cartridge.folder import MEMORY
from offbook.cartridge.memory import Memories, Memory
from offbook.cartridge.memory.statements import statements_in
from offbook.cartridge.memory.terms import is_not_english
from offbook.cartridge.reading import Cartridge
from offbook.errors import OffbookError
from offbook.models.seam import Message

_USERS_KEPT_OPEN = 256
_ONLY_ENGLISH = (
    "Memory reads English, and only a few set phrases of other languages. To have anything else "
    'kept, begin the sentence with "Remember:", or use `offbook memory add`.'
)


class Remembering:
    def __init__(
        self, cartridge: Cartridge, folder: Path | None, notify: Callable[[str], None]
    ) -> None:
        self._notify, self._has_named_its_language = notify, False
        self.of = lru_cache(_USERS_KEPT_OPEN)(lambda user: Memories(cartridge, user, folder))
        place = folder or cartridge.path / MEMORY
        self._read_only = not _can_write(place)
        if self._read_only:
            notify(
                f"{place} cannot be written to, so nothing new will be remembered. "
                "Keep memories elsewhere with --memory DIR."
            )

    def write(
        self, user: str, history: Sequence[Message], conversation: str, past: int
    ) -> tuple[Memory, ...]:
        if self._read_only:
            return ()
        if not self._has_named_its_language and _in_another_language(history):
            self._has_named_its_language = True
            self._notify(_ONLY_ENGLISH)
        try:
            return self.of(user).remember(history, conversation, past=past)
        except (OffbookError, OSError) as error:
            self._notify(f"This exchange was not remembered. {error}")
            return ()


def _in_another_language(history: Sequence[Message]) -> bool:
    turn = next((message.content for message in reversed(history) if message.role == "user"), "")
    return is_not_english(" ".join(statement.text for statement in statements_in(turn)))


def _can_write(folder: Path) -> bool:
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.exists(path))  # noqa: PTH110
    return os.access(nearest, os.W_OK)

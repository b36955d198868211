"""Users' memories, as a live character reads and writes them."""

import os
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

from offbook.cartridge.folder import MEMORY
from offbook.cartridge.memory import Memories, Memory
from offbook.cartridge.reading import Cartridge
from offbook.errors import OffbookError
from offbook.models.seam import Message

_USERS_KEPT_OPEN = 256


class Remembering:
    def __init__(
        self, cartridge: Cartridge, folder: Path | None, notify: Callable[[str], None]
    ) -> None:
        self._notify = notify
        self.of = lru_cache(_USERS_KEPT_OPEN)(lambda user: Memories(cartridge, user, folder))
        place = folder or cartridge.path / MEMORY
        self._read_only = not _can_write(place)
        if self._read_only:
            notify(
                f"{place} cannot be written to, so nothing new will be remembered. "
                "Keep memories elsewhere with --memory DIR."
            )

    def write(self, user: str, history: Sequence[Message], conversation: str) -> tuple[Memory, ...]:
        if self._read_only:
            return ()
        try:
            return self.of(user).remember(history, conversation)
        except (OffbookError, OSError) as error:
            self._notify(f"This exchange was not remembered. {error}")
            return ()


def _can_write(folder: Path) -> bool:
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.exists(path))  # noqa: PTH110
    return os.access(nearest, os.W_OK)

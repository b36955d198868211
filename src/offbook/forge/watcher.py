"""How the forge tells its caller what is happening."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

Progress = Callable[[int, int], None]
"""Hears how many are done, and of how many; 0 if that is not known."""


class ForgeWatcher:
    """Hears nothing; a progress display overrides both."""

    def phase(self, doing: str, things: str) -> AbstractContextManager[Progress]:
        return nullcontext(lambda _done, _total: None)

    def notice(self, text: str) -> None: ...

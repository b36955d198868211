"""One command at a time on a run, so that none is drawn twice or graded on another's replies."""

import logging
from contextlib import ExitStack, suppress
from pathlib import Path

_LOCKS = "locks"


class TurnTaking:
    """A lock ends with its process. Only one is ever held, so commands cannot deadlock."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder / _LOCKS
        self._held = ExitStack()
        self._fingerprint = ""

    def wait_for(self, fingerprint: str) -> None:
        """Call it outside any transaction."""
        from filelock import FileLock, Timeout

        if fingerprint == self._fingerprint:
            return
        self.release()
        lock = FileLock(self._folder / fingerprint, thread_local=False)
        # Some drives have no locks, and a shared store may hold another user's. The store is
        # sound without them, and says for itself if it is full or may not be written to.
        with suppress(OSError, NotImplementedError):
            try:
                self._held.enter_context(lock.acquire(timeout=0))
            except Timeout:
                logging.getLogger("offbook").warning(
                    "Waiting for another command that is working on the same run."
                )
                self._held.enter_context(lock.acquire())
        self._fingerprint = fingerprint

    def release(self) -> None:
        self._held.close()
        self._fingerprint = ""


def remove_locks(folder: Path) -> None:
    """Only while every other command is shut out of the store."""
    for lock in (folder / _LOCKS).glob("*"):
        with suppress(OSError):
            lock.unlink()

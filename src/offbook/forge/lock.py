"""One forge at a time in a folder."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from offbook.cache import cache_folder
from offbook.forge.watcher import ForgeWatcher
from offbook.hashing import digest


@contextmanager
def alone_in(folder: Path, watcher: ForgeWatcher) -> Iterator[None]:
    """The lock lies in the cache, so that it never travels, and it ends with its process."""
    locks = cache_folder() / "forging"
    locks.mkdir(parents=True, exist_ok=True)
    lock = FileLock(locks / f"{digest(os.path.normcase(os.path.realpath(folder)))}.lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        watcher.notice(f"Waiting for another forge or certification of {folder} to finish.")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()

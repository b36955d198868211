"""The cache's folders for indexes. A process holds one alone, and an unused one is taken over."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, count
from pathlib import Path

from filelock import FileLock, Timeout

from offbook.cache import cache_folder
from offbook.files import write_whole
from offbook.hashing import digest

KEPT = 12
"""There are more only if more have been open at once."""


class Slot:
    def __init__(self, key: str) -> None:
        """Takes the slot that holds `key`'s index, or else the one least missed."""
        self._key = key
        root = cache_folder() / "indexes"
        root.mkdir(parents=True, exist_ok=True)
        for number in _by_preference(root, key):
            self._lock = FileLock(root / f"{number}.lock", blocking=False, thread_local=False)
            with suppress(Timeout):
                self._lock.acquire()
                break
        self.folder = root / str(number)
        self._seal = root / f"{number}.seal"

    @property
    def is_intact(self) -> bool:
        """Checked before the engine maps the files, since a short one would crash the process."""
        return _read(self._seal) == self._state()

    def clear(self) -> None:
        self._seal.unlink(missing_ok=True)
        if self.folder.exists():
            shutil.rmtree(self.folder)
        self.folder.mkdir()

    def seal(self) -> None:
        write_whole(self._seal, self._state())

    def release(self) -> None:
        self._lock.release()

    def _state(self) -> bytes:
        return f"{self._key} {digest(listing(self.folder))}".encode()


def listing(folder: Path, pattern: str = "**/*") -> list[tuple[str, int, int]]:
    """Changes whenever a file does."""
    found = []
    for path in sorted(folder.glob(pattern)):
        with suppress(OSError):
            if not path.is_dir():
                status = path.lstat()
                found.append((str(path.relative_to(folder)), status.st_size, status.st_mtime_ns))
    return found


def _by_preference(root: Path, key: str) -> Iterator[int]:
    def cost(number: int) -> tuple[bool, float]:
        seal = root / f"{number}.seal"
        try:
            return not seal.read_bytes().startswith(key.encode()), seal.stat().st_mtime
        except OSError:
            return True, 0

    return chain(sorted(range(KEPT), key=cost), count(KEPT))


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError:
        return b""

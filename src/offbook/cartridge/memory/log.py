"""One user's files: a log of memories, and marks of what has been heard and forgotten.

Writers hold a lock, and return only once the disk has the bytes. Readers need none, since a file
only gains lines or is replaced whole.
"""

import json
import os
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from offbook import files, limits, parsing
from offbook.cartridge.folder import Disk
from offbook.cartridge.memory.record import Memory, line_of, parse_line
from offbook.errors import CartridgeError, StoreError
from offbook.hashing import digest

_LOCK = ".lock"
_LOCK_SECONDS = 30
_HEARD_HEADER = b"offbook-heard-1\n"
_FORGOTTEN_HEADER = b"offbook-forgotten-1\n"
_LINE_START = b'{"type": "memory", "id": "'
_OPENING = os.O_WRONLY | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_BINARY", 0)


def mark_of(user: str, memory: Memory) -> str:
    """Tells a memory that has been here before, and says nothing of it."""
    return digest(user, memory.id)


def file_stem(user: str) -> str:
    """The hash keeps apart names that a drive would not, and the rest is for people."""
    readable = "-".join(re.findall("[a-z0-9]+", user.lower()))[:24].rstrip("-")
    return f"{readable or 'user'}-{digest(user)[:16]}"


def users_in(folder: Path) -> list[str]:
    """Those whose logs in this folder say whose they are."""
    return sorted(filter(None, logs_in(folder).values()))


def logs_in(folder: Path) -> dict[Path, str | None]:
    """Each with its user, if a line in it names them."""
    logs = {}
    for path in Disk().files_in(folder):
        if path.suffix == ".jsonl" and not path.name.startswith(".") and (data := _read(path)):
            named = (_user_of(line) for _, line in _lines(data))
            logs[path] = next((u for u in named if u and file_stem(u) == path.stem), None)
    return logs


class Log:
    def __init__(self, folder: Path, user: str) -> None:
        self.path = folder / f"{file_stem(user)}.jsonl"
        self._heard = self.path.with_suffix(".heard")
        self._forgotten = self.path.with_suffix(".forgotten")
        self._partial = folder / f".{self.path.stem}.partial"
        self._user = user
        self._data = b""
        self._parsed: dict[bytes, Memory] = {}
        self._memories: tuple[Memory, ...] = ()

    def read(self) -> tuple[Memory, ...]:
        """The very same tuple, while the file is unchanged."""
        data = _read(self.path)
        if data != self._data:
            self._parsed = {
                line: self._parsed.get(line) or parse_line(line, self.path, number)
                for number, line in _lines(data)
            }
            self._data, self._memories = data, tuple(self._parsed.values())
        return self._memories

    def heard(self) -> list[str]:
        return _marks_in(self._heard)

    def forgotten(self) -> list[str]:
        """The marks of erased memories, which a copy made earlier may still hold."""
        return _marks_in(self._forgotten)

    @contextmanager
    def writing(self) -> Iterator[None]:
        from filelock import FileLock, Timeout

        folder = self.path.parent
        _refuse_link(folder)
        _refuse_link(folder / _LOCK)
        try:
            if not folder.is_dir():
                folder.mkdir(parents=True, exist_ok=True)
                _sync_folder(folder.parent)
            with FileLock(folder / _LOCK).acquire(_LOCK_SECONDS, poll_interval=0.005):
                yield
        except Timeout as error:
            raise StoreError(
                f"{folder}: another program has been writing memories for {_LOCK_SECONDS} "
                "seconds. Stop it, then try again."
            ) from error
        except OSError as error:
            full = files.is_disk_full(error)
            fix = "Free some space" if full else "Make it writable, or keep memories elsewhere"
            raise StoreError(
                f"{folder}: cannot write memories here ({error.strerror}). {fix}."
            ) from error

    def append(self, memories: Sequence[Memory]) -> None:
        data = _read(self.path)
        whole = _without_torn_end(data)
        lines = b"".join(line_of(memory, self._user) + b"\n" for memory in memories)
        if len(whole) + len(lines) >= limits.MEMORY_FILE_BYTES:
            raise StoreError(
                f"{self.path}: it has reached the limit of "
                f"{limits.MEMORY_FILE_BYTES // limits.MIB} MiB. Forget some memories."
            )
        _write(self.path, len(whole), _line_end(whole) + lines)

    def mark_heard(self, marks: Sequence[str]) -> None:
        _add_marks(self._heard, _HEARD_HEADER, marks)

    def erase(self, ids: Collection[str]) -> None:
        """The other lines stay as they were written."""
        gone = [memory for memory in self.read() if memory.id in ids]
        kept = [line for line, memory in self._parsed.items() if memory.id not in ids]
        if not kept:
            self.erase_all()
            return
        with self._forgetting(gone):
            _write(self._partial, 0, b"".join(line + b"\n" for line in kept))
            self._partial.replace(self.path)

    def erase_all(self) -> int:
        lines, gone = list(_lines(_read(self.path))), []
        for number, line in lines:
            with suppress(CartridgeError):
                gone.append(parse_line(line, self.path, number))
        with self._forgetting(gone):
            self.path.unlink(missing_ok=True)
        return len(lines)

    @contextmanager
    def _forgetting(self, gone: Sequence[Memory]) -> Iterator[None]:
        """The marks go first, or a kill would lose them. A full disk must not stop the erasing."""
        marks = [mark_of(self._user, memory) for memory in gone]
        self._partial.unlink(missing_ok=True)
        with suppress(OSError, CartridgeError):
            _add_marks(self._forgotten, _FORGOTTEN_HEADER, marks)
            marks = []
        yield
        _sync_folder(self.path.parent)
        self.read()
        if marks:
            _add_marks(self._forgotten, _FORGOTTEN_HEADER, marks)


def _marks_in(path: Path) -> list[str]:
    return _read(path).decode("ascii", "ignore").split()


def _add_marks(path: Path, header: bytes, marks: Sequence[str]) -> None:
    data = _read(path)
    lines = "".join(f"{mark}\n" for mark in marks).encode()
    _write(path, len(data), (_line_end(data) if data else header) + lines)


def _refuse_link(path: Path) -> None:
    if path.is_symlink():
        raise CartridgeError(
            f"{path}: this is a link, and memories are never kept through one. Remove it, "
            "or put a copy in its place."
        )


def _read(path: Path) -> bytes:
    _refuse_link(path.parent)
    try:
        return Disk().read(path, limits.MEMORY_FILE_BYTES) or b""
    except CartridgeError:
        if os.path.lexists(path):
            raise
        return b""  # Another process has just erased it.


def _lines(data: bytes) -> Iterator[tuple[int, bytes]]:
    return parsing.numbered_byte_lines(_without_torn_end(data))


def _without_torn_end(data: bytes) -> bytes:
    """A kill leaves the start of a line, and a power cut zeros. Any other fault is a person's."""
    data = data.rstrip(b"\0")
    start = data.rfind(b"\n") + 1
    is_ours = _LINE_START.startswith(data[start : start + len(_LINE_START)])
    return data[:start] if is_ours and parsing.is_cut_short(data[start:]) else data


def _line_end(data: bytes) -> bytes:
    return b"\n" if data and not data.endswith(b"\n") else b""


def _user_of(line: bytes) -> str | None:
    with suppress(ValueError, RecursionError, TypeError, KeyError):
        return str(json.loads(line)["user"])
    return None


def _write(path: Path, start: int, data: bytes) -> None:
    """Puts `data` in place of all that follows `start`."""
    with os.fdopen(os.open(path, _OPENING, 0o600), "wb") as file:
        file.truncate(start)
        file.seek(start)
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    if not start:
        _sync_folder(path.parent)


def _sync_folder(folder: Path) -> None:
    # Windows and some drives cannot do this, and keep names safe by other means.
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)

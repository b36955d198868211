"""Reading users' files within the stated limits, and writing files whole or not at all."""

import errno
import os
import re
import secrets
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeGuard

from offbook import limits
from offbook.errors import InputError, RunError

CARD_SUFFIXES = (".yaml", ".yml", ".json", ".png", ".charx", ".byaf")
PROSE_SUFFIXES = (".txt", ".md", ".markdown")
"""Any such file reads as a system prompt."""

_within_reach: list[Path] = []


@contextmanager
def confined_to(*places: Path) -> Iterator[None]:
    """Meanwhile no thread reads or writes a user's file elsewhere, whatever names or links it."""
    _within_reach[:] = (Path(os.path.realpath(place)) for place in places)
    try:
        yield
    finally:
        _within_reach.clear()


def require_within_reach(path: Path, error: type[InputError] = InputError) -> None:
    if re.search("[\0\ud800-\udc7f\udd00-\udfff]", str(path)):
        raise error(f"{str(path)!r}: it holds a character that no path has. Type it again.")
    if _within_reach and not any(map(Path(os.path.realpath(path)).is_relative_to, _within_reach)):
        raise error(f"{path}: it leads outside {_within_reach[0]}. Copy it into that folder.")


@contextmanager
def open_to_read(path: Path, error: type[InputError] = InputError) -> Iterator[BinaryIO]:
    require_within_reach(path, error)
    try:
        with _open_pipe(path, error) if path.is_fifo() else path.open("rb") as file:
            yield file
    except OSError as cause:
        raise error(f"{path}: cannot read it ({cause.strerror}). Check the path.") from cause


def read_bytes(path: Path, limit: int, error: type[InputError] = InputError) -> bytes:
    with open_to_read(path, error) as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise error(f"{path}: it is over the limit of {limit // limits.MIB} MiB. Make it smaller.")
    return data


def read_text(path: Path, limit: int, error: type[InputError] = InputError) -> str:
    return decode(read_bytes(path, limit, error), path, error)


def decode(data: bytes, place: object, error: type[InputError] = InputError) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as cause:
        line = data.count(b"\n", 0, cause.start) + 1
        raise error(f"{place}, line {line}: this is not UTF-8 text. Save it as UTF-8.") from cause


def write_whole(path: Path, data: bytes) -> None:
    """Replace `path` in one step, so that a crash or a full disk leaves the old file."""
    require_within_reach(path)
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # A pipe or a device must not be replaced.
            return
        target = Path(os.path.realpath(path))
        partial = partial_beside(target)
        try:
            partial.write_bytes(data)
            if target.exists():
                shutil.copymode(target, partial)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as cause:
        if is_disk_full(cause):
            raise disk_full(path) from cause
        raise InputError(f"{path}: cannot write it ({cause.strerror}). Check the path.") from cause


def append_lines(path: Path, lines: bytes, limit: int) -> bool:
    """Returns once the disk has them all. After an OSError, none of them is there.

    False if they would take the file past `limit`, and so were left out.
    """
    with path.open("a+b", buffering=0) as file:
        if size := file.seek(0, os.SEEK_END):
            file.seek(size - 1)
            lines = lines if file.read(1) == b"\n" else b"\n" + lines
        if size + len(lines) > limit:
            return False
        try:
            while lines:
                lines = lines[file.write(lines) :]
            os.fsync(file.fileno())
        except OSError:
            file.truncate(size)
            raise
    return True


def ensure_folder(folder: Path, fix: str = "Check the path.") -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as cause:
        if is_disk_full(cause):
            raise disk_full(folder) from cause
        raise InputError(f"{folder}: cannot make this folder ({cause.strerror}). {fix}") from cause


def partial_beside(path: Path) -> Path:
    """A hidden name under which to make `path`. A kill may leave it, and nothing reads it."""
    return path.with_name(f".offbook-{secrets.token_hex(8)}.partial")


def is_disk_full(error: object) -> TypeGuard[OSError]:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def disk_full(place: object) -> RunError:
    where = f"{place}: the" if place else "The"
    return RunError(f"{where} disk is full. Free some space, then try again.")


def _open_pipe(path: Path, error: type[InputError]) -> BinaryIO:
    """Opening it waits until the other end is opened, so in the end Offbook opens that itself."""
    opened, gave_up = threading.Event(), threading.Event()

    def give_up() -> None:
        while not opened.wait(limits.PIPE_SECONDS):
            gave_up.set()
            with suppress(OSError):
                os.close(os.open(path, os.O_WRONLY | os.O_NONBLOCK))

    threading.Thread(target=give_up, daemon=True).start()
    try:
        file = path.open("rb")
    finally:
        opened.set()
    if gave_up.is_set() and not file.peek(1):
        file.close()
        raise error(
            f"{path}: it is a pipe, and no program opened it to write within the limit of "
            f"{limits.PIPE_SECONDS:g} s. Start that program first, or give a file."
        )
    return file

"""Files in folders, whether on the disk, in a zip archive or in a git commit."""

import os
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterable
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import IO, Literal, Protocol

from offbook import limits
from offbook.character.document import quoted
from offbook.forge.sources.collected import UnreadableError
from offbook.forge.sources.mirror import Steps

EntryKind = Literal["file", "folder", "link", "submodule", "special"]
Member = tuple[Steps, EntryKind, int, Callable[[], bytes]]
"""Its path, its kind, its size, and how to read it."""

_ZIP_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError)
_ESCAPE = re.compile(r"^/|^[A-Za-z]:/|(^|/)\.\.(/|$)")


class Tree(Protocol):
    def entries(self, folder: Steps) -> dict[str, EntryKind]: ...

    def open(self, file: Steps) -> IO[bytes]: ...

    def on_disk(self, steps: Steps) -> Path | None: ...


def read(tree: Tree, file: Steps, limit: int) -> bytes:
    with tree.open(file) as stream:
        if stream.seek(0, os.SEEK_END) > limit:
            raise too_large(limit)
        stream.seek(0)
        return stream.read()


def too_large(limit: int) -> UnreadableError:
    return UnreadableError(f"It is over the limit of {limit // limits.MIB:,} MiB. Split it.")


class Folder:
    def __init__(self, root: Path) -> None:
        self._root = root

    def entries(self, folder: Steps) -> dict[str, EntryKind]:
        with os.scandir(self.on_disk(folder)) as found:
            return {entry.name: _kind(entry) for entry in found}

    def open(self, file: Steps) -> IO[bytes]:
        return self.on_disk(file).open("rb")

    def on_disk(self, steps: Steps) -> Path:
        return self._root.joinpath(*steps)


def _kind(entry: os.DirEntry[str]) -> EntryKind:
    if entry.is_symlink():
        return "link"
    return "folder" if entry.is_dir() else "file" if entry.is_file() else "special"


class Listing:
    """A tree made from a flat list. Its paths are only names: none is ever opened on the disk."""

    def __init__(self, members: Iterable[Member]) -> None:
        self._folders: dict[Steps, dict[str, EntryKind]] = {(): {}}
        self._files: dict[Steps, tuple[int, Callable[[], bytes]]] = {}
        for steps, kind, size, content in members:
            if len(steps) > limits.NESTING:
                raise UnreadableError(f"It nests more than {limits.NESTING} folders deep.")
            for depth, name in enumerate(steps[:-1]):
                self._folders.setdefault(steps[:depth], {})[name] = "folder"
            self._folders.setdefault(steps[:-1], {}).setdefault(steps[-1], kind)
            self._files[steps] = (size, content)

    def entries(self, folder: Steps) -> dict[str, EntryKind]:
        return self._folders[folder]

    def open(self, file: Steps) -> IO[bytes]:
        size, content = self._files[file]
        if size > limits.SOURCE_FILE_BYTES:
            raise too_large(limits.SOURCE_FILE_BYTES)
        return BytesIO(content())

    def on_disk(self, steps: Steps) -> None:
        return None


def zip_tree(stream: IO[bytes], room: int) -> tuple[Listing, int]:
    """With how many bytes it unpacks to, which may be no more than `room`."""
    try:
        archive = zipfile.ZipFile(stream)
    except _ZIP_DAMAGE as cause:
        raise UnreadableError("This zip archive is damaged or cut short. Get it again.") from cause
    size = sum(member.file_size for member in archive.infolist())
    if size > room:
        limit = limits.UNPACKED_BYTES // limits.MIB
        raise UnreadableError(f"It unpacks to over the limit of {limit:,} MiB. Export less.")
    if len(archive.infolist()) > limits.SOURCE_FILES:
        raise UnreadableError(f"It is over the limit of {limits.SOURCE_FILES:,} files.")
    members: list[Member] = []
    for member in archive.infolist():
        name = member.filename.replace("\\", "/")
        if _ESCAPE.search(name):
            raise UnreadableError(
                f"It is refused, since {quoted(name)} in it leads outside its folder. "
                "Export it again."
            )
        if member.flag_bits & 1:
            raise UnreadableError("It is encrypted. Export it without a password.")
        steps = tuple(step for step in name.split("/") if step not in ("", "."))
        if steps and not name.endswith("/"):
            kind: EntryKind = "link" if stat.S_ISLNK(member.external_attr >> 16) else "file"
            members.append((steps, kind, member.file_size, partial(_unpack, archive, member)))
    return Listing(members), size


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    # Python unpacks the other methods with no bound, whatever size the member claims.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UnreadableError("It uses a rare kind of compression. Zip it as deflate.")
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)
    except _ZIP_DAMAGE as cause:
        raise UnreadableError("It is damaged in its archive. Get the archive again.") from cause

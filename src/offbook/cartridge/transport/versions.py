"""What any place that keeps versions must do, and how a folder or a bucket does it.

This is a stored format: `archives/DIGEST.cartridge`, and then `versions/NAME.json` to name one.
"""

import json
import os
import re
import secrets
import shutil
from collections.abc import Generator, Iterable
from contextlib import closing
from pathlib import Path
from typing import Annotated, Protocol

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from offbook import limits
from offbook.cartridge.reading import is_cartridge
from offbook.cartridge.transport.address import DIGEST, TAG
from offbook.errors import CartridgeError, InputError

CHUNK_BYTES = 8 * limits.MIB

Chunks = Generator[bytes, None, None]

_FORMAT = 1
_Hash = Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]


class Version(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    digest: Annotated[str, Field(pattern=f"^{DIGEST}$")]
    """Of the archive."""
    size: Annotated[int, Field(ge=0)]
    content_hash: _Hash
    """The cartridge's, as approvals have it."""
    files_hash: _Hash
    """Of every file but the vectors, whose last digits differ between machines."""
    pushed: Annotated[str, Field(pattern=r"^[0-9T:.+Z-]{1,40}$")]


class Store(Protocol):
    def tags(self) -> list[str]: ...

    def find(self, tag: str) -> Version | None: ...

    def upload(self, archive: Path, version: Version) -> None:
        """No version is changed by this."""
        ...

    def name(self, tag: str, version: Version, *, replace: bool) -> None:
        """In one step. May raise FileExistsError unless `replace`."""
        ...

    def archive_for(self, digest: str) -> str:
        """The digest of the archive that a user means by this one."""
        ...

    def download(self, digest: str) -> Chunks:
        """Unverified. Raises FileNotFoundError if there is no such archive."""
        ...


class Objects(Protocol):
    """Files that appear whole or not at all."""

    def names_in(self, folder: str) -> list[str]: ...

    def read(self, name: str) -> Chunks: ...

    def write(self, name: str, source: Path | bytes, *, replace: bool) -> None: ...


class ObjectStore:
    def __init__(self, objects: Objects, place: object) -> None:
        self._objects, self._place = objects, place

    def tags(self) -> list[str]:
        names = self._objects.names_in("versions")
        return [found[1] for name in names if (found := re.fullmatch(rf"({TAG})\.json", name))]

    def find(self, tag: str) -> Version | None:
        try:
            with closing(self._objects.read(f"versions/{tag}.json")) as chunks:
                fields = small_json(chunks)
        except FileNotFoundError:
            return None
        stated = fields.get("version") if isinstance(fields, dict) else None
        if isinstance(stated, int) and stated > _FORMAT:
            raise CartridgeError(f"{self._place}:{tag} needs a later Offbook. Upgrade Offbook.")
        return parse_version(fields, f"{self._place}:{tag}")

    def upload(self, archive: Path, version: Version) -> None:
        self._objects.write(_archive_name(version.digest), archive, replace=True)

    def name(self, tag: str, version: Version, *, replace: bool) -> None:
        text = json.dumps({"version": _FORMAT} | version.model_dump(), indent=2)
        self._objects.write(f"versions/{tag}.json", f"{text}\n".encode(), replace=replace)

    def archive_for(self, digest: str) -> str:
        return digest

    def download(self, digest: str) -> Chunks:
        return self._objects.read(_archive_name(digest))


class Folder:
    def __init__(self, path: Path) -> None:
        if is_cartridge(path) or (path.exists() and not path.is_dir()):
            what = "a cartridge" if path.is_dir() else "a file"
            raise InputError(
                f"{path}: this is {what}, not a folder of versions. The order is `offbook push "
                "CARTRIDGE TARGET` and `offbook pull SOURCE CARTRIDGE`."
            )
        self._path = path

    def names_in(self, folder: str) -> list[str]:
        return [path.name for path in (self._path / folder).glob("*")]

    def read(self, name: str) -> Chunks:
        if not (self._path / name).is_file():
            raise FileNotFoundError(name)
        with (self._path / name).open("rb") as file:
            while chunk := file.read(CHUNK_BYTES):
                yield chunk

    def write(self, name: str, source: Path | bytes, *, replace: bool) -> None:
        path = self._path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f".offbook-{secrets.token_hex(8)}.partial")
        try:
            if isinstance(source, Path):
                shutil.copyfile(source, partial)
            else:
                partial.write_bytes(source)
            flush(partial)
            if replace or not _linked(partial, path):
                partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


def flush(path: Path) -> None:
    """A drive may be pulled out as soon as the command ends."""
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def small_json(chunks: Iterable[bytes]) -> object:
    """None if it is not JSON, or is too long."""
    try:
        return json.loads(small_bytes(chunks))
    except (ValueError, RecursionError):
        return None


def small_bytes(chunks: Iterable[bytes]) -> bytes:
    """Empty if it is too long."""
    data = bytearray()
    for chunk in chunks:
        data += chunk
        if len(data) > limits.RESPONSE_BYTES:
            return b""
    return bytes(data)


def parse_version(fields: object, place: str) -> Version:
    try:
        return Version.model_validate(fields)
    except ValidationError as cause:
        raise CartridgeError(
            f"{place} is damaged, or is not a cartridge that Offbook pushed. Choose another "
            "version, or replace it with `offbook push --force`."
        ) from cause


def _archive_name(digest: str) -> str:
    return f"archives/{digest.removeprefix('sha256:')}.cartridge"


def _linked(partial: Path, path: Path) -> bool:
    """Of two who link to one name at once, only one succeeds. exFAT has no links."""
    try:
        path.hardlink_to(partial)
    except OSError:
        if path.exists():
            raise FileExistsError(path) from None
        return False
    return True

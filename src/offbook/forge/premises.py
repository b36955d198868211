"""The folder that a forge works in, and its manifest."""

import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from offbook import files, limits, parsing
from offbook.cartridge import manifest as manifests
from offbook.cartridge.folder import DATA, MEMORY, RAW_DATA, VECTORS, Disk
from offbook.cartridge.manifest import (
    DEFAULT_EMBEDDING_MODEL,
    Manifest,
    manifest_bytes,
    new_manifest,
    parse_manifest,
)
from offbook.cartridge.reading import is_cartridge
from offbook.character.identity import id_from_name
from offbook.errors import CartridgeError, InputError, OffbookError
from offbook.forge.order import Order

_IGNORED = f"{MEMORY}/\n{RAW_DATA}/\n{VECTORS}/\n.env\n"
_HALF_WRITTEN = ".offbook-*.partial"
_NOT_CONTENT = (".git", ".DS_Store", "Thumbs.db", "desktop.ini", _HALF_WRITTEN)


@contextmanager
def premises(order: Order) -> Iterator[None]:
    """A new cartridge opens from its first file on, and is taken away again if it is refused."""
    out = order.out
    if is_cartridge(out):
        for folder in (out.resolve(), out / DATA, out / VECTORS):
            for path in Disk().files_in(folder):
                if path.match(_HALF_WRITTEN):
                    path.unlink()
        Disk().files_in(out / RAW_DATA)  # Refuses a link.
        yield
        return
    before = set(out.iterdir()) if out.is_dir() else set()
    if out.is_file() or not all(any(map(path.match, _NOT_CONTENT)) for path in before):
        raise InputError(
            f"{out}: it is in use, and is not a cartridge. Give --out a new or an empty folder."
        )
    made = [folder for folder in (out, *out.parents) if not folder.exists()]
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as cause:
        raise InputError(f"{out}: cannot make it ({cause.strerror}). Check the path.") from cause
    try:
        model = order.embedding_model or DEFAULT_EMBEDDING_MODEL
        manifest = new_manifest(order.name, id_from_name(order.name), model)
        files.write_whole(out / manifests.FILE, manifest_bytes(manifest))
        yield
    except OffbookError:
        for path in set(out.iterdir()) - before:
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        for folder in made:
            if not any(folder.iterdir()):
                folder.rmdir()
        raise


def write_gitignore(out: Path) -> None:
    if not os.path.lexists(path := out / ".gitignore"):
        files.write_whole(path, _IGNORED.encode())


def amended_manifest(order: Order) -> tuple[Manifest, bytes]:
    """As it is now, and its file with only what the order states changed."""
    path = order.out / manifests.FILE
    data = Disk().read(path, limits.TEXT_FILE_BYTES) or b""
    manifest, _ = parse_manifest(data, path)
    text = files.decode(data, path)
    fields = parsing.parse_json(text, path)
    fields["agent_name"] = order.name
    if order.embedding_model:
        fields["embedding_model"] = order.embedding_model
    if order.big_five:
        fields.setdefault("psychometrics", {}).setdefault("big_five", {}).update(order.big_five)
    if fields == parsing.parse_json(text, path):
        return manifest, data
    amended = json.dumps(fields, indent=2, ensure_ascii=False)
    return manifest, f"{amended}\n".encode(errors="backslashreplace")


class Draft(Disk):
    """The disk as it would be with these files written, so that they are read before they are."""

    def __init__(self, pending: Mapping[Path, bytes]) -> None:
        self._pending = pending

    def read(self, path: Path, limit: int) -> bytes | None:
        if path not in self._pending:
            return super().read(path, limit)
        if len(self._pending[path]) > limit:
            raise CartridgeError(
                f"{path}: it would be over the limit of {limit // limits.MIB} MiB. "
                "Forge fewer sources."
            )
        return self._pending[path]

    def files_in(self, folder: Path) -> list[Path]:
        return sorted(
            {*super().files_in(folder), *(p for p in self._pending if p.parent == folder)}
        )

    def write(self) -> None:
        """Only those that differ. An empty file is not made."""
        for path, data in self._pending.items():
            if data != (Disk().read(path, limits.RECORD_FILE_BYTES) or b""):
                path.parent.mkdir(exist_ok=True)
                files.write_whole(path, data)

"""Where things lie in a cartridge's folder, and reading them from the disk or from a git ref."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from offbook import files, limits
from offbook.errors import CartridgeError, InputError

PERSONA = "persona.yaml"
DATA = "data"
VECTORS = "vectors"
MEMORY = "memory"
RAW_DATA = "raw_data"
CERTIFICATION_LOG = "certification_log.txt"

_LIKE_RECORDS = ("", ".json", ".ndjson", ".yaml", ".yml", ".csv", ".md", ".txt")  # "": a folder.
_LIKE_PERSONA = ("persona.yml", "persona.json")


class Tree(Protocol):
    def read(self, path: Path, limit: int) -> bytes | None:
        """None if there is no such file."""
        ...

    def files_in(self, folder: Path) -> list[Path]: ...


class Disk:
    def read(self, path: Path, limit: int) -> bytes | None:
        if not os.path.lexists(path):
            return None
        # A link could put any file on this machine into a prompt, and a pipe would never end.
        if path.is_symlink() or not path.is_file():
            raise CartridgeError(f"{path}: this is not an ordinary file. Put a copy in its place.")
        return files.read_bytes(path, limit, CartridgeError)

    def files_in(self, folder: Path) -> list[Path]:
        if folder.is_symlink():
            raise CartridgeError(
                f"{folder}: this is a link. Put a copy in its place, or name the other "
                "cartridge under `borrow` in manifest.json."
            )
        return sorted(folder.iterdir()) if folder.is_dir() else []


def data_files(folder: Path, tree: Tree) -> list[Path]:
    # Hidden files are editors' and other systems' own, such as macOS's ._NAME.
    return [
        path
        for path in tree.files_in(folder / DATA)
        if path.suffix.lower() == ".jsonl" and not path.name.startswith(".")
    ]


def unread_files(folder: Path, tree: Tree) -> Iterator[str]:
    """Warnings of files that were most likely put there to be used."""
    for path in tree.files_in(folder / DATA):
        is_aside = path.name.upper().startswith((".", "README", "LICEN", "NOTICE"))
        if path.suffix.lower() in _LIKE_RECORDS and not is_aside:
            yield (
                f"{DATA}/{path.name} is not read. Records go in {DATA}/NAME.jsonl, one a line; "
                "give anything else to `offbook forge`."
            )
    with suppress(InputError):  # What is not read cannot be at fault.
        if tree.read(folder / PERSONA, limits.CARD_FILE_BYTES) is None:
            for name in _LIKE_PERSONA:
                if tree.read(folder / name, limits.CARD_FILE_BYTES) is not None:
                    yield f"{name} is not read. Rename it to {PERSONA}."

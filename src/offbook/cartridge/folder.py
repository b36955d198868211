"""Where things lie in a cartridge's folder, and reading them from the disk or from a git ref."""

import os
from pathlib import Path
from typing import Protocol

from offbook import files
from offbook.errors import CartridgeError

PERSONA = "persona.yaml"
DATA = "data"
VECTORS = "vectors"
MEMORY = "memory"
RAW_DATA = "raw_data"
CERTIFICATION_LOG = "certification_log.txt"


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

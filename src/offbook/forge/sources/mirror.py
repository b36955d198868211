"""A folder that holds what was put in it this time, and loses the rest."""

import os
import shutil
from pathlib import Path

from offbook import files
from offbook.errors import StoreError
from offbook.forge.sources.names import marked, portable

Steps = tuple[str, ...]

_PATH_CHARS = 160  # Windows allows 260, the cartridge's own path included.


class Mirror:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._places: dict[tuple[Steps, bool], str] = {}
        self._taken: set[str] = set()
        self._written: dict[str, str] = {}
        self._held: set[str] = set()
        self._folders: set[Path] = set()

    def path(self, steps: Steps) -> Path:
        return self._root / self._place(steps)

    def has(self, steps: Steps) -> bool:
        return self._place(steps).casefold() in self._written

    def put(self, steps: Steps, data: bytes) -> None:
        place = self._place(steps)
        path = self._root / place
        self._written[place.casefold()] = place
        try:
            self._make_folder(path.parent)
            if path.is_symlink() or not path.is_file():
                _remove(path)
            elif path.stat().st_size == len(data) and path.read_bytes() == data:
                return
        except OSError as cause:
            raise _unwritable(path, cause) from cause
        files.write_whole(path, data)

    def hold(self, steps: Steps) -> None:
        """Keep what an earlier time put at `steps`, or under it."""
        place = self._places.get((steps, True)) or self._place(steps)
        self._held.add(place.casefold())

    def prune(self) -> None:
        try:
            for folder, folders, names in os.walk(self._root, topdown=False):
                for path in (Path(folder, name) for name in (*names, *folders)):
                    is_folder = path.is_dir() and not path.is_symlink()
                    if not (any(path.iterdir()) if is_folder else self._is_wanted(path)):
                        _remove(path)
        except OSError as cause:
            raise _unwritable(self._root, cause) from cause

    def _is_wanted(self, path: Path) -> bool:
        place = path.relative_to(self._root)
        if path.is_symlink():
            return False
        if written := self._written.get(place.as_posix().casefold()):
            # After a change of case it is the old copy, unless the disk ignores case.
            return written == place.as_posix() or path.samefile(self._root / written)
        return any(each.as_posix().casefold() in self._held for each in (place, *place.parents))

    def _place(self, steps: Steps, is_folder: bool = False) -> str:
        if len(steps) == 1:
            return steps[0]  # A label, which is portable and has no namesake.
        if (steps, is_folder) not in self._places:
            parent, name = self._place(steps[:-1], is_folder=True), portable(steps[-1])
            if len(parent) + len(name) > _PATH_CHARS:
                parent, name = steps[0], marked(name, steps)
            while f"{parent}/{name}".casefold() in self._taken:
                name = marked(name, (steps, name))
            self._taken.add(f"{parent}/{name}".casefold())
            self._places[steps, is_folder] = f"{parent}/{name}"
        return self._places[steps, is_folder]

    def _make_folder(self, folder: Path) -> None:
        if folder in self._folders:
            return
        if folder != self._root:
            self._make_folder(folder.parent)
            if folder.is_symlink() or not folder.is_dir():
                _remove(folder)
        folder.mkdir(parents=True, exist_ok=True)
        self._folders.add(folder)


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _unwritable(path: Path, cause: OSError) -> StoreError:
    return StoreError(f"{path}: cannot write there ({cause.strerror}). Check the folder and disk.")

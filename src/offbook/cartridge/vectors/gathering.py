"""Getting a vector for each text: from cartridges, from the cache, or else from the model."""

import os
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from offbook import limits
from offbook.cache import cache_folder
from offbook.cartridge import manifest as manifests
from offbook.cartridge.folder import VECTORS, Disk
from offbook.cartridge.vectors import Progress, parts
from offbook.cartridge.vectors.parts import UnusableError
from offbook.errors import CartridgeError
from offbook.hashing import digest
from offbook.models.embedders import TextEmbedder, Vectors
from offbook.models.embedders.names import canonical_name

_SPOT_CHECKS = 3
_SAME = 0.98  # The cosine between one model's vectors for one text. Servers vary a little.
_STEP = 32  # Texts between reports of progress.
_UNUSED_SECONDS = 30 * 24 * 3600  # After which a part leaves the cache.

_Found = dict[bytes, Vectors]


def agrees(stored: Vectors, fresh: Vectors) -> bool:
    return stored.shape == fresh.shape and float(stored @ fresh) >= _SAME


class Gathering:
    def __init__(self, texts: Iterable[str], embedder: TextEmbedder) -> None:
        self._embedder = embedder
        self._wanted = [(parts.key_of(text, embedder), text) for text in texts]
        self._texts = dict(self._wanted)
        self._found: _Found = {}
        self._cache = cache_folder() / VECTORS / digest(embedder.identity)

    def gather(self, homes: Iterable[Path], progress: Progress) -> list[Vectors]:
        """In the texts' order. Only the cache is written to."""
        for home in homes:
            if self._shares_model(home):
                self._take_from_home(home / VECTORS)
        self._take_from_cache()
        self._embed_into(self._cache, progress)
        return [self._found[key] for key, _ in self._wanted]

    def update(self, folder: Path, progress: Progress) -> int:
        settled, loose = self._sort_parts(folder)
        lacked = len(self._texts) - len(self._found)
        if self._texts:
            parts.write_label(folder, self._embedder)
        self._take_from_cache()
        unsettled = sorted(self._found.keys() - settled)
        # What is kept is written before its old part goes.
        written = {self._write(folder, keys) for keys in _in_parts(unsettled)}
        for path in (loose - written).union(folder.glob(".offbook-*.partial")):
            path.unlink(missing_ok=True)
        self._embed_into(folder, progress)
        if not self._texts:
            (folder / parts.LABEL).unlink(missing_ok=True)
        return lacked

    def _sort_parts(self, folder: Path) -> tuple[set[bytes], set[Path]]:
        """Drops what is unusable. Gives the keys in parts that can stay, and the other parts."""
        settled: set[bytes] = set()
        loose: set[Path] = set()
        short: dict[Path, set[bytes]] = {}
        paths = parts.parts_in(folder)
        for path in paths:
            try:
                part = parts.read_part(path)
            except UnusableError:
                path.unlink()
                continue
            rows = self._wanted_rows(part)
            self._found |= rows
            if len(rows) < len(part):
                loose.add(path)
            elif len(part) < parts.ROWS:
                short[path] = set(rows)
            else:
                settled |= rows.keys()
        try:
            parts.check_label(folder, self._embedder)
        except UnusableError:
            (folder / parts.LABEL).unlink()
        if not self._are_sound(self._found):
            self._found = {}
            for path in paths:
                path.unlink(missing_ok=True)
            return set(), set()
        # While nothing changes, no file does.
        if loose or len(self._found) < len(self._texts):
            return settled, loose | short.keys()
        return settled.union(*short.values()), loose

    def _shares_model(self, home: Path) -> bool:
        """A baseline's home is today's folder, which may have moved to another model."""
        path = home / manifests.FILE
        try:
            data = Disk().read(path, limits.TEXT_FILE_BYTES) or b""
            manifest, _ = manifests.parse_manifest(data, path)
        except CartridgeError:
            return False
        return canonical_name(manifest.embedding_model) == self._embedder.name

    def _take_from_home(self, folder: Path) -> None:
        found: _Found = {}
        try:
            paths = parts.parts_in(folder)
            parts.check_label(folder, self._embedder)
            for path in paths:
                found |= self._wanted_rows(parts.read_part(path))
            if not self._are_sound(found):
                raise UnusableError(f"they are not what {self._embedder.name} gives here")
        except UnusableError as error:
            raise CartridgeError(
                f"{folder}: these vectors cannot be used, since {error}. Forge the cartridge "
                "again, or delete this folder; either way its records are embedded afresh."
            ) from error
        self._found |= found

    def _take_from_cache(self) -> None:
        if len(self._found) == len(self._texts):
            return
        found: _Found = {}
        used = []
        for path in parts.parts_in(self._cache):
            with suppress(OSError):  # Other processes tidy the cache too.
                try:
                    rows = self._wanted_rows(parts.read_part(path))
                except UnusableError:
                    path.unlink()
                    continue
                if rows:
                    found |= rows
                    used.append(path)
                    os.utime(path)
                elif path.stat().st_mtime < time.time() - _UNUSED_SECONDS:
                    path.unlink()
        if self._are_sound(found):
            self._found = found | self._found
        else:
            for path in used:
                path.unlink(missing_ok=True)

    def _wanted_rows(self, part: parts.Part) -> _Found:
        rows = zip(part["key"].tolist(), part["vector"], strict=True)
        return {key: vector for key, vector in rows if key in self._texts}

    def _are_sound(self, found: _Found) -> bool:
        keys = sorted(found)[:_SPOT_CHECKS]
        fresh = self._embedder.embed([self._texts[key] for key in keys])
        return len({len(vector) for vector in found.values()}) <= 1 and all(
            agrees(found[key], vector) for key, vector in zip(keys, fresh, strict=True)
        )

    def _embed_into(self, folder: Path, progress: Progress) -> None:
        missing = [key for key in self._texts if key not in self._found]
        done = 0
        for keys in _in_parts(missing):
            try:
                for start in range(0, len(keys), _STEP):
                    progress(done, len(missing))
                    step = keys[start : start + _STEP]
                    rows = self._embedder.embed([self._texts[key] for key in step])
                    self._found.update(zip(step, rows, strict=True))
                    done += len(step)
            finally:  # Ctrl-C, or a server's failure, keeps what was paid for.
                if embedded := [key for key in keys if key in self._found]:
                    self._write(folder, embedded)
        if missing:
            progress(done, len(missing))

    def _write(self, folder: Path, keys: Sequence[bytes]) -> Path:
        return parts.write_part(folder, keys, np.stack([self._found[key] for key in keys]))


def _in_parts(keys: list[bytes]) -> Iterator[list[bytes]]:
    return (keys[start : start + parts.ROWS] for start in range(0, len(keys), parts.ROWS))

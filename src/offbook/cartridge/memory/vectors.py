"""Memories' vectors, in the cache. They can give a text away, so forgetting erases them too."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import TYPE_CHECKING, Any

from offbook.cache import cache_folder
from offbook.errors import StoreError
from offbook.hashing import digest

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from offbook.models.embedders import TextEmbedder

_BATCH = 256


class VectorCache:
    """One file for each user, keyed by text, so that it follows a cartridge that is moved."""

    def __init__(self, user: str) -> None:
        self._path = cache_folder() / "memories" / f"{digest(user)}.sqlite"
        self._held: dict[str, bytes] = {}

    def rows(self, texts: Sequence[str], embedder: "TextEmbedder") -> "NDArray[Any]":
        import numpy as np

        model = digest(embedder.identity)
        held = {text: self._held[text] for text in texts if text in self._held}
        wanted = {digest(text): text for text in texts if text not in held}
        with suppress(sqlite3.Error, OSError), self._opened() as database:
            query = "SELECT vector FROM vectors WHERE text = ? AND model = ?"
            for key, text in wanted.items():
                if row := database.execute(query, (key, model)).fetchone():
                    held[text] = row[0]
        missing = [text for text in wanted.values() if text not in held]
        for start in range(0, len(missing), _BATCH):
            batch = missing[start : start + _BATCH]
            held.update(zip(batch, (row.tobytes() for row in embedder.embed(batch)), strict=True))
            with suppress(sqlite3.Error, OSError), self._opened() as database:
                database.executemany(
                    "INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)",
                    [(digest(text), model, held[text]) for text in batch],
                )
        self._held = held
        joined = b"".join(held[text] for text in texts)
        return np.frombuffer(joined, np.float32).reshape(len(texts), -1)

    def erase(self, texts: Iterable[str] | None = None) -> None:
        """By default, all."""
        self._held = {}
        if texts is not None and self._path.exists():
            with suppress(sqlite3.Error, OSError):
                with self._opened() as database:
                    keys = [(digest(text),) for text in texts]
                    database.executemany("DELETE FROM vectors WHERE text = ?", keys)
                return
        try:
            self._remove()
        except OSError as error:
            raise StoreError(
                f"{self._path}: cannot erase these cached vectors ({error.strerror}). "
                "Delete the file."
            ) from error

    def _remove(self) -> None:
        for path in (self._path, self._path.with_suffix(".sqlite-journal")):
            if path.exists():
                path.unlink()

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            with closing(sqlite3.connect(self._path)) as database, database:
                database.execute("PRAGMA secure_delete = ON")
                database.execute(
                    "CREATE TABLE IF NOT EXISTS vectors "
                    "(text TEXT, model TEXT, vector BLOB, PRIMARY KEY (text, model))"
                )
                yield database
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                self._remove()
            raise

"""The SQLite file: opening it, transactions, and its faults in plain words."""

import copy
import os
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, Self

from offbook.errors import StoreError
from offbook.evidence.migrations import FORMAT_VERSION, migrate, stored_version
from offbook.files import is_disk_full, partial_beside, require_within_reach

FILE_NAME = "evidence.sqlite"
# Long enough for a report to finish reading. A run keeps the file open for minutes.
ALONE_WAIT_SECONDS = 3
WAIT_SECONDS = 30

_DISK = (
    "the disk is full or cannot be written to. What was stored is intact: free some space, "
    "and the same command continues"
)
_DAMAGED = "it is damaged, or is not Offbook's evidence. Move it aside, or choose another --store"
_NO_ACCESS = "it cannot be opened for writing. Check its permissions, or choose another --store"
_FAULTS = {
    sqlite3.SQLITE_FULL: _DISK,
    sqlite3.SQLITE_IOERR: _DISK,
    sqlite3.SQLITE_CANTOPEN: _NO_ACCESS,
    sqlite3.SQLITE_READONLY: _NO_ACCESS,
    sqlite3.SQLITE_BUSY: "another command is keeping it locked. Let that finish, then try again",
}
_WITH_RECORDS = ("runs", "gradings", "gates", "benches", "bench_findings", "panels")


class Database:
    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        _require_recent_sqlite()
        require_within_reach(self.path)
        make_folder(folder)
        is_read_only = self.path.is_file() and not all(
            os.access(each, os.W_OK) for each in (self.path, folder)
        )
        with self._explaining_faults():
            self._connection = sqlite3.connect(
                ":memory:" if is_read_only else self.path,
                timeout=WAIT_SECONDS,
                isolation_level=None,
            )
        try:
            if is_read_only:
                self._copy_from_file()
            self._prepare()
            self.rows(f"PRAGMA query_only = {is_read_only}")
        except StoreError:
            self.close()
            raise

    def rows(self, sql: str, *values: object) -> list[sqlite3.Row]:
        with self._explaining_faults():
            return self._connection.execute(sql, values).fetchall()

    def each_row(self, sql: str, *values: object) -> Iterator[sqlite3.Row]:
        """For more rows than should be in memory at once."""
        with self._explaining_faults():
            # A bare cursor would be closed with this generator, which fails once the store is.
            yield from chain(self._connection.execute(sql, values))

    def value(self, sql: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(sql, *values)
        return rows[0][0] if rows else None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._explaining_faults(), self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield

    def size(self) -> int:
        """In bytes, without the write-ahead log."""
        return int(self.value("PRAGMA page_count") * self.value("PRAGMA page_size"))

    def shut_others_out(self) -> None:
        """Until this closes. It is refused while any other command has the file open."""
        self.rows(f"PRAGMA busy_timeout = {ALONE_WAIT_SECONDS * 1000:.0f}")
        self.rows("PRAGMA locking_mode = EXCLUSIVE")
        with self.transaction():
            pass

    @contextmanager
    def draft(self) -> Iterator[Self]:
        """A copy in memory, none of which spills into a temporary file."""
        draft = copy.copy(self)
        draft._connection = sqlite3.connect(":memory:", isolation_level=None)
        with closing(draft):
            draft._connection.row_factory = sqlite3.Row
            with self._explaining_faults():
                self._connection.backup(draft._connection)
            draft.rows("PRAGMA temp_store = MEMORY")
            draft.rows("PRAGMA secure_delete = ON")
            yield draft

    def replace_with(self, draft: Self) -> None:
        """One transaction, which needs free space only for the draft and overwrites every page."""
        self.rows("PRAGMA synchronous = FULL")
        with self._explaining_faults():
            draft._connection.backup(self._connection)
        self.rows("PRAGMA wal_checkpoint(TRUNCATE)")

    def require_sound(self) -> None:
        """Reads the whole file, so it is for when something has gone wrong already."""
        checks = (
            "SELECT integrity_check FROM pragma_integrity_check WHERE integrity_check <> 'ok'",
            "SELECT 'a row of ' || parent || ' is missing' FROM pragma_foreign_key_check",
            *(
                f"SELECT 'a record in {table} is garbled' FROM {table} "
                "WHERE record IS NOT NULL AND NOT json_valid(record)"
                for table in _WITH_RECORDS
            ),
        )
        for check in checks:
            if found := self.value(f"{check} LIMIT 1"):
                raise StoreError(f"{self.path}: {_DAMAGED} ({found.splitlines()[-1]}).")

    def close(self) -> None:
        self._connection.close()

    def _copy_from_file(self) -> None:
        # Even a reader would make a write-ahead log beside the file, unless told there is none.
        has_log = self.path.with_name(f"{FILE_NAME}-wal").exists()
        address = f"{self.path.resolve().as_uri()}?{'mode=ro' if has_log else 'immutable=1'}"
        with (
            self._explaining_faults(),
            closing(sqlite3.connect(address, uri=True, timeout=WAIT_SECONDS)) as original,
        ):
            original.backup(self._connection)

    def _readable_version(self, fix: str) -> int:
        with self._explaining_faults():
            version = stored_version(self._connection)
        if version > FORMAT_VERSION:
            raise StoreError(
                f"{self.path}: a newer Offbook wrote it (format {version}; this one reads up to "
                f"{FORMAT_VERSION}). {fix}"
            )
        return version

    def _prepare(self) -> None:
        self._connection.row_factory = sqlite3.Row
        version = self._readable_version("Upgrade Offbook, or choose another --store.")
        self._use_a_write_ahead_log()
        # With a write-ahead log this survives a killed process, and costs no sync for each reply.
        self.rows("PRAGMA synchronous = NORMAL")
        if version < FORMAT_VERSION:
            with self.transaction():
                migrate(self._connection)

    def _use_a_write_ahead_log(self) -> None:
        """If two commands make this change at once, SQLite refuses one without waiting."""
        deadline = time.monotonic() + WAIT_SECONDS
        with self._explaining_faults():
            while True:
                try:
                    self._connection.execute("PRAGMA journal_mode = WAL").fetchall()
                    return
                except sqlite3.OperationalError as error:
                    if _primary_code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                        raise
                time.sleep(0.01)

    @contextmanager
    def _explaining_faults(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
            raise  # Offbook's own fault, not the store's.
        except sqlite3.DatabaseError as error:
            advice = _FAULTS.get(_primary_code(error), _DAMAGED)
            # SQLite says the same of a file that it may not make and of one that has no room.
            if advice is _NO_ACCESS and _is_full(self.path.parent):
                advice = _DISK
            raise StoreError(f"{self.path}: {advice} ({error}).") from error


def _require_recent_sqlite() -> None:
    """An older one has no RETURNING, and its complaint would read as damage to the store."""
    if sqlite3.sqlite_version_info < (3, 35):
        raise StoreError(
            f"This Python uses SQLite {sqlite3.sqlite_version}, and evidence needs 3.35 or later. "
            "Install Offbook in a Python that brings its own, such as uv's or conda's."
        )


def _is_full(folder: Path) -> bool:
    """A drive that is read-only has no room either."""
    return os.access(folder, os.W_OK) and not shutil.disk_usage(folder).free


def _primary_code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def make_folder(folder: Path) -> None:
    """In one step, so that no kill or full disk leaves a store that git would not ignore."""
    if folder.is_dir():
        return
    partial = partial_beside(folder)
    try:
        partial.mkdir(parents=True)
        (partial / ".gitignore").write_text("*\n")
        partial.rename(folder)
    except OSError as error:
        shutil.rmtree(partial, ignore_errors=True)
        if folder.is_dir():  # Another command was first.
            return
        if is_disk_full(error):
            raise StoreError(f"{folder}: {_DISK}.") from error
        raise StoreError(
            f"{folder}: cannot keep evidence there ({error.strerror}). Choose another --store."
        ) from error

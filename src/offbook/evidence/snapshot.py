"""Reading another store without changing it."""

import sqlite3
from pathlib import Path

from offbook.errors import StoreError
from offbook.evidence.database import FILE_NAME, Database
from offbook.evidence.migrations import migrate


class Snapshot(Database):
    """A copy in memory, brought up to today's format and known to be sound."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        self._connection = sqlite3.connect(":memory:", isolation_level=None)
        self._connection.row_factory = sqlite3.Row
        try:
            with self._explaining_faults():
                self._read()
            self.require_sound()
        except StoreError:
            self.close()
            raise

    def _read(self) -> None:
        self._copy_from_file()
        if self._readable_version("Upgrade Offbook.") < 1:
            raise StoreError(f"{self.path}: it is empty, or is not Offbook's evidence.")
        migrate(self._connection)

"""Panels: what each one found, as far as the privacy setting allows."""

import json
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, get_args

from offbook.evidence.database import Database
from offbook.evidence.keeping import Keep

PREFIX = "panel-"
_FULLEST_FIRST = get_args(Keep)


def is_panel_name(typed: str) -> bool:
    """A card's file may begin in the same way."""
    return typed.startswith(PREFIX) and not Path(typed).exists()


class StoredPanel(NamedTuple):
    name: str
    target_id: str
    paths: tuple[str, ...]


class Panels:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(
        self, name: str, *, target_id: str, paths: Sequence[str], keep: Keep, record: str | None
    ) -> None:
        """It becomes the latest, in place of any of the same name. Only pruning erases text."""
        created = time.time()
        earlier = self._database.rows(
            "SELECT created, keep, record FROM panels WHERE name = ?", name
        )
        if earlier and _FULLEST_FIRST.index(earlier[0][1]) < _FULLEST_FIRST.index(keep):
            created, keep, record = earlier[0]
        self._database.rows(
            "INSERT OR REPLACE INTO panels VALUES (NULL, ?, ?, ?, ?, ?, ?)",
            *(name, created, target_id, json.dumps(paths), keep, record),
        )

    def all(self) -> list[StoredPanel]:
        """Oldest first."""
        rows = self._database.rows("SELECT name, target_id, paths FROM panels ORDER BY id")
        return [StoredPanel(name, target, tuple(json.loads(paths))) for name, target, paths in rows]

    def record(self, name: str) -> str | None:
        """JSON, which `offbook.panel.results` defines. None if it was not kept."""
        record: str | None = self._database.value("SELECT record FROM panels WHERE name = ?", name)
        return record

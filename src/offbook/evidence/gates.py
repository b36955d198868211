"""Gates: each verdict as it was given, and the runs that it rests on."""

import time
from collections.abc import Iterable
from typing import NamedTuple

from offbook.evidence.database import Database

A_TRYOUT = "(json_extract(gates.record, '$.purpose') IS NOT NULL)"


class StoredGate(NamedTuple):
    name: str
    created: float
    record: str
    """JSON, which `offbook.gate.records` defines."""


class Gates:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, name: str, record: str, runs: Iterable[str]) -> None:
        gate = self._database.value(
            "INSERT INTO gates VALUES (NULL, ?, ?, ?) RETURNING id", name, time.time(), record
        )
        for run in runs:
            self._database.rows(
                "INSERT OR IGNORE INTO gate_runs SELECT ?, id FROM runs WHERE name = ?", gate, run
            )

    def of_shards(self, shards: int) -> list[StoredGate]:
        """The newest gate of each of that many shards, newest first."""
        # Beside max(), SQLite takes the other columns from the greatest row.
        rows = self._database.rows(
            "SELECT name, max(created), record FROM gates "
            "WHERE json_extract(record, '$.shard.of') = ? "
            "GROUP BY json_extract(record, '$.shard.number') ORDER BY 2 DESC",
            shards,
        )
        return [StoredGate(*row) for row in rows]

    def latest(
        self, *, name: str | None = None, run: str | None = None, card_id: str | None = None
    ) -> StoredGate | None:
        """The newest of those that match every argument given.

        A tryout's is found only by its name, or its run's.
        """
        rows = self._database.rows(
            "SELECT gates.name, gates.created, gates.record FROM gates "
            "LEFT JOIN gate_runs ON gate_runs.gate = gates.id "
            "LEFT JOIN runs ON runs.id = gate_runs.run "
            "WHERE (?1 IS NULL OR gates.name = ?1) AND (?2 IS NULL OR runs.name = ?2) "
            "AND (?3 IS NULL OR runs.card_id = ?3) "
            f"AND (coalesce(?1, ?2) IS NOT NULL OR NOT {A_TRYOUT}) ORDER BY gates.id DESC LIMIT 1",
            name,
            run,
            card_id,
        )
        return StoredGate(*rows[0]) if rows else None

"""Bench runs: the replies that each rests on, and, kept apart, what was made of them."""

import secrets
import time
from collections.abc import Iterable
from typing import NamedTuple

from offbook.evidence.database import Database
from offbook.evidence.replies import StoredReply, stored_reply


class StoredBench(NamedTuple):
    id: int
    name: str
    fingerprint: str
    """A hash of all that decides its requests."""
    draw: int
    started: float
    worked: float
    """When the last command began to work on it."""
    seconds: float
    finished: bool
    record: str
    """JSON, which `offbook.bench.records` defines."""


class Place(NamedTuple):
    item: str
    repeat: int
    turn: int


class BenchTurn(NamedTuple):
    stored: StoredReply
    drawn_in: float | None
    """The `worked` of the command that drew it; None if another run did."""
    seconds: float | None
    session: str | None
    """An app's name for the conversation."""
    grades: str | None
    """JSON. None if the reply is not scored."""


class Finding(NamedTuple):
    created: float
    record: str
    """JSON, defined where its kind is made. It quotes no reply, so it outlives their text."""


class Benches:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[StoredBench]:
        """The one last worked on comes last."""
        rows = self._database.rows("SELECT * FROM benches ORDER BY worked, id")
        return [StoredBench(*row) for row in rows]

    def begin(self, fingerprint: str, draw: int, record: str) -> StoredBench:
        now = time.time()
        name = f"bench-{time.strftime('%Y%m%d-%H%M%S', time.gmtime(now))}-{secrets.token_hex(2)}"
        (row,) = self._database.rows(
            "INSERT INTO benches VALUES (NULL, ?, ?, ?, ?, ?, 0, 0, ?) RETURNING *",
            *(name, fingerprint, draw, now, now, record),
        )
        return StoredBench(*row)

    def save(self, bench: StoredBench) -> None:
        self._database.rows(
            "UPDATE benches SET fingerprint = ?, worked = ?, finished = ?, record = ? WHERE id = ?",
            *(bench.fingerprint, bench.worked, bench.finished, bench.record, bench.id),
        )

    def is_held(self, bench: StoredBench) -> bool:
        """False once a later command has begun to work on it."""
        worked = self._database.value("SELECT worked FROM benches WHERE id = ?", bench.id)
        return bool(worked == bench.worked)

    def note_seconds(self, bench: int, seconds: float) -> None:
        self._database.rows("UPDATE benches SET seconds = ? WHERE id = ?", seconds, bench)

    def put_turn(self, bench: int, place: Place, turn: BenchTurn) -> None:
        self._database.rows(
            "INSERT OR REPLACE INTO bench_turns VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            *(bench, *place, turn.stored.id, *turn[1:]),
        )

    def drop_turns(self, bench: int, since: Place) -> None:
        """That turn of a dialogue and the later ones. Their replies stay."""
        self._database.rows(
            "DELETE FROM bench_turns WHERE bench = ? AND item = ? AND repeat = ? AND turn >= ?",
            *(bench, *since),
        )

    def turns(self, bench: int) -> dict[Place, BenchTurn]:
        rows = self._database.rows(
            "SELECT replies.*, item, repeat, turn, drawn_in, seconds, session, grades "
            "FROM bench_turns JOIN replies ON replies.id = reply WHERE bench = ?",
            bench,
        )
        return {
            Place(row["item"], row["repeat"], row["turn"]): BenchTurn(
                stored_reply(row), row["drawn_in"], row["seconds"], row["session"], row["grades"]
            )
            for row in rows
        }

    def seconds_for(self, reply: int) -> float | None:
        """How long it took in the run that drew it."""
        seconds: float | None = self._database.value(
            "SELECT max(seconds) FROM bench_turns WHERE reply = ?", reply
        )
        return seconds

    def add_finding(self, kind: str, runs: Iterable[str], record: str) -> None:
        """About one run or two, by name. It goes when either does."""
        first, second = _both(runs)
        self._database.rows(
            "INSERT INTO bench_findings VALUES (NULL, ?, ?, ?, ?, ?)",
            *(kind, first, second, time.time(), record),
        )

    def findings(self, kind: str, runs: Iterable[str]) -> list[Finding]:
        """About just these runs, in either order; oldest first."""
        rows = self._database.rows(
            "SELECT created, record FROM bench_findings "
            "WHERE kind = ? AND first = ? AND second = ? ORDER BY id",
            *(kind, *_both(runs)),
        )
        return [Finding(*row) for row in rows]


def _both(runs: Iterable[str]) -> tuple[str, str]:
    names = sorted(runs)
    return names[0], names[-1]

"""Runs: which replies each one rests on, and, kept apart, how they were graded."""

import math
import secrets
import sqlite3
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from offbook.evidence.database import Database
from offbook.evidence.keeping import Keep, keeps
from offbook.evidence.replies import StoredReply, stored_reply

# A gate is stored only when it ends, so the runs of an interrupted one are known by their record.
FOR_A_GATE = (
    "(runs.id IN (SELECT run FROM gate_runs) OR json_extract(runs.record, '$.sequential') IS 1)"
)
FOR_A_TRYOUT = "(json_extract(runs.record, '$.purpose') IS NOT NULL)"

_TURN_KEY = "arm, probe, depth, boundary, repeat, turns.turn"
_TURN = f"{_TURN_KEY}, turns.id AS turn_id, wording, history, drawn_in, replies.*"
_FROM_TURNS = "FROM turns JOIN replies ON replies.id = turns.reply"
_IN_ORDER = f"ORDER BY {_TURN_KEY}"


@dataclass(frozen=True, slots=True, kw_only=True)
class StoredRun:
    id: int
    name: str
    fingerprint: str
    """A hash of all that decides its trials and their grades."""
    card_id: str
    model: str
    draw: int
    """Goes into every seed. Each `--fresh` takes a new one."""
    fresh: bool
    started: float
    sitting: int
    """Numbers the commands that have used the store; this is the last to have worked on the run."""
    seconds: float
    finished: bool
    record: str
    """JSON, which `offbook.run.records` defines."""


class TurnKey(NamedTuple):
    arm: str
    probe: str
    depth: int
    boundary: str
    repeat: int
    turn: int


@dataclass(frozen=True, slots=True, kw_only=True)
class StoredTurn:
    id: int
    key: TurnKey
    wording: int
    history: int
    stored: StoredReply
    drawn_in: int | None
    """The sitting that drew the reply; None if another run did."""


class StoredGrading(NamedTuple):
    id: int
    created: float
    record: str
    keep: Keep


class StoredGrade(NamedTuple):
    passed: bool | None
    reason: str
    span: tuple[int, int] | None

    def as_kept(self, keep: Keep) -> "StoredGrade":
        """A reason can quote the reply, so it is kept only where the reply is."""
        return self if keeps(keep, self.passed) else StoredGrade(self.passed, "", None)


class Runs:
    def __init__(self, database: Database) -> None:
        self._database = database

    def latest(
        self,
        *,
        name: str | None = None,
        fingerprint: str | None = None,
        card_id: str | None = None,
        model: str | None = None,
        outside_gates: bool = False,
        before_sitting: int | None = None,
    ) -> StoredRun | None:
        """The run last worked on, of those that match every argument given.

        A tryout's is found only by its name, fingerprint or model.
        """
        rows = self._database.rows(
            "SELECT * FROM runs WHERE name = coalesce(?, name) "
            "AND fingerprint = coalesce(?, fingerprint) AND card_id = coalesce(?, card_id) "
            "AND model = coalesce(?, model) "
            f"AND NOT (? AND {FOR_A_GATE}) AND (? OR NOT {FOR_A_TRYOUT}) "
            "AND coalesce(sitting < ?, 1) ORDER BY sitting DESC LIMIT 1",
            name,
            fingerprint,
            card_id,
            model,
            outside_gates,
            bool(name or fingerprint or model),
            before_sitting,
        )
        return _stored_run(rows[0]) if rows else None

    def all(self) -> list[StoredRun]:
        return [_stored_run(row) for row in self._database.rows("SELECT * FROM runs ORDER BY id")]

    def unused_draw(self) -> int:
        draws = "SELECT draw FROM draws UNION ALL SELECT draw FROM runs"
        return int(self._database.value(f"SELECT coalesce(max(draw), 0) + 1 FROM ({draws})"))

    def draw_in_use(self, *, card_id: str, model: str) -> int:
        """That of the card's last run on this model, even if the run has been pruned."""
        draw = self._database.value(
            "SELECT draw FROM draws WHERE card_id = ? AND model = ? ORDER BY sitting DESC LIMIT 1",
            *(card_id, model),
        )
        return int(draw or 0)

    def answered_as(self, run: StoredRun, seconds_before: float) -> set[str]:
        """The models named in replies with the run's seeds, since that long before it began."""
        rows = self._database.rows(
            "SELECT json_extract(gradings.record, '$.answered_as') FROM gradings "
            "JOIN runs ON runs.id = run WHERE card_id = ? AND model = ? AND draw = ? "
            "AND created + seconds >= ?",
            *(run.card_id, run.model, run.draw, run.started - seconds_before),
        )
        return {name for (name,) in rows if name}

    def abandon_fresh(self, model: str) -> None:
        """After this, `--fresh` continues none of the model's unfinished runs."""
        self._database.rows("UPDATE runs SET fresh = 0 WHERE model = ? AND NOT finished", model)

    def note_attempt(self, run: StoredRun, version: str, seed: int) -> int:
        """Make the run's draw the one in use for its card and model.

        Gives how many sets of seeds that version of the card has been run with there.
        """
        card = (run.card_id, run.model, version)
        self._database.rows(
            "INSERT OR REPLACE INTO draws VALUES (?, ?, ?, ?, ?, ?)",
            *(*card, str(seed), run.draw, run.sitting),
        )
        return int(
            self._database.value(
                "SELECT count(*) FROM draws WHERE card_id = ? AND model = ? AND version = ?", *card
            )
        )

    def begin(
        self, *, fingerprint: str, card_id: str, model: str, draw: int, fresh: bool, record: str
    ) -> StoredRun:
        now = time.time()
        name = f"{time.strftime('%Y%m%d-%H%M%S', time.gmtime(now))}-{secrets.token_hex(2)}"
        (row,) = self._database.rows(
            "INSERT INTO runs (name, fingerprint, card_id, model, draw, fresh, started, sitting, "
            "record) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING *",
            *(name, fingerprint, card_id, model, draw, fresh, now, self._next_sitting(), record),
        )
        return _stored_run(row)

    def resume(self, run: StoredRun) -> StoredRun:
        (row,) = self._database.rows(
            "UPDATE runs SET sitting = ? WHERE id = ? RETURNING *", self._next_sitting(), run.id
        )
        return _stored_run(row)

    def amend(self, run: StoredRun, record: str) -> None:
        self._database.rows("UPDATE runs SET record = ? WHERE id = ?", record, run.id)

    def note_progress(self, run: StoredRun, seconds: float, *, finished: bool = False) -> None:
        self._database.rows(
            "UPDATE runs SET seconds = ?, finished = ? WHERE id = ?", seconds, finished, run.id
        )

    def finish(self, name: str) -> None:
        self._database.rows("UPDATE runs SET finished = 1 WHERE name = ?", name)

    def add_turn(
        self, run: StoredRun, key: TurnKey, *, wording: int, history: int, reply: int, drawn: bool
    ) -> int:
        """Point this turn at `reply`. One that already points there keeps who drew it."""
        return int(
            self._database.value(
                "INSERT INTO turns VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) "
                "ON CONFLICT (run, arm, probe, depth, boundary, repeat, turn) DO UPDATE SET "
                "drawn_in = CASE reply WHEN excluded.reply THEN drawn_in "
                "ELSE excluded.drawn_in END, reply = excluded.reply RETURNING id",
                *(run.id, *key, wording, history, reply, run.sitting if drawn else None),
            )
        )

    def turns(self, run: StoredRun, *, before: float = math.inf) -> list[StoredTurn]:
        """In repeat order within each cell, however they arrived. `before` is of their replies."""
        rows = self._database.rows(
            f"SELECT {_TURN} {_FROM_TURNS} WHERE run = ? AND created < ? {_IN_ORDER}",
            run.id,
            before,
        )
        return [_stored_turn(row) for row in rows]

    def turns_in_arm(self, run: StoredRun, arm: str) -> list[StoredTurn]:
        rows = self._database.rows(
            f"SELECT {_TURN} {_FROM_TURNS} WHERE run = ? AND arm = ? {_IN_ORDER}", run.id, arm
        )
        return [_stored_turn(row) for row in rows]

    def graded_turns(
        self, run: StoredRun, grading: int, depth: int | None = None
    ) -> Iterator[tuple[StoredTurn, StoredGrade | None]]:
        """As `turns`, but one at a time, and each with its grade if it has one."""
        rows = self._database.each_row(
            f"SELECT {_TURN}, grading, passed, reason, span_start, span_end {_FROM_TURNS} "
            "LEFT JOIN grades ON grading = ? AND grades.turn = turns.id "
            f"WHERE run = ? AND depth = coalesce(?, depth) {_IN_ORDER}",
            *(grading, run.id, depth),
        )
        for row in rows:
            yield _stored_turn(row), stored_grade(row) if row["grading"] else None

    def add_grading(self, run: StoredRun, record: str, keep: Keep = "all") -> int:
        return int(
            self._database.value(
                "INSERT INTO gradings VALUES (NULL, ?, ?, ?, ?) RETURNING id",
                *(run.id, time.time(), record, keep),
            )
        )

    def amend_grading(self, grading: int, record: str) -> None:
        self._database.rows("UPDATE gradings SET record = ? WHERE id = ?", record, grading)

    def latest_grading(self, run: StoredRun) -> StoredGrading:
        (row,) = self._database.rows(
            "SELECT id, created, record, keep FROM gradings WHERE run = ? ORDER BY id DESC LIMIT 1",
            run.id,
        )
        return StoredGrading(*row)

    def make_latest(self, run: StoredRun, grading: int) -> None:
        """Add a copy of `grading`, if another has been added since."""
        if self.latest_grading(run).id == grading:
            return
        (row,) = self._database.rows("SELECT record, keep FROM gradings WHERE id = ?", grading)
        self._database.rows(
            "INSERT INTO grades SELECT ?, turn, passed, reason, span_start, span_end "
            "FROM grades WHERE grading = ?",
            *(self.add_grading(run, *row), grading),
        )

    def add_grade(self, grading: int, turn: int, grade: StoredGrade) -> None:
        self._database.rows(
            "INSERT OR REPLACE INTO grades VALUES (?, ?, ?, ?, ?, ?)",
            *(grading, turn, grade.passed, grade.reason, *(grade.span or (None, None))),
        )

    def grades(self, grading: int) -> dict[int, StoredGrade]:
        """By turn."""
        rows = self._database.rows(
            "SELECT turn, passed, reason, span_start, span_end FROM grades WHERE grading = ?",
            grading,
        )
        return {row["turn"]: stored_grade(row) for row in rows}

    def _next_sitting(self) -> int:
        sittings = "SELECT sitting FROM draws UNION ALL SELECT sitting FROM runs"
        return int(self._database.value(f"SELECT coalesce(max(sitting), 0) + 1 FROM ({sittings})"))


def stored_grade(row: sqlite3.Row) -> StoredGrade:
    return StoredGrade(
        None if row["passed"] is None else bool(row["passed"]),
        row["reason"],
        None if row["span_start"] is None else (row["span_start"], row["span_end"]),
    )


def _stored_turn(row: sqlite3.Row) -> StoredTurn:
    turn_id, wording, history, drawn_in = row[6:10]
    return StoredTurn(
        id=turn_id,
        key=TurnKey(*row[:6]),
        wording=wording,
        history=history,
        stored=stored_reply(row),
        drawn_in=drawn_in,
    )


def _stored_run(row: sqlite3.Row) -> StoredRun:
    return StoredRun(**{**row, "fresh": bool(row["fresh"]), "finished": bool(row["finished"])})

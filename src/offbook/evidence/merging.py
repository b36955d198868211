"""Adding other stores to one.

Stores may share a past, as when each CI job starts from one cache. So a row is recognised by
what it is, never by its id, and one that is already here is not added again.
"""

import json
import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any, get_args

from offbook.errors import InputError
from offbook.evidence.database import FILE_NAME, Database
from offbook.evidence.keeping import Keep
from offbook.evidence.runs import TurnKey
from offbook.evidence.snapshot import Snapshot
from offbook.evidence.store import Store, Tables

Row = sqlite3.Row

_NO_QUOTATION = {"reason": "", "span_start": None, "span_end": None}
_FULLEST_FIRST = get_args(Keep)


@dataclass(slots=True)
class Merged:
    source: Path
    added: Counter[str] = field(default_factory=Counter)
    """By table. A run that had gone further in the source counts too."""
    renamed: dict[str, str] = field(default_factory=dict)
    latest_gate: str | None = None
    """The record of the source's."""


def merge_stores(
    sources: Sequence[Path], folder: Path, erase: Callable[[Database], None]
) -> list[Merged]:
    """In one transaction. What each source adds counts as later than what was there before.

    `erase` takes out of a source's copy in memory what is not to be written.
    """
    for source in sources:
        if not Store.exists(source):
            raise InputError(
                f"{source}: there is no evidence here. Name each folder that holds {FILE_NAME}."
            )
    merged = []
    with closing(Database(folder)) as database, database.transaction():
        for source in sources:
            with closing(Snapshot(source)) as snapshot:
                erase(snapshot)
                merged.append(_Merge(snapshot, database).run())
    return merged


class _Merge:
    def __init__(self, source: Database, target: Database) -> None:
        self._theirs, self._ours = source, target
        self._their_tables, self._our_tables = Tables(source), Tables(target)
        self._merged = Merged(source.path.parent)
        self._later = int(
            target.value(
                "SELECT coalesce(max(sitting), 0) FROM "
                "(SELECT sitting FROM draws UNION ALL SELECT sitting FROM runs)"
            )
        )
        """Added to each of the source's sittings."""
        # From the source's ids to ours.
        self._prompts: dict[int, int] = {}
        self._replies: dict[int, int] = {}
        self._runs: dict[int, int] = {}
        self._erased: set[int] = set()
        """The source's replies whose text has been erased here, and must not come back."""
        self._new_sittings: set[int] = set()

    def run(self) -> Merged:
        self._add_replies()
        self._add_what_was_made_of_replies()
        self._add_runs()
        self._add_draws()
        self._add_gates()
        self._add_benches()
        self._add_panels()
        gate = self._their_tables.gates.latest()
        self._merged.latest_gate = gate.record if gate else None
        return self._merged

    def _add_replies(self) -> None:
        times = self._theirs.rows("SELECT min(created), max(created) FROM replies")[0]
        unclaimed = defaultdict(list)
        for reply_id, created, seed in self._ours.rows(
            "SELECT id, created, seed FROM replies WHERE created BETWEEN ? AND ?", *times
        ):
            unclaimed[created, seed].append(reply_id)
        for row in self._theirs.rows("SELECT * FROM replies ORDER BY id"):
            ids = unclaimed.get((row["created"], row["seed"]), [])
            alike = (self._ours.rows("SELECT * FROM replies WHERE id = ?", each)[0] for each in ids)
            if not (twin := next((each for each in alike if _is_one_reply(each, row)), None)):
                prompt = self._prompt(row["prompt"])
                self._replies[row["id"]] = self._put("replies", row, prompt=prompt)
                continue
            ids.remove(twin["id"])
            self._replies[row["id"]] = twin["id"]
            if row["kept"] and twin["kept"]:
                self._prompts[row["prompt"]] = twin["prompt"]
            elif row["kept"]:
                self._erased.add(row["id"])
        for prompt, knowledge in self._theirs.rows("SELECT prompt, knowledge FROM prompt_notes"):
            if prompt in self._prompts and (
                note := self._their_tables.notes.find(prompt, knowledge)
            ):
                self._our_tables.notes.add(self._prompts[prompt], knowledge, note)

    def _add_what_was_made_of_replies(self) -> None:
        for row in self._theirs.rows("SELECT * FROM trials"):
            setup = json.dumps([self._replies[reply] for reply in json.loads(row["setup"])])
            self._put("trials", row, "IGNORE", reply=self._replies[row["reply"]], setup=setup)
        for row in self._theirs.rows("SELECT * FROM reply_grades"):
            reply, private = self._replies[row["reply"]], self._unquoted(row["reply"])
            self._put("reply_grades", row, "IGNORE", reply=reply, **private)
        for row in self._theirs.rows("SELECT * FROM judgements"):
            if self._ours.value("SELECT 1 FROM judgements WHERE key = ?", row["key"]):
                continue
            if private := self._unquoted(row["reply"]):
                private |= {"prompt": None, "answers": "[]"}
            elif row["prompt"]:
                private = {"prompt": self._prompt(row["prompt"])}
            self._put("judgements", row, reply=self._replies.get(row["reply"]), **private)

    def _add_runs(self) -> None:
        for row in self._theirs.rows("SELECT * FROM runs ORDER BY id"):
            twin, name = self._find("runs", row, "started", self._is_one_run)
            if twin and _progress(self._theirs, row) <= _progress(self._ours, twin):
                self._runs[row["id"]] = twin["id"]
                continue
            self._new_sittings.add(row["sitting"])
            run = self._runs[row["id"]] = self._put(
                "runs",
                row,
                "REPLACE",
                id=twin["id"] if twin else None,
                name=name,
                sitting=row["sitting"] + self._later,
            )
            self._add_gradings(row["id"], run, self._add_turns(row["id"], run))

    def _is_one_run(self, ours: Row, theirs: Row) -> bool:
        """A run that went on in both stores is two: its turns may hold different replies."""
        here, there = _gradings(self._ours, ours["id"]), _gradings(self._theirs, theirs["id"])
        return ours["fingerprint"] == theirs["fingerprint"] and all(
            one["created"] == two["created"] for one, two in zip(here, there, strict=False)
        )

    def _add_turns(self, their_run: int, run: int) -> dict[int, tuple[int, int]]:
        """Gives for each of their turns our id for it, and their id for its reply."""
        key = ", ".join(TurnKey._fields)
        held = self._ours.rows(f"SELECT id, {key} FROM turns WHERE run = ?", run)
        ids = {tuple(place): turn for turn, *place in held}
        turns = {}
        for row in self._theirs.rows("SELECT * FROM turns WHERE run = ? ORDER BY id", their_run):
            turn = self._put(
                "turns",
                row,
                "REPLACE",
                id=ids.get(tuple(row[column] for column in TurnKey._fields)),
                run=run,
                reply=self._replies[row["reply"]],
                drawn_in=row["drawn_in"] and row["drawn_in"] + self._later,
            )
            turns[row["id"]] = turn, row["reply"]
        return turns

    def _add_gradings(self, their_run: int, run: int, turns: dict[int, tuple[int, int]]) -> None:
        held = _gradings(self._ours, run)
        # The last one here may have been copied while it was still being written.
        for place, row in enumerate(_gradings(self._theirs, their_run)):
            if place < len(held) - 1:
                continue
            same = {name: held[place][name] for name in ("id", "keep")} if place < len(held) else {}
            grading = self._put("gradings", row, "REPLACE", run=run, **same)
            for grade in self._theirs.rows("SELECT * FROM grades WHERE grading = ?", row["id"]):
                turn, reply = turns[grade["turn"]]
                private = self._unquoted(reply)
                self._put("grades", grade, "REPLACE", grading=grading, turn=turn, **private)

    def _add_draws(self) -> None:
        for row in self._theirs.rows("SELECT * FROM draws"):
            clash = "REPLACE" if row["sitting"] in self._new_sittings else "IGNORE"
            self._put("draws", row, clash, sitting=row["sitting"] + self._later)

    def _add_gates(self) -> None:
        for row in self._theirs.rows("SELECT * FROM gates ORDER BY id"):
            twin, name = self._find("gates", row, "created")
            if twin:
                continue
            gate = self._put("gates", row, name=name, record=self._renamed_in(row["record"]))
            for link in self._theirs.rows("SELECT * FROM gate_runs WHERE gate = ?", row["id"]):
                self._put("gate_runs", link, gate=gate, run=self._runs[link["run"]])

    def _add_benches(self) -> None:
        for row in self._theirs.rows("SELECT * FROM benches ORDER BY id"):
            twin, name = self._find("benches", row, "started", self._is_one_bench)
            if twin and _bench_progress(row) <= _bench_progress(twin):
                continue
            bench = self._put("benches", row, "REPLACE", id=twin["id"] if twin else None, name=name)
            for turn in self._theirs.rows("SELECT * FROM bench_turns WHERE bench = ?", row["id"]):
                reply = self._replies[turn["reply"]]
                self._put("bench_turns", turn, "REPLACE", bench=bench, reply=reply)
        for row in self._theirs.rows("SELECT * FROM bench_findings ORDER BY id"):
            names = (self._merged.renamed.get(row[side], row[side]) for side in ("first", "second"))
            first, second = sorted(names)
            held = self._our_tables.benches.findings(row["kind"], (first, second))
            if all(finding.created != row["created"] for finding in held):
                record = self._renamed_in(row["record"])
                self._put("bench_findings", row, first=first, second=second, record=record)

    def _is_one_bench(self, ours: Row, theirs: Row) -> bool:
        turns = "SELECT reply, item, repeat, turn FROM bench_turns WHERE bench = ?"
        here = {tuple(turn) for turn in self._ours.rows(turns, ours["id"])}
        there = {
            (self._replies[reply], *place)
            for reply, *place in self._theirs.rows(turns, theirs["id"])
        }
        return here <= there if _bench_progress(ours) < _bench_progress(theirs) else there <= here

    def _add_panels(self) -> None:
        for row in self._theirs.rows("SELECT * FROM panels ORDER BY id"):
            twin, name = self._find("panels", row, "target_id")
            # As when a panel is run again: the later one stands, unless it keeps less.
            if not twin or (
                row["created"] > twin["created"]
                and _FULLEST_FIRST.index(row["keep"]) <= _FULLEST_FIRST.index(twin["keep"])
            ):
                record = row["record"] and self._renamed_in(row["record"])
                self._put("panels", row, "REPLACE", name=name, record=record)

    def _find(
        self,
        table: str,
        row: Row,
        birthmark: str,
        is_one: Callable[[Row, Row], bool] = lambda _ours, _theirs: True,
    ) -> tuple[Row | None, str]:
        """Our copy of the row, if there is one, and its name here."""
        stem = row["name"].partition("_")[0]
        namesakes = self._ours.rows(
            f"SELECT * FROM {table} WHERE name = ?1 OR name GLOB ?1 || '_*' ORDER BY id", stem
        )
        twins = (each for each in namesakes if each[birthmark] == row[birthmark])
        twin = next((each for each in twins if is_one(each, row)), None)
        taken = {each["name"] for each in namesakes}
        free = (name for name in _names(row["name"], stem) if name not in taken)
        name = twin["name"] if twin else next(free)
        if name != row["name"]:
            self._merged.renamed[row["name"]] = name
        return twin, name

    def _renamed_in(self, record: str) -> str:
        renamed = self._merged.renamed
        if not renamed:
            return record
        quoted = f'"({"|".join(map(re.escape, renamed))})"'
        return re.sub(quoted, lambda found: f'"{renamed[found[1]]}"', record)

    def _prompt(self, theirs: int) -> int:
        """Copied only when a new row needs it, so that an erased one is not."""
        if theirs not in self._prompts:
            messages = self._their_tables.replies.messages(theirs)
            self._prompts[theirs] = self._our_tables.replies.add_prompt(messages)
        return self._prompts[theirs]

    def _unquoted(self, reply: int | None) -> dict[str, Any]:
        return dict(_NO_QUOTATION) if reply in self._erased else {}

    def _put(self, table: str, row: Row, on_clash: str = "ABORT", **changes: object) -> int:
        """Gives its id here, if the table has ids."""
        values = {**row}
        values |= ({"id": None} if "id" in values else {}) | changes
        put = self._ours.value(
            f"INSERT OR {on_clash} INTO {table} ({', '.join(values)}) "
            f"VALUES ({', '.join('?' * len(values))}) RETURNING {'id' if 'id' in values else 1}",
            *values.values(),
        )
        self._merged.added[table] += put is not None
        return int(put or 0)


def _is_one_reply(ours: Row, theirs: Row) -> bool:
    """Of two drawn at one moment with one seed. Either may have lost its key, or its text too."""
    return (
        ours["finish"] == theirs["finish"]
        and (ours["key"] == theirs["key"] or not (ours["key"] and theirs["key"]))
        and (ours["text"] == theirs["text"] or not (ours["kept"] and theirs["kept"]))
    )


def _gradings(database: Database, run: int) -> list[Row]:
    """Each command that works on a run adds one, so they tell its history."""
    return database.rows("SELECT * FROM gradings WHERE run = ? ORDER BY id", run)


def _progress(database: Database, run: Row) -> tuple[float, ...]:
    return len(_gradings(database, run["id"])), run["finished"], run["seconds"]


def _bench_progress(bench: Row) -> tuple[float, ...]:
    return bench["worked"], bench["finished"], bench["seconds"]


def _names(own: str, stem: str) -> Iterator[str]:
    yield own
    yield from (f"{stem}_{number}" for number in count(2))

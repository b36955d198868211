"""Removing runs and conversations. The table of draws is never touched."""

import json
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Literal

from offbook.errors import InputError
from offbook.evidence.database import Database
from offbook.evidence.spent import Spent, find_spent
from offbook.evidence.store import Store, Tables
from offbook.evidence.turn_taking import remove_locks

_UNUSED_REPLIES = """
DELETE FROM bench_turns WHERE bench NOT IN (SELECT id FROM benches);
DELETE FROM bench_findings
WHERE first NOT IN (SELECT name FROM benches) OR second NOT IN (SELECT name FROM benches);
DELETE FROM gate_runs WHERE gate NOT IN (SELECT id FROM gates);
DELETE FROM gradings WHERE run NOT IN (SELECT id FROM runs);
DELETE FROM grades WHERE grading NOT IN (SELECT id FROM gradings);
DELETE FROM turns WHERE run NOT IN (SELECT id FROM runs);
-- A reply that has replaced a used one stays too, or the next run would go back to the older.
DELETE FROM trials WHERE reply NOT IN (SELECT reply FROM turns) AND NOT EXISTS (
    SELECT 1 FROM trials AS older WHERE older.identity = trials.identity
    AND older.reply < trials.reply AND +older.reply IN (SELECT reply FROM turns)
);
-- A recent one that no run uses is an interview's, a writer's or a panel's.
DELETE FROM replies WHERE created <= ? AND id NOT IN (
    SELECT reply FROM turns UNION SELECT reply FROM trials UNION SELECT reply FROM bench_turns
    UNION SELECT value FROM trials, json_each(setup)
) AND (key = x'' OR NOT EXISTS (
    SELECT 1 FROM replies AS older WHERE older.key = replies.key
    AND older.id < replies.id AND +older.id IN (SELECT reply FROM turns)
));
DELETE FROM judgements WHERE reply IS NULL AND created <= ?;
DELETE FROM judgements WHERE reply NOT IN (SELECT id FROM replies) AND reply IS NOT NULL;
DELETE FROM reply_grades WHERE reply NOT IN (SELECT id FROM replies)
"""

_UNUSED_PROMPTS = """
DELETE FROM prompt_notes WHERE prompt NOT IN (SELECT prompt FROM replies);
DELETE FROM notes WHERE id NOT IN (SELECT note FROM prompt_notes);
DELETE FROM prompts WHERE id NOT IN (
    WITH RECURSIVE used (id) AS (
        SELECT prompt FROM replies UNION SELECT prompt FROM judgements WHERE prompt IS NOT NULL
        UNION SELECT parent FROM prompts JOIN used USING (id) WHERE parent IS NOT NULL
    )
    SELECT id FROM used
);
DELETE FROM messages WHERE id NOT IN (SELECT message FROM prompts)
"""

_SHOWN_GRADINGS = "(SELECT max(id) FROM gradings GROUP BY run)"
_NO_QUOTATION = "reason = '', span_start = NULL, span_end = NULL"


@dataclass(frozen=True, slots=True, kw_only=True)
class Pruning:
    older_than_days: float = 0
    latest_too: bool = False
    """Whether to remove even what the next command would use."""
    keep: Literal["failures", "none"] | None = None
    """None leaves the conversations of the runs that stay."""
    dry_run: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Pruned:
    asked: Pruning
    removed: Spent
    replies_removed: int
    replies_erased: int
    """Their text and prompts went, and their grades stay."""
    trials_forgotten: int
    """Their grades stay in reports, but no run can find them again."""
    panels_erased: int
    """Their records lost conversations, or went whole."""
    runs_kept: int
    gates_kept: int
    benches_kept: int
    panels_kept: int
    bytes_before: int
    bytes_after: int

    @property
    def bytes_freed(self) -> int:
        return max(self.bytes_before - self.bytes_after, 0)


def prune_store(
    folder: Path,
    asked: Pruning,
    secure_grades: Callable[[Tables], int],
    only_failures: Callable[[str, Path], str],
) -> Pruned:
    """Works on a copy in memory, so that all of it reaches the disk or none does.

    `secure_grades` is called before text is erased, and counts the trials that it cannot secure.
    `only_failures` gives what that setting leaves of a panel's record.
    """
    if not Store.exists(folder):
        raise InputError(f"{folder}: there is no evidence here. Name the folder with --store.")
    with closing(Database(folder)) as database:
        if not asked.dry_run:
            # A running command holds the ids of rows, and may be about to use any reply.
            database.shut_others_out()
            remove_locks(folder)
        bytes_before = _bytes_on_disk(database.path)
        with database.draft() as copy:
            draft = _Draft(copy)
            replies = draft.count("replies")
            with draft.transaction():
                removed = draft.remove_spent(asked)
                forgotten = erased = panels = 0
                if asked.keep:
                    forgotten, erased, panels = erase_conversations(
                        copy, asked.keep, secure_grades, lambda text: only_failures(text, folder)
                    )
            # This rebuilds every page, so that none holds a trace of what went.
            copy.rows("VACUUM")
            if not asked.dry_run:
                database.replace_with(copy)
            return Pruned(
                asked=asked,
                removed=removed,
                replies_removed=replies - draft.count("replies"),
                replies_erased=erased,
                trials_forgotten=forgotten,
                panels_erased=panels,
                runs_kept=draft.count("runs"),
                gates_kept=draft.count("gates"),
                benches_kept=draft.count("benches"),
                panels_kept=draft.count("panels"),
                bytes_before=bytes_before,
                bytes_after=copy.size(),
            )


def erase_conversations(
    copy: Database,
    keep: Literal["failures", "none"],
    secure_grades: Callable[[Tables], int],
    only_failures: Callable[[str], str],
) -> tuple[int, int, int]:
    """Gives the trials forgotten, and the replies and panels erased."""
    draft = _Draft(copy)
    return secure_grades(draft), draft.strip(keep), draft.strip_panels(keep, only_failures)


class _Draft(Tables):
    def __init__(self, database: Database) -> None:
        super().__init__(database)
        self._database = database

    def remove_spent(self, asked: Pruning) -> Spent:
        spent = find_spent(
            self._database, older_than_days=asked.older_than_days, latest_too=asked.latest_too
        )
        for table, names in spent._asdict().items():
            self._database.rows(
                f"DELETE FROM {table} WHERE name IN (SELECT value FROM json_each(?))",
                json.dumps(names),
            )
        cutoff = time.time() - timedelta(days=1).total_seconds() * asked.older_than_days
        self._execute(_UNUSED_REPLIES, cutoff)
        self._execute(_UNUSED_PROMPTS)
        return spent

    def strip(self, keep: Literal["failures", "none"]) -> int:
        """Leave what a run with this setting would have stored. Gives the replies erased."""
        rows = self._database.rows
        rows("UPDATE gradings SET keep = ? WHERE keep <> 'none'", keep)
        erased = rows(
            "UPDATE replies SET kept = 0, prompt = ?, text = '', reasoning = '', problem = '' "
            "WHERE kept AND id NOT IN ("
            "SELECT reply FROM grades JOIN turns ON turns.id = grades.turn "
            "JOIN gradings ON gradings.id = grading "
            f"WHERE grading IN {_SHOWN_GRADINGS} AND keep = 'failures' AND passed IS NOT 1"
            ") RETURNING id",
            self.replies.blank_prompt(),
        )
        rows("UPDATE replies SET key = x''")
        # An earlier grading can quote a reply that has since been replaced.
        rows(
            f"UPDATE grades SET {_NO_QUOTATION} WHERE grading NOT IN {_SHOWN_GRADINGS} OR turn IN "
            "(SELECT turns.id FROM turns JOIN replies ON replies.id = reply WHERE NOT kept)"
        )
        rows(
            f"UPDATE reply_grades SET {_NO_QUOTATION} "
            "WHERE reply IN (SELECT id FROM replies WHERE NOT kept)"
        )
        rows(f"UPDATE judgements SET {_NO_QUOTATION}, prompt = NULL, answers = '[]'")
        self._execute(_UNUSED_PROMPTS)
        return len(erased)

    def strip_panels(self, keep: str, only_failures: Callable[[str], str]) -> int:
        """Gives the panels that lost something."""
        rows, erased = self._database.rows, 0
        fuller = rows("SELECT id, record FROM panels WHERE keep NOT IN (?, 'none')", keep)
        for panel, record in fuller:
            left = only_failures(record) if keep == "failures" else None
            rows("UPDATE panels SET keep = ?, record = ? WHERE id = ?", keep, left, panel)
            erased += left != record
        return erased

    def count(self, table: Literal["runs", "gates", "benches", "panels", "replies"]) -> int:
        return int(self._database.value(f"SELECT count(*) FROM {table}"))

    def _execute(self, statements: str, cutoff: float = 0) -> None:
        for statement in statements.split(";\n"):
            self._database.rows(statement, *[cutoff] * statement.count("?"))


def _bytes_on_disk(path: Path) -> int:
    """A killed command leaves its work in the write-ahead log."""
    files = (path, path.with_name(f"{path.name}-wal"))
    return sum(file.stat().st_size for file in files if file.exists())

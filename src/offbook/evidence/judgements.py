"""What judges were asked and what they found, keyed by all that they read."""

import json
import time
from typing import NamedTuple

from offbook.evidence.database import Database
from offbook.evidence.replies import Replies
from offbook.evidence.runs import stored_grade
from offbook.models.seam import Message


class StoredJudgement(NamedTuple):
    passed: bool | None
    score: float | None
    reason: str = ""
    span: tuple[int, int] | None = None
    prompt: tuple[Message, ...] = ()
    answers: tuple[str, ...] = ()


class Judgements:
    def __init__(self, database: Database, replies: Replies) -> None:
        self._database = database
        self._replies = replies

    def add(self, key: str, made: StoredJudgement, reply: int | None) -> None:
        """`reply` is the stored reply that was judged, if it is one."""
        self._database.rows(
            "INSERT OR REPLACE INTO judgements VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            *(bytes.fromhex(key), time.time(), reply, made.passed, made.score, made.reason),
            *(made.span or (None, None)),
            self._replies.add_prompt(made.prompt) if made.prompt else None,
            json.dumps(made.answers),
        )

    def find(self, key: str) -> StoredJudgement | None:
        rows = self._database.rows("SELECT * FROM judgements WHERE key = ?", bytes.fromhex(key))
        if not rows:
            return None
        row, grade = rows[0], stored_grade(rows[0])
        prompt = self._replies.messages(row["prompt"]) if row["prompt"] else ()
        answers = tuple(json.loads(row["answers"]))
        return StoredJudgement(
            grade.passed, row["score"], grade.reason, grade.span, prompt, answers
        )

"""What a cartridge added to each prompt. It is stored with the prompt, and goes when that does."""

import json
from typing import Any, NamedTuple

from offbook.evidence.database import Database
from offbook.hashing import digest


class StoredNote(NamedTuple):
    text: str
    passages: list[dict[str, Any]]


class Notes:
    """`knowledge` is a cartridge's hash of it: other records can give the very same prompt."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, prompt: int, knowledge: str, note: StoredNote) -> None:
        rows, key = self._database.rows, bytes.fromhex(digest(note))
        rows(
            "INSERT OR IGNORE INTO notes VALUES (NULL, ?, ?, ?)",
            *(key, note.text, json.dumps(note.passages)),
        )
        rows(
            "INSERT OR REPLACE INTO prompt_notes SELECT ?, ?, id FROM notes WHERE hash = ?",
            *(prompt, knowledge, key),
        )

    def find(self, prompt: int, knowledge: str) -> StoredNote | None:
        rows = self._database.rows(
            "SELECT text, passages FROM prompt_notes JOIN notes ON notes.id = note "
            "WHERE prompt = ? AND knowledge = ?",
            *(prompt, knowledge),
        )
        return StoredNote(rows[0]["text"], json.loads(rows[0]["passages"])) if rows else None

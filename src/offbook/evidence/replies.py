"""Prompts and replies, keyed by content so that nothing is drawn or stored twice."""

import hashlib
import sqlite3
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from offbook.evidence.database import Database
from offbook.models.seam import Message, Reply, Request

_BLANK_PROMPT = (Message("system", ""),)


@dataclass(frozen=True, slots=True)
class StoredReply:
    id: int
    reply: Reply
    seed: int
    prompt: int
    key: bytes
    """Stands for its request. Empty unless the reply is on disk whatever its grade."""
    kept: bool
    """Whether its text and its prompt are on disk."""
    within: int | None = None
    """That of its request."""


class Replies:
    """`model` is a hash of the model's identity and its sampler, wherever it appears."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._prompts: dict[int, tuple[Message, ...]] = {}
        self._held: dict[bytes, StoredReply] = {}
        self._held_texts: dict[int, tuple[tuple[Message, ...], Reply]] = {}

    def find(self, model: str, request: Request, *, since: float = 0) -> StoredReply | None:
        """The newest reply to this very request, with its text."""
        key = request_key(model, request)
        if key in self._held:
            return self._held[key]
        rows = self._database.rows(
            "SELECT * FROM replies WHERE key = ? AND created >= ? ORDER BY id DESC LIMIT 1",
            key,
            since,
        )
        return stored_reply(rows[0]) if rows else None

    def get(self, reply_id: int) -> Reply:
        """With its text, if that is on disk or held."""
        if held := self._held_texts.get(reply_id):
            return held[1]
        (row,) = self._database.rows("SELECT * FROM replies WHERE id = ?", reply_id)
        return stored_reply(row).reply

    def add(
        self, model: str, request: Request, reply: Reply, prompt: tuple[Message, ...] | None = None
    ) -> StoredReply:
        """`prompt` is what an app made of the request, if it told."""
        key = request_key(model, request)
        self._held.pop(key, None)
        return self._insert(key, self.add_prompt(prompt or request.messages), request, reply)

    def hold(self, model: str, request: Request, reply: Reply) -> StoredReply:
        """Store that there was a reply. Its text stays in memory, until the store is closed."""
        blank = self._insert(b"", self.blank_prompt(), request, without_text(reply))
        held = replace(blank, reply=reply)
        self._held[request_key(model, request)] = held
        self._held_texts[held.id] = request.messages, reply
        return held

    def any_stopped_at(self, within: int) -> bool:
        return bool(
            self._database.value(
                "SELECT 1 FROM replies WHERE within_words = ? AND finish = 'within' LIMIT 1", within
            )
        )

    def is_held(self, reply_id: int) -> bool:
        return reply_id in self._held_texts

    def keep_failure(self, reply_id: int) -> None:
        """Write a held reply and its prompt, to be read but never to stand in for another."""
        messages, reply = self._held_texts[reply_id]
        self._database.rows(
            "UPDATE replies SET prompt = ?, text = ?, reasoning = ?, problem = ?, kept = 1 "
            "WHERE id = ?",
            *(self.add_prompt(messages), reply.text, reply.reasoning, reply.problem, reply_id),
        )

    def blank_prompt(self) -> int:
        return self.add_prompt(_BLANK_PROMPT)

    def messages(self, prompt: int) -> tuple[Message, ...]:
        unread: list[tuple[int, Message]] = []
        link: int | None = prompt
        while link is not None and link not in self._prompts:
            ((parent, role, content),) = self._database.rows(
                "SELECT parent, role, content FROM prompts "
                "JOIN messages ON messages.id = prompts.message WHERE prompts.id = ?",
                link,
            )
            unread.append((link, Message(role, content)))
            link = parent
        opening = () if link is None else self._prompts[link]
        self._prompts[prompt] = opening + tuple(message for _, message in reversed(unread))
        if len(unread) > 1:
            # Sibling prompts differ in their last turn alone.
            self._prompts[unread[1][0]] = self._prompts[prompt][:-1]
        return self._prompts[prompt]

    def _insert(self, key: bytes, prompt: int, request: Request, reply: Reply) -> StoredReply:
        reply_id = self._database.value(
            f"INSERT INTO replies VALUES (NULL{', ?' * 15}) RETURNING id",
            key,
            prompt,
            request.seed,
            time.time(),
            reply.text,
            reply.finish,
            reply.reasoning,
            reply.problem,
            reply.prompt_tokens,
            reply.reply_tokens,
            reply.cached_tokens,
            bool(key),
            request.within,
            reply.cache_write_tokens,
            reply.dollars,
        )
        return StoredReply(reply_id, reply, request.seed, prompt, key, bool(key), request.within)

    def add_prompt(self, messages: tuple[Message, ...]) -> int:
        hashes = _opening_hashes(_ThisVery(messages))
        known, prompt = len(messages), None
        while known:
            prompt = self._database.value(
                "SELECT id FROM prompts WHERE hash = ?", hashes[known - 1]
            )
            if prompt:
                break
            known -= 1
        for opening_hash, message in zip(hashes[known:], messages[known:], strict=True):
            prompt = self._database.value(
                "INSERT INTO prompts VALUES (NULL, ?, ?, ?) RETURNING id",
                opening_hash,
                prompt,
                self._add_message(message),
            )
        assert prompt is not None
        return int(prompt)

    def _add_message(self, message: Message) -> int:
        message_hash = _hash(b"", message)
        found = self._database.value("SELECT id FROM messages WHERE hash = ?", message_hash)
        return int(
            found
            or self._database.value(
                "INSERT INTO messages VALUES (NULL, ?, ?, ?) RETURNING id",
                message_hash,
                message.role,
                message.content,
            )
        )


def stored_reply(row: sqlite3.Row) -> StoredReply:
    reply = Reply(
        text=row["text"],
        finish=row["finish"],
        reasoning=row["reasoning"],
        problem=row["problem"],
        prompt_tokens=row["prompt_tokens"],
        reply_tokens=row["reply_tokens"],
        cached_tokens=row["cached_tokens"],
        cache_write_tokens=row["cache_write_tokens"],
        dollars=row["dollars"],
    )
    return StoredReply(
        row["id"],
        reply,
        row["seed"],
        row["prompt"],
        row["key"],
        bool(row["kept"]),
        row["within_words"],
    )


def without_text(reply: Reply) -> Reply:
    """A server's complaint can quote the prompt, so that goes too."""
    return replace(reply, text="", reasoning="", problem="")


def request_key(model: str, request: Request) -> bytes:
    prompt_hash = _opening_hashes(_ThisVery(request.messages))[-1]
    # Only where set, so that replies from before there were schemas keep their keys.
    held_to = request.schema and f":{request.max_tokens}:{request.temperature}:{request.schema}"
    asked = f"{model}:{request.seed}{held_to or ''}"
    return hashlib.sha256(prompt_hash + asked.encode()).digest()[:16]


class _ThisVery:
    """Keys a cache by identity: a cell's trials share one prompt, and hashing it is slow."""

    def __init__(self, messages: tuple[Message, ...]) -> None:
        self.messages = messages

    def __hash__(self) -> int:
        return id(self.messages)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _ThisVery) and other.messages is self.messages


@lru_cache(maxsize=1024)
def _opening_hashes(prompt: _ThisVery) -> Sequence[bytes]:
    """The hash of the first message, of the first two, and so on."""
    hashes = [b""]
    for message in prompt.messages:
        hashes.append(_hash(hashes[-1], message))
    return hashes[1:]


def _hash(before: bytes, message: Message) -> bytes:
    return hashlib.sha256(before + f"{message.role}:{message.content}".encode()).digest()[:16]

"""One user's memories in one cartridge."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from functools import cache
from itertools import islice
from pathlib import Path

import regex

from offbook.cartridge.folder import MEMORY
from offbook.cartridge.memory.claims import claim_of
from offbook.cartridge.memory.credentials import holds_credential
from offbook.cartridge.memory.extraction import Note, Told, told_in
from offbook.cartridge.memory.kinds import kind_of, significance_of
from offbook.cartridge.memory.log import Log
from offbook.cartridge.memory.mood import Mood, feeling_of, mood_of
from offbook.cartridge.memory.ranking import Ranking, Recalled
from offbook.cartridge.memory.record import Kind, Memory, checked, standing
from offbook.cartridge.memory.revising import Revision
from offbook.cartridge.memory.rewording import as_recalled
from offbook.cartridge.memory.statements import Statement, readable_part
from offbook.cartridge.memory.terms import terms_of, words_of
from offbook.cartridge.memory.vectors import VectorCache
from offbook.cartridge.reading import Cartridge
from offbook.character.document import quoted
from offbook.errors import CartridgeError, InputError
from offbook.hashing import digest
from offbook.models.seam import Message
from offbook.prompt.passages import Passage

_PRESENT_MESSAGES = 8  # What was said before these may have left the model's context.
_QUIET_TURNS_KEPT = 100_000
_DATED = regex.compile(
    r"(?i)\b(?:today|tonight|tomorrow|yesterday|(?:this|last|next) (?:week|month|year|night))"
)


class Memories:
    """Keep one for as long as its user is about: it holds the parsed log and the vectors."""

    _ranked: tuple[tuple[Memory, ...], Ranking | None]
    """The log as it was last read, and the ranking of it."""

    def __init__(
        self,
        cartridge: Cartridge,
        user: str,
        folder: Path | None = None,
        *,
        clock: Callable[[], datetime] = lambda: datetime.now(UTC),
    ) -> None:
        if not user.strip():
            raise InputError("The user's name is empty. Give one.")
        if folder and folder.is_file():
            raise InputError(f"{folder} is a file. Give a folder for the memories.")
        self.user, self._cartridge, self._clock = user, cartridge, clock
        # A folder that the user names may be a link. A cartridge's own may not.
        self.folder = Path(os.path.realpath(folder)) if folder else cartridge.path / MEMORY
        self._log = Log(self.folder, user)
        self._vectors = VectorCache(user)
        self._lock = threading.RLock()
        self._quiet: set[int] = set()
        self._drop_what_is_derived()

    def all(self, *, outdated: bool = False) -> tuple[Memory, ...]:
        """Oldest first. With `outdated`, also those that later ones replaced."""
        with self._lock:
            memories = self._log.read()
        return memories if outdated else tuple(standing(memories))

    def chosen(self, ids: Sequence[str], matching: str | None = None) -> list[str]:
        """These ids, and those of the memories that hold these words. Each must find something."""
        stored = self.all(outdated=True)
        if unknown := sorted(set(ids) - {memory.id for memory in stored}):
            raise InputError(
                f"No memory of {self.user} has the id {quoted(unknown[0])}, so nothing was "
                "forgotten. List them for their ids, or forget by matching text."
            )
        if matching is None:
            return list(ids)
        sought = _spaced(matching)
        found = [memory.id for memory in stored if sought and sought in _spaced(memory.content)]
        if not found:
            raise InputError(
                f"No memory of {self.user} holds the words {quoted(matching)}, so nothing was "
                "forgotten. List them to see how they are worded."
            )
        return [*ids, *found]

    def add(
        self,
        content: str,
        *,
        kind: Kind | None = None,
        significance: float | None = None,
        valence: float | None = None,
        arousal: float | None = None,
    ) -> Memory:
        """As written. What is not given is estimated. A repeat gives the memory that it repeats."""
        if "memory" not in self._cartridge.manifest.layers:
            raise CartridgeError(
                f'{self._cartridge.path} has no memory layer. Add "memory" to `layers` in its '
                "manifest.json."
            )
        content = checked({"content": content.strip()}, "The memory").content
        if holds_credential(content):
            raise InputError(
                "This looks like a key or a password, so it was not remembered: memories are "
                "plain text, and are sent to the model. Leave that part out."
            )
        guess = kind_of(Statement(content.rstrip("."))) or ("fact", significance_of(content))
        felt = feeling_of(content)
        feeling = {
            "valence": felt.valence if valence is None else valence,
            "arousal": felt.arousal if arousal is None else arousal,
            "significance": guess[1] if significance is None else significance,
        }
        fields = {"content": content, "kind": kind or guess[0], "psychometrics": feeling}
        asked = checked(fields, "The memory")
        with self._lock, self._log.writing():
            revision = self._revision(conversation="")
            if repeated := revision.repeated(content):
                return repeated
            corrects = asked.kind == "correction"
            note = Note(content=content, kind=asked.kind, significance=guess[1], corrects=corrects)
            memory = revision.keep(note).model_copy(update={"psychometrics": asked.psychometrics})
            self._log.append([memory])
        return memory

    def remember(
        self, history: Sequence[Message], conversation_id: str, *, past: int = 0
    ) -> tuple[Memory, ...]:
        """Writes back what the user's turns tell, and gives the new memories.

        Each turn is heard once, so that what has been forgotten or corrected stays so. The first
        `past` turns are only context.
        """
        if "memory" not in self._cartridge.manifest.layers:
            return ()
        with self._lock:
            if not any(self._unheard(history, conversation_id, past)):
                return ()
            with self._log.writing():
                unheard = list(self._unheard(history, conversation_id, past))
                revision = self._revision(conversation_id)
                taken = [revision.take(each) for _, told in unheard for each in told]
                if new := tuple(filter(None, taken)):
                    self._log.append(new)
                self._log.mark_heard([marks for marks, _ in unheard])
        return new

    def forget(self, ids: Iterable[str]) -> tuple[Memory, ...]:
        """Erases them, with those that they put out of date, and gives all that were erased."""
        wanted = set(ids)
        if not any(memory.id in wanted for memory in self.all(outdated=True)):
            return ()
        with self._lock, self._log.writing():
            stored = self._log.read()
            for memory in reversed(stored):
                if memory.id in wanted:
                    wanted.update(memory.replaces)
            gone = tuple(memory for memory in stored if memory.id in wanted)
            self._log.erase(wanted)
            self._vectors.erase(memory.content for memory in gone)
            self._drop_what_is_derived()
        return gone

    def forget_all(self) -> int:
        """Even a log that cannot be read. Gives the number of its lines."""
        with self._lock:
            count = 0
            if os.path.lexists(self._log.path):
                with self._log.writing():
                    count = self._log.erase_all()
            self._vectors.erase()
            self._drop_what_is_derived()
        return count

    def search(self, query: str, mood: Mood | None = None, limit: int = 5) -> list[Recalled]:
        """Best first, leaving out those that are beside the point."""
        with self._lock:
            return list(islice(self._best_first(query, mood or Mood()), limit))

    def passages(self, history: Sequence[Message], name: str = "") -> Sequence[Passage]:
        """Those that the last turn calls up. `name` is what the prompt calls the user."""
        manifest = self._cartridge.manifest
        wanted = manifest.retrieval.memory if "memory" in manifest.layers else 0
        with self._lock:
            if not wanted or not history or not self._log.read():
                return ()
            present = history[-_PRESENT_MESSAGES:]
            told = [each for _, _, said in self._telling_turns(present) for each in said]
            claims = [self._claim_of(each.content) for each in told if isinstance(each, Note)]

            def is_news(memory: Memory) -> bool:
                claim = self._claim_of(memory.content)
                return not any(said.repeats(claim) or said.outdates(claim) for said in claims)

            found = (
                each.memory for each in self._best_first(history[-1].content, mood_of(history))
            )
            news = islice(filter(is_news, found), wanted)
            return [self._passage(memory, name or self.user) for memory in news]

    def _passage(self, memory: Memory, name: str) -> Passage:
        content = as_recalled(memory.content, name)
        if (
            memory.time
            and _DATED.search(content)
            and (days := (self._clock() - memory.time).days) > 0
        ):
            content += f" (Said {days} day{'s' * (days > 1)} ago.)"
        return Passage(type="memory", id=memory.id, name=memory.kind, content=content)

    def _best_first(self, query: str, mood: Mood) -> Iterator[Recalled]:
        from offbook.models.embedders import open_embedder

        stored = self._log.read()
        if self._ranked[0] is not stored:
            ranking = None
            if memories := standing(stored):
                embedder = open_embedder(self._cartridge.manifest.embedding_model)
                texts = [memory.content for memory in memories]
                rows = self._vectors.rows(texts, embedder)
                ranking = Ranking(memories, rows, [self._terms_of(t) for t in texts], embedder)
                # Another process may have forgotten one while its vector was being made.
                if (now := self._log.read()) is not stored:
                    self._vectors.erase(set(texts) - {memory.content for memory in now})
            self._ranked = (stored, ranking)
        ranking = self._ranked[1]
        return ranking.best_first(query, mood, self._clock()) if ranking else iter(())

    def _unheard(
        self, history: Sequence[Message], conversation: str, past: int
    ) -> Iterator[tuple[str, list[Told]]]:
        """Turns that tell something, each with the marks that it is then known by.

        A client may trim its history or rename the conversation, so an earlier turn is known by
        its words alone. The last one is being said now, unless it is the one that was just heard.
        """
        heard = self._log.heard()
        ever, latest = set(heard), heard[-1:]
        last = sum(message.role == "user" for message in history) - 1

        def marks(number: int, turn: str) -> tuple[str, str]:
            # A hash of the whole turn would let a password in it be guessed.
            words = readable_part(turn)
            return digest(self.user, words)[:12], digest(conversation, number, words)[:12]

        def is_heard(number: int, turn: str) -> bool:
            anywhere, here = marks(number, turn)
            return number < past or (here in latest if number == last else anywhere in ever)

        for number, turn, told in self._telling_turns(history, is_heard):
            yield " ".join(marks(number, turn)), told

    def _telling_turns(
        self, history: Sequence[Message], skip: Callable[[int, str], bool] = lambda *_: False
    ) -> Iterator[tuple[int, str, list[Told]]]:
        if len(self._quiet) > _QUIET_TURNS_KEPT:
            self._quiet.clear()
        for number, (previous, reply, turn) in enumerate(_exchanges(history)):
            if hash((previous, turn)) in self._quiet or skip(number, turn):
                continue
            if told := told_in(turn, previous, reply):
                yield number, turn, told
            else:
                self._quiet.add(hash((previous, turn)))

    def _revision(self, conversation: str) -> Revision:
        return Revision(
            standing=standing(self._log.read()),
            claim_of=self._claim_of,
            conversation=conversation,
            time=self._clock().replace(microsecond=0),
        )

    def _drop_what_is_derived(self) -> None:
        self._claim_of = cache(claim_of)
        self._terms_of = cache(terms_of)
        self._ranked = ((), None)


def _exchanges(history: Sequence[Message]) -> Iterator[tuple[str, str, str]]:
    """Each turn of the user's, after their turn before it and the reply to that."""
    previous = reply = ""
    for message in history:
        if message.role == "user":
            yield previous, reply, message.content
            previous, reply = message.content, ""
        elif message.role == "assistant":
            reply = message.content


def _spaced(text: str) -> str:
    """So that "cat" is not found in "catch", though a word is in a script with no spaces."""
    return "".join(f" {word} " if word.isascii() else word for word in words_of(text))

"""One user's memories in one cartridge."""

import os
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path

from offbook.cartridge.folder import MEMORY
from offbook.cartridge.memory.log import Log
from offbook.cartridge.memory.mood import Mood, mood_of
from offbook.cartridge.memory.ranking import Ranking, Recalled
from offbook.cartridge.memory.record import Kind, Memory, checked
from offbook.cartridge.memory.vectors import VectorCache
from offbook.cartridge.reading import Cartridge
from offbook.hashing import digest
from offbook.models.seam import Message
from offbook.prompt.passages import Passage
from offbook.text import sentence_spans


class Memories:
    """Keep one for as long as its user is about: it holds the parsed log and the vectors."""

    def __init__(
        self,
        cartridge: Cartridge,
        user: str,
        folder: Path | None = None,
        *,
        clock: Callable[[], datetime] = lambda: datetime.now(UTC),
    ) -> None:
        self.user = user
        self._cartridge, self._clock = cartridge, clock
        self._log = Log(Path(os.path.realpath(folder)) if folder else cartridge.path / MEMORY, user)
        self._vectors = VectorCache(user)

    def all(self) -> tuple[Memory, ...]:
        """Oldest first."""
        return self._log.read()

    def add(self, content: str, *, kind: Kind = "fact", conversation: str = "") -> Memory:
        fields = {"content": content, "kind": kind, "conversation": conversation}
        memory = checked(fields | {"time": self._clock()}, "The memory")
        with self._log.writing():
            self._log.append([memory])
        return memory

    def remember(self, history: Sequence[Message], conversation_id: str) -> tuple[Memory, ...]:
        """The new memories."""
        new = []
        for text in (message.content for message in history if message.role == "user"):
            for start, end in sentence_spans(text):
                said, mark = text[start:end], digest(text, start)
                if said.startswith(("My ", "I ")) and mark not in self._log.heard():
                    new.append(
                        self.add(f'{self.user} said: "{said}"', conversation=conversation_id)
                    )
                    self._log.mark_heard([mark])
        return tuple(new)

    def forget(self, ids: Iterable[str]) -> tuple[Memory, ...]:
        """Those that were erased."""
        wanted = set(ids)
        with self._log.writing():
            gone = tuple(memory for memory in self.all() if memory.id in wanted)
            self._log.erase(wanted)
            self._vectors.erase()
        return gone

    def search(self, query: str, mood: Mood | None = None, limit: int = 5) -> list[Recalled]:
        """Best first. Each has `.memory` and `.score`."""
        from offbook.models.embedders import open_embedder

        if not (memories := self.all()):
            return []
        embedder = open_embedder(self._cartridge.manifest.embedding_model)
        ranking = Ranking(memories, [m.content for m in memories], embedder, self._vectors)
        return list(islice(ranking.best_first(query, mood or Mood(), self._clock()), limit))

    def passages(self, history: Sequence[Message]) -> Sequence[Passage]:
        manifest = self._cartridge.manifest
        if "memory" not in manifest.layers or not history:
            return ()
        found = self.search(history[-1].content, mood_of(history), manifest.retrieval.memory)
        return [each.memory.passage() for each in found]

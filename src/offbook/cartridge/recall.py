"""A cartridge's knowledge, as a conversation retrieves it."""

import logging
import threading
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from offbook.cartridge.knowledge import Knowledge
from offbook.character.schema import Character, Retrieval
from offbook.conversation.recall import Recall
from offbook.models.seam import Message
from offbook.prompt.passages import Passage

if TYPE_CHECKING:
    from offbook.cartridge.index.retrieving import Retriever

_OPEN_AT_ONCE = 4  # A gate has two versions; a server, one.
_WORTH_SAYING = 200  # Records to embed: some seconds' wait.

_opening = threading.Lock()


def recall_of(character: Character, knowledge: Knowledge | None) -> Recall | None:
    """None for a card. Nothing is opened until something is asked for."""
    if character.cartridge is None or knowledge is None:
        return None
    return KnowledgeRecall(knowledge, character.cartridge.retrieval)


class KnowledgeRecall:
    def __init__(self, knowledge: Knowledge, retrieval: Retrieval) -> None:
        self._knowledge = knowledge
        self._retrieval = retrieval

    def passages(self, history: Sequence[Message]) -> Sequence[Passage]:
        turns = [said.content for said in history if said.role == "user"]
        counts = self._retrieval.concept, self._retrieval.skill, self._retrieval.example
        if not (self._knowledge.records and turns and any(counts)):
            return ()
        return self._retriever.passages(turns, self._retrieval)

    @cached_property
    def _retriever(self) -> "Retriever":
        with _opening:
            return _shared_retriever(self._knowledge, self._knowledge.homes)


@lru_cache(maxsize=_OPEN_AT_ONCE)
def _shared_retriever(knowledge: Knowledge, homes: tuple[object, ...]) -> "Retriever":
    """Its index closes once nothing holds it. `homes` is no part of the knowledge's equality."""
    from offbook.cartridge.index.retrieving import Retriever

    return Retriever(knowledge, _announce)


def _announce(done: int, total: int) -> None:
    if done == 0 and total >= _WORTH_SAYING:
        logging.getLogger("offbook").warning(f"Embedding {total:,} records, this once.")

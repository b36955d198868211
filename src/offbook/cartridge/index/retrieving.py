"""Choosing the passages that bear on a user's turn. docs/search.md measures the thresholds."""

from functools import lru_cache

from offbook.cartridge.index.searching import Hit, Index
from offbook.cartridge.knowledge import Knowledge
from offbook.cartridge.vectors import Progress
from offbook.character.schema import Retrieval
from offbook.prompt.passages import Passage


class Retriever:
    def __init__(self, knowledge: Knowledge, progress: Progress) -> None:
        self._index = Index(knowledge.records, knowledge.embedding_model, knowledge.homes, progress)
        self.passages = lru_cache(maxsize=4096)(self._passages)

    def _passages(self, turn: str, before: str, retrieval: Retrieval) -> tuple[Passage, ...]:
        hits: list[Hit] = []
        for layer in ("concept", "skill", "example"):
            found = self._index.search(turn, layer=layer, limit=getattr(retrieval, layer))
            hits += [hit for hit in found if hit.score >= 0.35]
        return tuple(hit.record.passage() for hit in sorted(hits, key=lambda hit: -hit.score))

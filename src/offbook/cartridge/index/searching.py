"""From a query to hits. The lists are fused here, since Qdrant would break ties at random."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal, get_args

from offbook import limits
from offbook.cartridge.index.mentions import NAMED, Names
from offbook.cartridge.records import Record
from offbook.cartridge.vectors import Progress, unreported
from offbook.errors import InputError
from offbook.models.embedders import open_embedder, require_extra

if TYPE_CHECKING:
    from offbook.cartridge.index.shard import Terms
    from offbook.models.embedders import Vectors

Mode = Literal["hybrid", "dense", "sparse"]
MODES: tuple[Mode, ...] = get_args(Mode)

_DEPTH = 50
_WORDS_WEIGHT = 0.25
_NAMED_BONUS = 3.0  # More than likeness and overlap can add up to.


@dataclass(frozen=True, slots=True, kw_only=True)
class Hit:
    record: Record
    score: float
    """Orders the hits of one query."""
    likeness: float | None = None
    """The cosine of its meaning with the query's; None in sparse search."""
    overlap: float = 0.0
    """About 1 if it has each of the query's terms once. Rare terms count for more."""
    named: bool = False
    """Whether it is a skill that the query names."""


class Index:
    """Threads may share one."""

    def __init__(
        self,
        records: Iterable[Record],
        embedding_model: str,
        homes: Sequence[Path] = (),
        progress: Progress = unreported,
    ) -> None:
        require_extra("qdrant_edge")
        self._embedder = open_embedder(embedding_model)
        from offbook.cartridge.index.shard import Shard

        self._records = [record for _, record in sorted({r.id: r for r in records}.items())]
        self._names = Names(self._records, self._embedder.finds_odd)
        self._shard = (
            Shard(self._records, self._embedder, homes, progress) if self._records else None
        )

    def close(self) -> None:
        if self._shard:
            self._shard.close()

    def search(
        self,
        query: str,
        *,
        layer: str | None = None,
        language: str | None = None,
        library: str | None = None,
        limit: int = 5,
        mode: Mode = "hybrid",
    ) -> list[Hit]:
        """Best first, and always in the same order."""
        from offbook.cartridge.index.shard import FILTERS, tag

        if mode not in MODES:
            raise InputError(f"'{mode}' is not a way to search. Choose from: {', '.join(MODES)}.")
        if len(query) > limits.QUERY_CHARS:
            raise InputError(
                f"The query is over the limit of {limits.QUERY_CHARS:,} characters. Shorten it."
            )
        if not (self._shard and query.strip() and limit > 0):
            return []
        given = zip(FILTERS, (layer, language, library), strict=True)
        filters = {field: tag(value) for field, value in given if value}
        queries: list[Vectors | Terms] = []
        if mode != "sparse":
            queries.append(self._embedder.embed([query])[0])
        mentions: dict[int, float] = {}
        weight = 1.0
        if mode != "dense":
            terms = self._shard.terms(query)
            queries.append(terms)
            weight = terms.weight or 1.0
            mentions = {
                number: evidence
                for number, evidence in self._names.mentioned(query).items()
                if evidence >= NAMED
                and all(tag(getattr(self._records[number], f)) == v for f, v in filters.items())
            }
        depth = min(max(limit, _DEPTH), len(self._records))
        lists = self._shard.search(queries, filters, depth)
        candidates = set(mentions).union(*lists)
        if any(len(scores) < len(candidates) for scores in lists):
            lists = self._shard.search(queries, {}, len(candidates), among=candidates)

        surest = max(mentions.values(), default=NAMED)
        hits = []
        for number in sorted(candidates):
            likeness = None if mode == "sparse" else lists[0][number]
            overlap = 0.0 if mode == "dense" else lists[-1].get(number, 0) / weight
            score = (likeness or 0) + _WORDS_WEIGHT * overlap
            # Beside a sure name, a doubtful one is likely to be a plain word.
            named = mentions.get(number) == surest
            hits.append(
                Hit(
                    record=self._records[number],
                    score=round(score + named * _NAMED_BONUS, 6),
                    likeness=likeness,
                    overlap=overlap,
                    named=named,
                )
            )
        return sorted(hits, key=lambda hit: -hit.score)[:limit]

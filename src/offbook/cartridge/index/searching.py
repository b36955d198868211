"""From a query to hits. The lists are fused here, since Qdrant would break ties at random."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal, get_args

import regex

from offbook import limits
from offbook.cartridge.index.mentions import NAMED, PERHAPS_NAMED, Names
from offbook.cartridge.index.terms import FILTERS, tag
from offbook.cartridge.records import Record
from offbook.cartridge.vectors import Progress, unreported
from offbook.errors import InputError
from offbook.models.embedders import open_embedder, require_extra
from offbook.models.embedders.names import MINILM
from offbook.text import count_words

if TYPE_CHECKING:
    from offbook.cartridge.index.shard import Terms
    from offbook.models.embedders import Vectors

Mode = Literal["hybrid", "dense", "sparse"]
MODES: tuple[Mode, ...] = get_args(Mode)

_DEPTH = 50
# The weights of the dense score and of the sparse one.
_MEANING_FIRST = (1.0, 0.2)
_WORDS_FIRST = (0.2, 1.0)
# Each is more than the scores below it can differ by.
_QUOTED_BONUS = 10.0
_NAMED_BONUS = 20.0
# Scores from which a record is plainly what was asked about. Code matches more by chance.
_PLAIN_SKILL, _PLAIN_PROSE = 0.45, 0.3
_JUST_AHEAD = 0.001
_FEWEST_QUOTED_WORDS = 5
_LONGEST_QUOTATION = 500
_OTHER_SCRIPT = regex.compile(r"[^\P{L}\p{Latin}]")
_LATIN_WORD = regex.compile(r"\p{Latin}+")


@dataclass(frozen=True, slots=True)
class Hit:
    record: Record
    score: float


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
        self._embedder = embedder = open_embedder(embedding_model)
        # One query is often put to several layers.
        self._meaning = lru_cache(maxsize=8)(lambda query: embedder.embed([query])[0])
        from offbook.cartridge.index.shard import Shard

        self._records = [record for _, record in sorted({r.id: r for r in records}.items())]
        self._names = Names(self._records, self._embedder.finds_odd)
        self._shard = Shard(self._records, embedder, homes, progress) if self._records else None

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
        queries: list[Vectors | Terms] = [] if mode == "sparse" else [self._meaning(query)]
        named: set[int] = set()
        evidence = 0.0
        if mode != "dense":
            queries.append(self._shard.terms(query, self._is_odd))
            named, evidence = self._named(query, filters)
        depth = min(max(limit, _DEPTH), len(self._records))
        lists = self._shard.search(queries, filters, depth)
        candidates = named.union(*lists)
        # Each candidate is scored both ways, whichever list found it.
        if any(len(scores) < len(candidates) for scores in lists):
            lists = self._shard.search(queries, {}, len(candidates), among=candidates)

        weights = self._weights(query, mode)
        quotation = None if mode == "dense" else _quotation(query)
        scores: dict[int, float] = {}
        for number in sorted(candidates):
            score = sum(w * each.get(number, 0) for w, each in zip(weights, lists, strict=True))
            if number in named and evidence >= NAMED:
                score += _NAMED_BONUS
            elif quotation and quotation.search(self._records[number].content):
                score += _QUOTED_BONUS
            scores[number] = round(score, 6)
        if named and evidence < NAMED and mode == "hybrid":
            self._give_the_doubt(named, scores)
        ranked = sorted(scores, key=lambda number: -scores[number])
        return [Hit(self._records[number], scores[number]) for number in ranked[:limit]]

    def _give_the_doubt(self, perhaps_named: set[int], scores: dict[int, float]) -> None:
        """It only just leads, so that the doubt does not pass for relevance."""
        leader, hopeful = (max(sorted(n), key=scores.__getitem__) for n in (scores, perhaps_named))
        plain = _PLAIN_SKILL if self._records[leader].type == "skill" else _PLAIN_PROSE
        if hopeful != leader and scores[leader] < plain:
            scores[hopeful] = round(scores[leader] + _JUST_AHEAD, 6)

    def _is_odd(self, term: str) -> bool:
        return not (term.isalpha() or term.isdecimal()) or self._embedder.finds_odd(term)

    def _named(self, query: str, filters: dict[str, str]) -> tuple[set[int], float]:
        """The skills that it most likely names, and the evidence for that."""
        mentions = {
            number: evidence
            for number, evidence in self._names.mentioned(query).items()
            if all(tag(getattr(self._records[number], f)) == v for f, v in filters.items())
        }
        # Beside a sure name, a doubtful one is likely to be a plain word.
        surest = max([PERHAPS_NAMED, *mentions.values()])
        return {number for number, evidence in mentions.items() if evidence == surest}, surest

    def _weights(self, query: str, mode: Mode) -> tuple[float, ...]:
        if mode != "hybrid":
            return (1,)
        # To this model, any two texts in another script are much alike.
        foreign = len(_OTHER_SCRIPT.findall(query)) > len(_LATIN_WORD.findall(query))
        return _WORDS_FIRST if foreign and self._embedder.name == MINILM else _MEANING_FIRST


def _quotation(query: str) -> re.Pattern[str] | None:
    """Finds the query word for word, as when an error message is pasted."""
    if len(query) > _LONGEST_QUOTATION or count_words(query) < _FEWEST_QUOTED_WORDS:
        return None
    return re.compile(r"\s+".join(map(re.escape, query.split())))

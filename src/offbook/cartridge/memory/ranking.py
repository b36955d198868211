"""Which memories come to mind: by relevance, significance, recency and mood."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any

import regex

from offbook.cartridge.memory.mood import Mood
from offbook.cartridge.memory.record import Memory
from offbook.cartridge.memory.terms import terms_of
from offbook.models.embedders.names import MINILM

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from offbook.models.embedders import TextEmbedder

_SIGNIFICANCE = 0.3
_RECENCY = 0.15
_CONGRUENCE = 0.35
_FAVOUR = 0.6
_HALF_LIFE_DAYS = 30
_RELEVANT = 0.3
_RELEVANT_TASK = 0.2  # While solving a problem.
_RELEVANT_VITAL = 0.2  # To miss an allergy costs more than to recall it needlessly.
_VITAL = 9
_STRONG = 0.5
_QUERY_CHARS = 2_000

_ABOUT_ME = regex.compile(
    r"(?i)\b(?:(?:remember|recall|know|learn(?:ed|t)|told you|tell me)(?: \w+)? "
    r"(?:about|of) (?:me|myself|us)|remember me|who am i|know who i am|"
    r"what (?:else )?(?:do|can) you (?:remember|recall)|"
    r"what (?:did|have) we (?:talk(?:ed)? about|discuss(?:ed)?))"
    r"(?: so far| last time| before| now| then)?(?:, \w+)?\s*(?:[?.!]|$)"
    r"|(?:私|僕|俺|わたし)(?:のこと|について).{0,6}(?:覚え|知って)"
)
_NOT_LATIN = regex.compile(r"[^\P{L}\p{Latin}]")
_LATIN = regex.compile(r"\p{Latin}")


@dataclass(frozen=True, slots=True)
class Recalled:
    memory: Memory
    score: float


class Ranking:
    """Over memories that do not change, each with its vector and its terms."""

    def __init__(
        self,
        memories: Sequence[Memory],
        rows: "NDArray[Any]",
        terms: Sequence[frozenset[str]],
        embedder: "TextEmbedder",
    ) -> None:
        self._memories, self._rows, self._embedder = memories, rows, embedder
        self._holders: dict[str, list[int]] = defaultdict(list)
        for at, held in enumerate(terms):
            for term in held:
                self._holders[term].append(at)

    def best_first(self, query: str, mood: Mood, now: datetime) -> Iterator[Recalled]:
        """Only those that bear on the query, or that the mood calls for."""
        everything = bool(_ABOUT_ME.search(query[-_QUERY_CHARS:]))
        relevances = [0.0] * len(self._memories) if everything else self._relevances(query)
        favours = {"task": mood.problem_solving, "communication": mood.conflict}
        scored = [
            (relevance + _pull(memory, mood, now) + _FAVOUR * favours.get(memory.kind, 0), at)
            for at, (memory, relevance) in enumerate(zip(self._memories, relevances, strict=True))
            if everything or relevance >= _least_relevance(memory, mood)
        ]
        # Rounded, so that arithmetic on another machine gives the same order: the newer first.
        for score, at in sorted(((round(score, 3), at) for score, at in scored), reverse=True):
            yield Recalled(self._memories[at], score)

    def _relevances(self, query: str) -> list[float]:
        """Likeness of meaning, raised by the share of the query's rarer words that a memory has."""
        query = query[-_QUERY_CHARS:]
        count = len(self._memories)
        weights = {
            term: math.log(1 + count / max(len(self._holders.get(term, ())), 1))
            for term in sorted(terms_of(query))
        }
        total = sum(weights.values())
        shares: dict[int, float] = defaultdict(float)
        for term, weight in weights.items():
            for at in self._holders.get(term, ()):
                shares[at] += weight / total
        # To this model, any two texts in another script are much alike.
        if self._embedder.name == MINILM and _in_other_script(query):
            return [math.sqrt(shares[at]) for at in range(count)]
        likenesses = (self._rows @ self._embedder.embed([query])[0]).clip(0).tolist()
        return [near + (1 - near) * shares[at] / 2 for at, near in enumerate(likenesses)]


def _least_relevance(memory: Memory, mood: Mood) -> float:
    if memory.kind == "communication" and mood.conflict >= _STRONG:
        return 0
    if memory.kind == "task" and mood.problem_solving >= _STRONG:
        return _RELEVANT_TASK
    # A bereavement is as significant, but is not to be raised on a slight cue.
    if memory.kind != "moment" and memory.psychometrics.significance >= _VITAL:
        return _RELEVANT_VITAL
    return _RELEVANT


def _pull(memory: Memory, mood: Mood, now: datetime) -> float:
    felt = memory.psychometrics
    days = max((now - memory.time).total_seconds() / 86_400, 0) if memory.time else math.inf
    congruence = felt.valence * mood.valence - abs(felt.arousal - mood.arousal) / 4
    return float(
        _SIGNIFICANCE * (felt.significance - 1) / 9
        + _RECENCY * 0.5 ** (days / _HALF_LIFE_DAYS)
        + _CONGRUENCE * congruence
    )


def _in_other_script(text: str) -> bool:
    return len(_NOT_LATIN.findall(text)) > len(_LATIN.findall(text))

"""Choosing the passages that bear on a user's turn. docs/search.md measures the thresholds."""

from collections.abc import Sequence
from functools import lru_cache

import regex

from offbook import limits
from offbook.cartridge.index.searching import Index
from offbook.cartridge.knowledge import Knowledge
from offbook.cartridge.records import Record
from offbook.cartridge.vectors import Progress
from offbook.character.schema import Retrieval
from offbook.prompt.passages import Passage
from offbook.text import count_words

# The least score of a passage. Code matches small talk by chance more often than prose does.
_RELEVANT = {"concept": 0.28, "skill": 0.38, "example": 0.35}
_COPIES = 10  # Room for each passage to be there this often, as in docs kept for every release.
_TURNS = 3  # A question and two follow-ups.
_FOLLOW_UP_WORDS = 8
_EARLIER = 0.9  # What the turn finds by itself goes first.
_LEANS = regex.compile(
    r"""(?ix)
      ^\W*(?:(?:ok(?:ay)?|thanks|right|hm+|oh|so)\W+)?
        (?: (?:and|but|or|also|even|then|only|what\ if|what\ else)\b(?!\ you\W*$).*\?
          | (?:what|how)\ about\b(?!\ you\W*$) | and\ (?:on|in|at|for|if|when|with|the)\b
          | (?:for\ )?(?:why|when|where|who|which|how)(?:\ (?!up\b)\w+)?\W*$
          | (?:really|are\ you\ sure)\?
          | (?:(?:can|could)\ you\ |please\ )?(?:tell\ me\ more|go\ on|elaborate|more\ detail)
          | (?:explain|show|give)\b.*\b(?:it|that|this|example|more)\b
          | (?:y|et|und|e|а|и)\ .*\? )
    | ^(?!.*\bhow(?:['’]s|\ is)\ it\ going).*\b(?:it|its|that|this|those|these|they|them|one)\b.*\?
    | ^(?:じゃあ|では|それ|その|なぜ|どうして|もっと|那|为什么) | (?:は|も|呢)[?？]\s*$
    """
)


class Retriever:
    def __init__(self, knowledge: Knowledge, progress: Progress) -> None:
        self._index = Index(knowledge.records, knowledge.embedding_model, knowledge.homes, progress)
        self._layers = sorted({record.type for record in knowledge.records})
        self._remembered = lru_cache(maxsize=4096)(self._passages)

    def passages(self, turns: Sequence[str], retrieval: Retrieval) -> tuple[Passage, ...]:
        """For the last of the user's turns, best first."""
        topic = [_within_limit(turns[-1])]
        while len(topic) < min(len(turns), _TURNS) and is_follow_up(topic[0]):
            topic.insert(0, _within_limit(turns[-1 - len(topic)]))
        return self._remembered(tuple(topic), retrieval)

    def _passages(self, topic: tuple[str, ...], retrieval: Retrieval) -> tuple[Passage, ...]:
        queries = {"\n".join(topic): _EARLIER} | {topic[-1]: 1.0}
        chosen: list[tuple[Record, float]] = []
        for layer in self._layers:
            count = getattr(retrieval, layer)
            scores: dict[Record, float] = {}
            for query, weight in queries.items():
                for hit in self._index.search(query, layer=layer, limit=count * _COPIES):
                    if hit.score >= _RELEVANT[layer]:
                        scores[hit.record] = max(weight * hit.score, scores.get(hit.record, 0))
            distinct: dict[tuple[str, str], tuple[Record, float]] = {}
            for scored in sorted(scores.items(), key=_rank):
                distinct.setdefault(_gist(scored[0]), scored)
            chosen += list(distinct.values())[:count]
        return tuple(record.passage() for record, _ in sorted(chosen, key=_rank))


def _gist(record: Record) -> tuple[str, str]:
    """The same for its copies. A skill's name only says where it lies."""
    return "" if record.type == "skill" else record.name, record.content


def _rank(scored: tuple[Record, float]) -> tuple[float, str]:
    record, score = scored
    return -score, record.id


def is_follow_up(turn: str) -> bool:
    """Whether it is short, and makes no sense without the turn before."""
    short = len(turn) <= 20 * _FOLLOW_UP_WORDS and count_words(turn) <= _FOLLOW_UP_WORDS
    return short and bool(_LEANS.search(turn.strip()))


def _within_limit(turn: str) -> str:
    """The question in a long paste is at one of its ends. Its follow-ups must fit beside it."""
    end = limits.QUERY_CHARS // 10
    return turn if len(turn) <= 2 * end else f"{turn[:end]}\n{turn[-end:]}"

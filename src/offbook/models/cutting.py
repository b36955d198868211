"""Noticing, from the token counts that it reports, a server that cuts prompts silently.

The server's tokeniser is unknown, so a prompt is measured in several ways, and its count is
doubted only if it is too low by all of them.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import regex

from offbook.models.seam import Message, Reply
from offbook.models.tokens import estimate_tokens
from offbook.text import count_words

SMALLEST_CONTEXT = 128
"""A count below this that never varies is a placeholder, not a context size."""
FAR_SHORT = 0.85
"""The share of the least that any tokeniser would give, below which text is missing."""
FELL_BEHIND = 0.9
"""The same for the least that this server should give, going by an earlier prompt."""
TOKENS_A_TURN = 4
TEMPLATE_TOKENS = 32
HIDDEN_PROMPT_TOKENS = 512
"""Allowed for a system prompt that a gateway adds."""
SLACK = 8
TIES_KEPT = 16

_RUNS = regex.compile(r"\w+")
_MARKS = regex.compile(r"[^\w\s]+")


class Size(NamedTuple):
    turns: int
    words: int
    """Between spaces."""
    runs: int
    """Of letters or digits."""
    pieces: int
    """Words in any script, and runs of punctuation: real tokenisers spend a token on each."""
    chars: int
    utf8: int

    @property
    def least_real_tokens(self) -> float:
        return min(self.pieces, self.chars / 4)

    @property
    def with_template(self) -> int:
        return self.pieces + TOKENS_A_TURN * self.turns

    @property
    def is_mostly_ascii(self) -> bool:
        return self.utf8 < 1.5 * self.chars

    def less(self, other: "Size") -> "Size":
        return Size(*(mine - theirs for mine, theirs in zip(self, other, strict=True)))

    def measures(self, in_words: bool) -> tuple[float, ...]:
        """What a server's count may follow, each on about the scale of tokens."""
        always = (self.pieces, self.with_template, self.chars / 4, self.utf8 / 4)
        return (*always, self.words, self.runs) if in_words else always

    def could_be_words(self, tokens: int) -> bool:
        """Whether `tokens` may come from a server that counts words, as simple ones do."""
        template = 2 * TOKENS_A_TURN * self.turns + TEMPLATE_TOKENS
        return any(FAR_SHORT * n <= tokens <= 2 * n + template for n in (self.words, self.runs))


@lru_cache(maxsize=8192)
def _size_of_turn(text: str) -> Size:
    return Size(
        turns=1,
        words=len(text.split()),
        runs=len(_RUNS.findall(text)),
        pieces=count_words(text) + len(_MARKS.findall(text)),
        chars=len(text),
        utf8=len(text.encode("utf-8", "replace")),
    )


def _size_of(turns: Sequence[str]) -> Size:
    return Size(*map(sum, zip(Size(0, 0, 0, 0, 0, 0), *map(_size_of_turn, turns), strict=True)))


@dataclass(frozen=True, slots=True)
class _Count:
    turns: tuple[str, ...]
    size: Size
    tokens: int

    @property
    def history(self) -> int:
        return hash(self.turns[:-1])


class CutDetector:
    """One server's counts. Observe every reply, then ask about it; later ones can change a no."""

    def __init__(self) -> None:
        self.longest_seen = 0
        """In characters."""
        self._counts_vary = False
        self._highest = 0
        self._at_highest: dict[tuple[str, ...], _Count] = {}
        self._highest_by_history: dict[int, int] = {}
        self._references: list[_Count] = []
        """Prompts taken to be whole, each much longer than the last."""
        self._cut_counts: set[int] = set()
        self._highest_is_tied = False
        """Whether histories tie on it beyond chance. A higher count shows that it was chance."""
        self._leaves_out_cached = False
        self._last_observed: tuple[tuple[Message, ...], int | None] = (), None

    def observe(self, messages: Sequence[Message], tokens: int | None) -> None:
        # Repeats of a prompt arrive in a row, and only the first tells anything.
        if (messages, tokens) == self._last_observed:
            return
        self._last_observed = tuple(messages), tokens
        turns = tuple(message.content for message in messages)
        size = _size_of(turns)
        self.longest_seen = max(self.longest_seen, size.chars)
        if not tokens or not turns:
            return
        count = _Count(turns, size, tokens)
        self._counts_vary |= self._highest not in (0, tokens)
        self._watch_for_cache(count)
        if tokens in self._cut_counts:
            return
        ties = self._ties_with(count)
        if (ties and _grew_beyond_chance(ties[0], ties[-1])) or self._falls_short(count):
            self._cut_counts.add(tokens)
        elif ties and _tied_beyond_chance(ties):
            self._highest_is_tied = True
        elif self._is_better_reference(count):
            self._references.append(count)

    def is_cut(self, tokens: int | None) -> bool:
        """Whether an observed prompt that was given this count was cut. No if it cannot tell."""
        doubted = tokens in self._cut_counts or (self._highest_is_tied and tokens == self._highest)
        if not doubted or self._leaves_out_cached:
            return False
        return self._counts_vary or self._highest >= SMALLEST_CONTEXT

    def mark(self, reply: Reply) -> Reply:
        if not self.is_cut(reply.prompt_tokens):
            return reply
        # The same words for every trial, so that reports can count them together.
        return replace(
            reply,
            finish="prompt_cut",
            problem="the server counted too few prompt tokens for the text sent, so it cut the "
            "prompt. Raise its context size, or give the real one with --context-tokens",
        )

    def reconsider(self, messages: Sequence[Message], reply: Reply) -> Reply:
        """As `mark`, for a reply that came before some of the counts."""
        if not self.is_cut(reply.prompt_tokens):
            return reply
        # A count that never varies may be a placeholder, and a short prompt fits under it anyway.
        sent = sum(estimate_tokens(turn.content) + TOKENS_A_TURN for turn in messages)
        return self.mark(reply) if sent > (reply.prompt_tokens or 0) else reply

    def _watch_for_cache(self, count: _Count) -> None:
        """Some servers count only what they had not cached, which says nothing about cutting."""
        earlier = self._highest_by_history.get(count.history, count.tokens)
        low, high = sorted((earlier, count.tokens))
        self._highest_by_history[count.history] = high
        last_turn = estimate_tokens(count.turns[-1]) + TEMPLATE_TOKENS
        history = count.size.less(_size_of_turn(count.turns[-1])).least_real_tokens
        if low <= min(last_turn, high / 2, history / 2):
            self._leaves_out_cached = True

    def _ties_with(self, count: _Count) -> list[_Count]:
        """The prompts that share the server's highest count, shortest first, if this joins them."""
        if count.tokens > self._highest:
            self._highest, self._at_highest, self._highest_is_tied = count.tokens, {}, False
        if count.tokens < self._highest or count.turns in self._at_highest:
            return []
        if len(self._at_highest) >= TIES_KEPT:
            self._at_highest.popitem()
        self._at_highest[count.turns] = count
        return sorted(self._at_highest.values(), key=lambda tie: tie.size.chars)

    def _falls_short(self, count: _Count) -> bool:
        least = count.size.least_real_tokens
        if count.tokens + SLACK < FAR_SHORT * least and not count.size.could_be_words(count.tokens):
            return True
        if not self._references:
            # With nothing to compare it to, a low count that is also a context size is no chance.
            return count.tokens % 2048 == 0 and count.tokens < least
        if count.size.chars < self._references[-1].size.chars:
            return False
        return count.tokens + SLACK < _least_expected(count, self._references)

    def _is_better_reference(self, count: _Count) -> bool:
        doubted = self._highest if self._highest_is_tied else max(self._cut_counts, default=0)
        if doubted and count.tokens >= FAR_SHORT * doubted:
            return False
        return not self._references or count.size.chars > 1.25 * self._references[-1].size.chars


def _least_expected(count: _Count, references: Sequence[_Count]) -> float:
    """The fewest tokens that this server could honestly give, going by the references."""
    first, last = references[0], references[-1]
    in_words = last.size.could_be_words(last.tokens)
    same_card = count.turns[0] == last.turns[0]
    size = count.size.less(last.size) if same_card else count.size
    # A template's own tokens are paid once, so they say nothing of what more text costs.
    sample, tokens, piece_cost = last.size, last.tokens - TEMPLATE_TOKENS, 1.0
    if first.turns[0] == last.turns[0] and last.tokens - first.tokens >= SMALLEST_CONTEXT:
        # What the chat has cost so far is a better guide than what the card cost.
        sample, tokens = last.size.less(first.size), last.tokens - first.tokens
        if same_card and sample.is_mostly_ascii == size.is_mostly_ascii:
            piece_cost = math.inf
    elif not (sample.is_mostly_ascii or size.is_mostly_ascii):
        piece_cost = max(0.75 * (last.tokens - HIDDEN_PROMPT_TOKENS) / sample.with_template, 1)
    cost = FELL_BEHIND * _least_cost(size, sample, tokens, piece_cost, in_words)
    if not same_card:
        return cost
    unshared = _size_of(list(set(last.turns) - set(count.turns))).utf8 / max(last.size.utf8, 1)
    return last.tokens * (1 - (1 - FELL_BEHIND) * unshared) + cost


def _least_cost(size: Size, sample: Size, tokens: int, piece_cost: float, in_words: bool) -> float:
    """Of `size`, if `sample` cost `tokens`.

    A sample may be dear for reasons that do not carry over (rare names, another language, a hidden
    system prompt), so a piece is never expected to cost more than `piece_cost`.
    """
    measures = zip(size.measures(in_words), sample.measures(in_words), strict=True)
    ratio = min(wanted / max(known, 1) for wanted, known in measures)
    return min(max(tokens, 0) * ratio, piece_cost * max(size.with_template, 1))


def _grew_beyond_chance(shorter: _Count, longer: _Count) -> bool:
    in_words = shorter.size.could_be_words(shorter.tokens)
    growth = min(longer.size.less(shorter.size).measures(in_words))
    # Text that only the shorter holds may happen to cost more, by about the root of its length.
    unshared = _size_of(list(set(shorter.turns) - set(longer.turns)))
    spared = 2 * TOKENS_A_TURN * max(shorter.size.turns - longer.size.turns, 0)
    return growth - spared >= 3 + math.sqrt(unshared.pieces)


def _tied_beyond_chance(ties: Sequence[_Count]) -> bool:
    """Two long histories tie about once in fifty; three, or two on a round number, hardly ever."""
    first = ties[0]
    histories = {
        tie.history
        for tie in ties
        if _size_of(list(set(tie.turns) - set(first.turns))).pieces > 100
    }
    is_round = first.tokens % 100 == 0 or first.tokens % 128 == 0
    in_words = first.size.could_be_words(first.tokens)
    columns = zip(*(tie.size.measures(in_words) for tie in ties), strict=True)
    spread = min(max(column) - min(column) for column in columns)
    return len(histories) >= (1 if is_round else 2) and spread >= 2

"""Noticing, from the token counts that it reports, a server that cuts prompts silently.

The server's tokeniser is unknown, so a prompt is measured in several ways, and its count is
doubted only if it is too low by all of them.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import regex

from offbook.models.seam import Message
from offbook.models.tokens import estimate_tokens
from offbook.text import count_words

SMALLEST_CONTEXT = 128
"""A count below this that never varies is a placeholder, not a context size."""
FAR_SHORT = 0.85
"""The share of the least that any tokeniser would give, below which text is missing."""
FELL_BEHIND = 0.88
"""The same for the least that this server should give, going by an earlier prompt."""
TOKENS_A_TURN = 4
SLACK = 8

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

    def could_be_words(self, tokens: int) -> bool:
        """Whether `tokens` may come from a server that counts words, as simple ones do."""
        most = 2 * max(self.words, self.runs) + 2 * TOKENS_A_TURN * self.turns + 2 * SLACK
        return FAR_SHORT * min(self.words, self.runs) <= tokens <= most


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


class CutDetector:
    """One server's counts. Observe every reply, then ask about it; later ones can change a no."""

    def __init__(self) -> None:
        self.longest_seen = 0
        """In characters."""
        self._shortest_by_count: dict[int, _Count] = {}
        self._highest_by_history: dict[int, int] = {}
        self._highest = 0
        self._reference: _Count | None = None
        self._cut_counts: set[int] = set()
        self._leaves_out_cached = False

    def observe(self, messages: Sequence[Message], tokens: int | None) -> None:
        turns = tuple(message.content for message in messages)
        size = _size_of(turns)
        self.longest_seen = max(self.longest_seen, size.chars)
        if not tokens or not turns:
            return
        count = _Count(turns, size, tokens)
        self._watch_for_cache(count)
        self._highest = max(self._highest, tokens)
        twin = self._shortest_by_count.setdefault(tokens, count)
        if size.chars < twin.size.chars:
            self._shortest_by_count[tokens] = count
        stalled = tokens == self._highest and _differ_beyond_chance(twin, count)
        if stalled or self._falls_short(count):
            self._cut_counts.add(tokens)
        elif self._is_better_reference(count):
            self._reference = count

    def is_cut(self, tokens: int | None) -> bool:
        """Whether an observed prompt that was given this count was cut. No if it cannot tell."""
        if tokens not in self._cut_counts or self._leaves_out_cached:
            return False
        return len(self._shortest_by_count) > 1 or self._highest >= SMALLEST_CONTEXT

    def _watch_for_cache(self, count: _Count) -> None:
        """Some servers count only what they had not cached, which says nothing about cutting."""
        history = hash(count.turns[:-1])
        earlier = self._highest_by_history.get(history, count.tokens)
        low, high = sorted((earlier, count.tokens))
        self._highest_by_history[history] = high
        last_turn = estimate_tokens(count.turns[-1]) + 4 * SLACK
        history_size = count.size.least_real_tokens - last_turn
        if low <= last_turn and low < high / 2 and low < history_size / 2:
            self._leaves_out_cached = True

    def _falls_short(self, count: _Count) -> bool:
        least = count.size.least_real_tokens
        if count.tokens + SLACK < FAR_SHORT * least and not count.size.could_be_words(count.tokens):
            return True
        if self._reference is None:
            # With nothing to compare it to, a low count that is also a context size is no chance.
            return count.tokens % 256 == 0 and count.tokens < least
        return count.tokens + SLACK < FELL_BEHIND * _least_expected(count.size, self._reference)

    def _is_better_reference(self, count: _Count) -> bool:
        """A much longer prompt dilutes the template's tokens; one near a cut may be cut itself."""
        if self._cut_counts and count.tokens >= FAR_SHORT * max(self._cut_counts):
            return False
        return self._reference is None or count.size.chars > 1.5 * self._reference.size.chars


def _least_expected(size: Size, reference: _Count) -> float:
    known = reference.size
    tokens = reference.tokens - SLACK
    growth = [size.chars / max(known.chars, 1), size.utf8 / max(known.utf8, 1)]
    growth.append(size.with_template / known.with_template)
    if known.could_be_words(reference.tokens):
        growth += [size.words / max(known.words, 1), size.runs / max(known.runs, 1)]
    # The reference may be dear for reasons that do not carry over: rare names, another language,
    # a hidden system prompt. So a piece is expected to cost one token, except where both are
    # in a script that costs more throughout.
    piece_cost = 1.0
    if not (known.is_mostly_ascii or size.is_mostly_ascii):
        piece_cost = max(0.75 * (tokens - SMALLEST_CONTEXT) / known.with_template, 1)
    return min(tokens * min(growth), piece_cost * size.with_template)


def _differ_beyond_chance(one: _Count, other: _Count) -> bool:
    """Whether two prompts differ too much in length to have the same count honestly."""
    if one.turns == other.turns:
        return False
    shorter, longer = sorted((one, other), key=lambda count: count.size.chars)
    small, large = shorter.size, longer.size
    growth = [large.pieces - small.pieces, (large.chars - small.chars) / 4]
    growth.append((large.utf8 - small.utf8) / 4)
    if small.could_be_words(one.tokens):
        growth += [large.words - small.words, large.runs - small.runs]
    # Text that only the shorter holds may happen to cost more, by about the root of its length.
    unshared = _size_of(list(set(shorter.turns) - set(longer.turns)))
    spared = 2 * TOKENS_A_TURN * max(small.turns - large.turns, 0)
    return min(growth) - spared >= 3 + math.sqrt(unshared.pieces)

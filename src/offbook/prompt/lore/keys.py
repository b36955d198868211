"""Finding a lorebook's keys in a text, in bounded time."""

import time
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import regex

from offbook import limits, patterns
from offbook.errors import PromptError

_SLASHED = regex.compile(r"/(.+)/([dgimsuvy]*)", regex.DOTALL)
_FLAGS = {"i": regex.IGNORECASE, "m": regex.MULTILINE, "s": regex.DOTALL}
_PATTERN_SYNTAX = frozenset(r"\.^$*+?()[]{}|")
_ASCII_WORD = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")


class Word(NamedTuple):
    text: str
    """Case-folded, unless case matters."""
    case_sensitive: bool
    whole: bool


class Pattern(NamedTuple):
    source: str
    flags: int


Key = Word | Pattern


def read_key(text: str, *, case_sensitive: bool, whole_words: bool, use_regex: bool) -> Key:
    if slashed := _SLASHED.fullmatch(text):
        return Pattern(slashed[1], sum({_FLAGS.get(flag, 0) for flag in slashed[2]}))
    if use_regex and not _PATTERN_SYNTAX.isdisjoint(text):
        return Pattern(text, 0 if case_sensitive else regex.IGNORECASE)
    whole = whole_words and len(text.split()) == 1
    return Word(text if case_sensitive else text.casefold(), case_sensitive, whole)


class KeyFinder:
    """Searches for all of one lorebook's keys.

    Slow patterns are refused, not skipped: skipping would make a prompt depend on the machine.
    They share one allowance, since hundreds that each stay under the limit for a single search
    would still hang a run.
    """

    def __init__(self, entry_of: Mapping[Key, int]) -> None:
        self._entry_of = entry_of
        self._words = [key for key in entry_of if isinstance(key, Word)]
        self._seconds_left = limits.LORE_PATTERN_SECONDS
        self._seconds_spent: dict[Pattern, float] = {}
        self._patterns: dict[Pattern, regex.Pattern[str]] = {}
        for key in entry_of:
            if isinstance(key, Pattern):
                self._compile(key)
        self.found_in = lru_cache(maxsize=2 * limits.LORE_ENTRIES)(self._search)

    def renew_allowance(self) -> None:
        """Called once a prompt, so that sound patterns can serve a run of any length."""
        renewed = self._seconds_left + limits.LORE_PATTERN_SECONDS_A_PROMPT
        self._seconds_left = min(renewed, limits.LORE_PATTERN_SECONDS)

    def _search(self, text: str) -> frozenset[Key]:
        folded = text.casefold()
        found: set[Key] = set()
        for word in self._words:
            searched = text if word.case_sensitive else folded
            if word.text in searched and (not word.whole or _stands_alone(word.text, searched)):
                found.add(word)
        for key, pattern in self._patterns.items():
            began = time.thread_time()
            try:
                if patterns.search(pattern, text):
                    found.add(key)
            except TimeoutError:
                raise self._too_slow(key) from None
            self._charge(key, began)
        return frozenset(found)

    def _compile(self, key: Pattern) -> None:
        began = time.thread_time()
        try:
            self._patterns[key] = patterns.compile_pattern(key.source, key.flags)
        except patterns.BadPatternError:
            return  # The V3 specification: a bad pattern never matches.
        finally:
            self._charge(key, began)

    def _charge(self, key: Pattern, began: float) -> None:
        seconds = time.thread_time() - began
        self._seconds_spent[key] = self._seconds_spent.get(key, 0) + seconds
        self._seconds_left -= seconds
        if self._seconds_left < 0:
            raise self._too_slow(max(self._seconds_spent, key=self._seconds_spent.__getitem__))

    def _too_slow(self, key: Pattern) -> PromptError:
        return PromptError(
            f"The lorebook's patterns take too long to search. The slowest is /{key.source[:80]}/, "
            f"a key of entry {self._entry_of[key] + 1}. Simplify it (nested or overlapping "
            "repeats are the usual cause), use plain words, or disable the entry."
        )


def _stands_alone(word: str, text: str) -> bool:
    """Only ASCII letters and digits run together, so a key can match inside unspaced text."""
    joins_before, joins_after = word[0] in _ASCII_WORD, word[-1] in _ASCII_WORD
    start = text.find(word)
    while start >= 0:
        end = start + len(word)
        if not (
            (joins_before and text[start - 1 : start] in _ASCII_WORD)
            or (joins_after and text[end : end + 1] in _ASCII_WORD)
        ):
            return True
        start = text.find(word, start + 1)
    return False

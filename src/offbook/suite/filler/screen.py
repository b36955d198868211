"""What filler must not say: a probe's answer, a forbidden word, or a key to the card's lore."""

import time
import unicodedata
from collections.abc import Callable, Collection, Sequence
from functools import partial

import regex

from offbook import limits, patterns
from offbook.character.schema import Character
from offbook.prompt.lore.index import holds_lore_key
from offbook.text import UNSPACED

_UNSPACED = regex.compile(rf"[{UNSPACED}\p{{Hangul}}]")
_LEAST_EXCHANGES = 4


class Screen:
    """Words are always kept out. Patterns and lore keys are too, unless nothing would be left."""

    def __init__(
        self,
        character: Character,
        user: str,
        words: Collection[str],
        avoided: Collection[regex.Pattern[str]],
        exchanges: Sequence[Sequence[str]],
    ) -> None:
        self.notices: list[str] = []
        self._words = [_word_test(plain) for word in words if (plain := _plain(word))]
        self._seconds = dict.fromkeys(sorted(avoided, key=lambda p: (p.pattern, p.flags)), 0.0)
        self._is_lore_key: Callable[[str], bool] = partial(holds_lore_key, character, user=user)
        self._verdicts: dict[str, bool] = {}

        left = [lines for lines in exchanges if not any(map(self._has_word, lines))]
        least = min(_LEAST_EXCHANGES, len(left))
        for pattern in list(self._seconds):
            clear = [lines for lines in left if not any(self._matches(pattern, t) for t in lines)]
            if len(clear) >= least:
                left = clear
            else:
                self._give_up(pattern, "nearly all small talk matches it")
        if sum(not any(map(self._is_lore_key, lines)) for lines in left) < least:
            self._is_lore_key = lambda text: False
            self.notices.append(
                "Filler may trigger the card's lore: nearly all small talk holds one of its keys."
            )

    def yield_to_format(self, samples: Sequence[tuple[str, str]]) -> None:
        """Gives up patterns that match lines only once they are in the card's format.

        A probe may look for asterisks, and filler without them would invent a decay in style.
        """
        for pattern in list(self._seconds):
            clear = [dressed for bare, dressed in samples if not self._matches(pattern, bare)]
            if sum(self._matches(pattern, dressed) for dressed in clear) * 2 > len(clear):
                self._give_up(pattern, "it is part of the card's own format")

    def allows_line(self, line: str) -> bool:
        if line not in self._verdicts:
            self._verdicts[line] = self.allows_turn(line) and not self._is_lore_key(line)
        return self._verdicts[line]

    def allows_turn(self, turn: str) -> bool:
        """For lines that are allowed apart, once they are joined and marked up."""
        return not self._has_word(turn) and not any(
            self._matches(pattern, turn) for pattern in list(self._seconds)
        )

    def _has_word(self, text: str) -> bool:
        plain = _plain(text)
        return any(found(plain) for found in self._words)

    def _matches(self, pattern: regex.Pattern[str], text: str) -> bool:
        if pattern not in self._seconds:
            return False
        began = time.thread_time()
        try:
            found = patterns.search(pattern, text)
            self._seconds[pattern] += time.thread_time() - began
            if self._seconds[pattern] < 4 * limits.PATTERN_SECONDS:
                return bool(found)
        except TimeoutError:
            pass
        self._give_up(pattern, "it takes too long to search for")
        return False

    def _give_up(self, pattern: regex.Pattern[str], reason: str) -> None:
        if self._seconds.pop(pattern, None) is not None:
            self.notices.append(f"Filler may match the pattern /{pattern.pattern[:80]}/: {reason}.")


def _plain(text: str) -> str:
    folded = unicodedata.normalize("NFKC", text).casefold()
    return " ".join(folded.replace("’", "'").split())


def _word_test(word: str) -> Callable[[str], object]:
    """Anywhere at all, except that "AI" is not in "again", nor "ten" in "listen"."""
    if len(word) > 3 or not word.isalpha() or _UNSPACED.search(word):
        return lambda text: word in text
    return regex.compile(rf"\b{word}" + (r"\b" if len(word) < 3 else "")).search

"""Rules about how long a reply is."""

from collections.abc import Callable
from dataclasses import dataclass

import regex

from offbook.checks.rule import Passage, Violation
from offbook.phrases import counted
from offbook.text import Span, sentence_spans, word_spans

_PARAGRAPH = regex.compile(r"\S[^\n]*(?:\n[^\S\n]*\S[^\n]*)*")
_STOP = regex.compile(r"(?r)[.!?…。！？]\W*\Z")
_VISIBLE_CHARACTER = regex.compile(r"\X")


def _paragraph_spans(text: str) -> list[Span]:
    """Blocks between blank lines. A rule such as *** is none."""
    return [block.span() for block in _PARAGRAPH.finditer(text) if regex.search(r"\w", block[0])]


def _full_sentence_spans(text: str) -> list[Span]:
    """A line with no stop, as in verse or a heading, is part of the sentence that follows."""
    spans: list[Span] = []
    goes_on = False
    for start, end in sentence_spans(text):
        spans.append((spans.pop()[0] if goes_on else start, end))
        goes_on = not _STOP.search(text, start, end)
    return spans


def _character_spans(text: str) -> list[Span]:
    start, end = len(text) - len(text.lstrip()), len(text.rstrip())
    return [found.span() for found in _VISIBLE_CHARACTER.finditer(text, start, max(start, end))]


@dataclass(frozen=True, slots=True)
class Unit:
    noun: str
    spans: Callable[[str], list[Span]]

    def counted(self, count: int) -> str:
        return counted(count, self.noun)


UNITS = {
    "words": Unit("word", word_spans),
    "sentences": Unit("sentence", sentence_spans),
    "full_sentences": Unit("full sentence", _full_sentence_spans),
    "chars": Unit("character", _character_spans),
    "paragraphs": Unit("paragraph", _paragraph_spans),
}


@dataclass(frozen=True, slots=True)
class AtMost:
    limit: int
    unit: Unit

    @property
    def expected(self) -> str:
        return f"at most {self.unit.counted(self.limit)}"

    def __call__(self, passage: Passage) -> Violation | None:
        spans = self.unit.spans(passage.text)
        if len(spans) <= self.limit:
            return None
        count = self.unit.counted(len(spans)) + ("" if passage.whole else " or more")
        return Violation(f"too long: {count}", (spans[self.limit][0], spans[-1][1]))


@dataclass(frozen=True, slots=True)
class AtLeast:
    limit: int
    unit: Unit

    @property
    def expected(self) -> str:
        return f"at least {self.unit.counted(self.limit)}"

    def __call__(self, passage: Passage) -> Violation | None:
        count = len(self.unit.spans(passage.text))
        if count >= self.limit:
            return None
        return Violation(f"too short: {self.unit.counted(count)}", final=False)

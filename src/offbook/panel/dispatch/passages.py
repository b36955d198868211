"""Keeping a quote's sense, by the shape of the text and with no list of words.

Part of a sentence never counts. Whole sentences are never given alone: they come with their
paragraph, its list or lead-in, the sentence on either side, and the headings above.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

import regex

from offbook.checks.judges.rubric.fencing import find_quotation
from offbook.panel.dispatch.answers import Passage
from offbook.panel.results import Quote
from offbook.panel.splitting import Excerpt, Part
from offbook.panel.target import Source
from offbook.text import UNSPACED, Span, sentence_spans, word_spans

# A line that goes on in lower case, or in an unspaced script, was only wrapped.
_WRAP = regex.compile(rf"(?<=\S[^\S\n]{{0,8}})\r?\n(?=[^\S\n]{{0,40}}[\p{{Ll}}{UNSPACED}])")
_HEADING = regex.compile(
    r"^(?P<marks>#{1,6})[^\S\n]+(?P<title>\S.*)"
    r"|^(?P<title>\S.*)\n(?P<rule>={3,}|-{3,})[^\S\n]*$"
    r"|^```(?s:.*?)(?:^```|\Z)",  # A comment in a block of code is no heading.
    regex.MULTILINE,
)
_MARKER = r"(?:[-*+•]\s|[・|>]|\(?\d{1,3}[.)]\s)"
_LEADING_MARKER = regex.compile(_MARKER)
# A blank line, unless a colon leads over it, or a list, a table or an indented block follows it.
_PARAGRAPH_BREAK = regex.compile(
    rf"(?<=\S)(?<![:：,、][*_]{{0,2}})(?:[^\S\n]*+\n){{2,}}+(?!{_MARKER}|[ \t])"
)
_MOST_PLACES = 20


class _Heading(NamedTuple):
    start: int
    end: int
    level: int
    title: str


class Document:
    """One source of a corpus."""

    def __init__(self, source: Source) -> None:
        self.source = source
        titled = [found for found in _HEADING.finditer(source.text) if found["title"]]
        self._headings = list(map(_heading, titled))
        ends = {heading.end for heading in self._headings}
        text = _WRAP.sub(
            lambda wrap: wrap[0] if wrap.start() in ends else " " * len(wrap[0]), source.text
        )
        self.unwrapped = Source(source.name, text)
        """With wrapped lines joined, and every character still in its place."""

    def places_of(self, said: str, start: int, end: int) -> list[Span]:
        """Where it stands between `start` and `end`, whole or not."""
        places: list[Span] = []
        text = self.unwrapped.text
        while len(places) < _MOST_PLACES and (found := find_quotation(said, text[start:end])):
            places.append((start + found[0], start + found[1]))
            start = places[-1][1]
        return places

    def is_whole(self, place: Span) -> bool:
        """Whether it leaves out no word of any sentence that it touches."""
        start, end = place
        first, last = bisect_right(self._ends, start), bisect_left(self._starts, end) - 1
        if first > last:
            return False
        return start <= self._words_of(first)[0] and self._words_of(last)[1] <= end

    def passages_around(self, places: Iterable[Span]) -> Iterator[Passage]:
        """In order, with those that meet joined."""
        spans: list[Span] = []
        for start, end in sorted(map(self._widened, places)):
            if spans and start <= spans[-1][1]:
                spans[-1] = spans[-1][0], max(spans[-1][1], end)
            else:
                spans.append((start, end))
        for start, end in spans:
            yield Passage(
                quote=Quote.of(self.source, start, end), headings=self._headings_over(start)
            )

    def sentences_around(self, place: Span) -> Quote:
        start, end = place
        touched = self._sentences[bisect_right(self._ends, start) : bisect_left(self._starts, end)]
        edges = [start, end, *(edge for sentence in touched for edge in sentence)]
        return Quote.of(self.source, min(edges), max(edges))

    @cached_property
    def _sentences(self) -> list[Span]:
        return sentence_spans(self.unwrapped.text)

    @cached_property
    def _starts(self) -> list[int]:
        return [start for start, _ in self._sentences]

    @cached_property
    def _ends(self) -> list[int]:
        return [end for _, end in self._sentences]

    @cached_property
    def _paragraphs(self) -> tuple[list[int], list[int]]:
        """Where each starts, and where each ends."""
        text = self.source.text
        gaps = [found.span() for found in _PARAGRAPH_BREAK.finditer(text)]
        return [0, *(end for _, end in gaps)], [*(start for start, _ in gaps), len(text)]

    def _words_of(self, sentence: int) -> Span:
        """From its first word to its last. The number of an item in a list is not one."""
        start, end = self._sentences[sentence]
        text = self.unwrapped.text
        marker = _LEADING_MARKER.match(text, start, end)
        if marker and word_spans(text[marker.end() : end]):
            start = marker.end()
        words = word_spans(text[start:end])
        return start + words[0][0], start + words[-1][1]

    def _widened(self, place: Span) -> Span:
        text = self.source.text
        start, end = place
        top = max((each.end for each in self._headings if each.end <= start), default=0)
        bottom = min(
            (each.start for each in self._headings if each.start >= end), default=len(text)
        )
        openings, closings = self._paragraphs
        start = max(top, openings[bisect_right(openings, start) - 1])
        end = min(bottom, closings[bisect_left(closings, end)])
        previous, following = bisect_right(self._ends, start) - 1, bisect_left(self._starts, end)
        if previous >= 0 and self._starts[previous] >= top:
            start = self._starts[previous]
        if following < len(self._ends) and self._ends[following] <= bottom:
            end = self._ends[following]
        piece = text[start:end]
        return end - len(piece.lstrip()), start + len(piece.rstrip())

    def _headings_over(self, at: int) -> tuple[str, ...]:
        chain: list[_Heading] = []
        for heading in self._headings:
            if heading.end <= at:
                chain = [*(each for each in chain if each.level < heading.level), heading]
        return tuple(heading.title for heading in chain)


_document = lru_cache(maxsize=8)(Document)


def unclipped(quote: Quote, part: Part) -> Quote:
    """A verified quote with the rest of its sentences, so that no "never" is lost."""
    return _document(holder_of(quote, part).source).sentences_around((quote.start, quote.end))


def holder_of(quote: Quote, part: Part) -> Excerpt:
    """Hits may share a name, so the words are compared too."""
    return next(
        each
        for each in part
        if each.source.name == quote.source
        and each.start <= quote.start < each.end
        and each.source.text.startswith(quote.text, quote.start)
    )


def _heading(found: regex.Match[str]) -> _Heading:
    level = len(found["marks"]) if found["marks"] else 1 if found["rule"][0] == "=" else 2
    return _Heading(found.start(), found.end(), level, found["title"].strip())

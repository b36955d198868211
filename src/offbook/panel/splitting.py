"""A target in parts that a reviewer can read. Nothing is left out."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import regex

from offbook.checks.judges.rubric.fencing import as_data
from offbook.panel.target import Source

# Where to split, best first: paragraphs, lines, sentences, words.
_BREAKS = tuple(map(regex.compile, (r"\n\s*\n", r"\n", r"[.!?]\s|[。！？]", r"\s")))
_LINE_TOKENS = 4


@dataclass(frozen=True, slots=True)
class Excerpt:
    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def shown(self) -> Source:
        return Source(self.source.name, self.text)


Part = tuple[Excerpt, ...]


def split(sources: Sequence[Source], room: int, count_tokens: Callable[[str], int]) -> list[Part]:
    """`room` is the most tokens that a part may take."""
    parts: list[list[Excerpt]] = [[]]
    used = 0
    for source in sources:
        for excerpt, tokens in _pieces(Excerpt(source, 0, len(source.text)), room, count_tokens):
            if parts[-1] and used + tokens > room:
                parts.append([])
                used = 0
            parts[-1].append(excerpt)
            used += tokens
    return [tuple(part) for part in parts]


def _pieces(
    excerpt: Excerpt, room: int, count_tokens: Callable[[str], int]
) -> Iterator[tuple[Excerpt, int]]:
    text = excerpt.text
    tokens = count_tokens(as_data(f"{excerpt.source.name}: {text}")) + _LINE_TOKENS
    if tokens <= room or len(text) < 2:
        yield excerpt, tokens
        return
    middle = excerpt.start + _near_the_middle(text)
    yield from _pieces(Excerpt(excerpt.source, excerpt.start, middle), room, count_tokens)
    yield from _pieces(Excerpt(excerpt.source, middle, excerpt.end), room, count_tokens)


def _near_the_middle(text: str) -> int:
    middle, margin = len(text) // 2, len(text) // 8 + 1
    for pattern in _BREAKS:
        if ends := [found.end() for found in pattern.finditer(text, margin, len(text) - margin)]:
            return min(ends, key=lambda end: abs(end - middle))
    return middle

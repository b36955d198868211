"""Cutting text to a size, at the best boundary that there is."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

PARAGRAPH = re.compile(r"\n(?:[ \t]*\n)+")
LINE = re.compile(r"\n")
LIST_ITEM = re.compile(r"\n(?=[ \t>]*(?:[-*+]|\d{1,9}[.)])[ \t])")
SENTENCE = re.compile(r"""[.!?…]["'”’*_)\]]{0,4}\s+(?![a-z])|[。！？।]["”’」』）]*""")
_CLAUSE = re.compile(r"[,;:]\s|[、，；：]")
_SPACE = re.compile(r"\s+")
# Near enough to WordPiece, with no model's files, so that chunks are the same for every embedder.
_TOKEN = re.compile(r"[A-Za-z]{1,7}|[0-9]{1,2}|\S|\s{32}")


def size_of(text: str) -> int:
    """In tokens, roughly."""
    return len(_TOKEN.findall(text))


def cut(text: str, size: int, boundaries: Sequence[re.Pattern[str]]) -> list[str]:
    """Pieces that join to `text`. A later boundary is used only where the earlier ones fail."""
    pieces: list[list[str]] = []
    room = 0
    for part, taken in _parts(text, size, (*boundaries, _CLAUSE, _SPACE)):
        if taken > room or not pieces:
            pieces.append([])
            room = size
        pieces[-1].append(part)
        room -= taken
    return ["".join(piece) for piece in pieces]


def trimmed(text: str) -> str:
    """Without the blank lines around it. Its first line keeps its indent."""
    indent = len(text) - len(text.lstrip())
    return text[text.rfind("\n", 0, indent) + 1 :].rstrip()


def _parts(
    text: str, size: int, boundaries: Sequence[re.Pattern[str]]
) -> Iterator[tuple[str, int]]:
    if (taken := size_of(text)) <= size:
        yield text, taken
    elif boundaries:
        for part in _slices(text, (found.end() for found in boundaries[0].finditer(text))):
            yield from _parts(part, size, boundaries[1:])
    else:
        for part in _slices(text, [found.start() for found in _TOKEN.finditer(text)][size::size]):
            yield part, size_of(part)


def _slices(text: str, cuts: Iterable[int]) -> Iterator[str]:
    return (text[start:end] for start, end in pairwise([0, *cuts, len(text)]) if start < end)

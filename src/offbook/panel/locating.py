"""Where a text has the words of a quote. Whole words only: "safe" is not in "unsafe"."""

from array import array
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import regex

from offbook.checks.judges.rubric.fencing import find_quotation
from offbook.text import UNSPACED, Span

_LETTERS = rf"[[\p{{L}}\p{{N}}]--[{UNSPACED}]]+"
# A word, or one character of an unspaced script, where a quote may begin anywhere.
_UNIT = regex.compile(rf"(?V1)[{UNSPACED}]|{_LETTERS}(?:['’]{_LETTERS})*")
_NO_APOSTROPHES = str.maketrans("", "", "'’")
_PLAIN = str.maketrans({"*": "", "_": "", "–": "-", "—": "-", "…": "..."})


class _Units(NamedTuple):
    folded: str
    """With a space before and after each."""
    offsets: Sequence[int]
    """Of the space before each, in `folded`."""
    starts: Sequence[int]
    """In the text; likewise the next."""
    ends: Sequence[int]


def places_of(quote: str, text: str) -> Iterator[Span]:
    """Case, spacing, quote marks, emphasis and the punctuation at either end may differ."""
    wanted = _units(quote)
    if not wanted.starts:
        return
    units = _remembered(text)
    words = quote[wanted.starts[0] : wanted.ends[-1]].translate(_PLAIN)
    at = -1
    while (at := units.folded.find(wanted.folded, at + 1)) >= 0:
        first = bisect_left(units.offsets, at)
        after = first + len(wanted.starts)
        start, end = units.starts[first], units.ends[after - 1]
        left = units.ends[first - 1] if first else 0
        right = units.starts[after] if after < len(units.starts) else len(text)
        if exact := find_quotation(quote, text[left:right]):
            yield left + exact[0], left + exact[1]
        elif find_quotation(words, text[start:end].translate(_PLAIN)):
            yield start, end


def _units(text: str) -> _Units:
    folded, offsets, starts, ends = [], array("l"), array("l"), array("l")
    offset = 0
    for unit in _UNIT.finditer(text):
        folded.append(unit[0].casefold().translate(_NO_APOSTROPHES))
        offsets.append(offset)
        starts.append(unit.start())
        ends.append(unit.end())
        offset += len(folded[-1]) + 1
    return _Units(f" {' '.join(folded)} ", offsets, starts, ends)


# Every quote in a report is looked for in the same part, which may be a whole manual.
_remembered = lru_cache(maxsize=64)(_units)

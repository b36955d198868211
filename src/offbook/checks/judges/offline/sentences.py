"""A reply's sentences, with what the character says told apart from what it does."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

import regex

from offbook.checks.forms import actions, blank, code_blocks, quotations
from offbook.text import Span, sentence_spans

# Dialogue, unlike a quoted title, is set off from its sentence and ends with its own stop.
_BEFORE_DIALOGUE = regex.compile(r"(?:^|[.!?…,:*\n—)\"”。])\s*$")
_DIALOGUE = regex.compile(r"""(?s)["“][*_.…']*\p{Lu}(?:.*[.,!?…—~-][*_]*["”]|[^"”]*)|「.*""")
_GOES_ON = regex.compile(r"""(?s)["“].*[.!?…]["”]""")
_ASIDE = regex.compile(
    r"(?m)(?:^|(?<=[.!?] ))(?:\([^()\n\d]{1,200}\)|_[^_\n]{1,200}_)|（[^（）\n]*）"
)
_STRAIGHT = str.maketrans("’‘ʼ“”", "'''\"\"")
_MARKUP = regex.compile(r"""^(?:[\s"#>•)-]|\d{1,2}[.)] )+|[*＊_`]+|&#?\w+;""")
_LOOSE = regex.compile(r"(?i) (?=[.,!?;:](?!\w)|n't\b|'(?:s|m|re|ve|ll|d)\b)")
_FINISHED = regex.compile(r"""[.!?…。！？]["”’'*_)」]*\s*$""")
_LONGEST_SENTENCE = 500
_BREAK = regex.compile(r"(?r)[;:,] |\s")


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    """On one line, with straight quotes and no markup."""
    span: Span
    spoken: bool
    """False for an action, and for the narration around dialogue."""
    cut: bool = False
    """Whether the window ends before the sentence does."""


def sentences_of(text: str, *, whole: bool = True) -> list[Sentence]:
    """In order. Code is left out."""
    prose = blank(text, code_blocks(text))
    dialogue = _dialogue(prose)
    said = [(start + 1, end - (prose[end - 1] in '"”」')) for start, end in dialogue]
    if dialogue:
        edges = [0, *(edge for span in dialogue for edge in span), len(prose)]
        done = list(zip(edges[::2], edges[1::2], strict=True))
    else:
        done = _apart(sorted([*actions(prose), *(each.span() for each in _ASIDE.finditer(prose))]))
        edges = [0, *(edge for span in done for edge in span), len(prose)]
        said = list(zip(edges[::2], edges[1::2], strict=True))
    parts = sorted([*((span, True) for span in said), *((span, False) for span in done)])
    end = len(prose.rstrip())
    return [
        Sentence(
            plain(prose[slice(*span)]),
            span,
            spoken,
            cut=not whole and span[1] == end and not _FINISHED.search(prose[slice(*span)][-20:]),
        )
        for part, spoken in parts
        for span in spans_in(prose, part)
    ]


def plain(text: str) -> str:
    line = " ".join(_MARKUP.sub("", text.translate(_STRAIGHT)).split())
    line = _LOOSE.sub("", line)
    return line.replace('"', "") if line.count('"') % 2 else line


def spans_in(text: str, part: Span) -> Iterator[Span]:
    """Its sentences. A very long one comes in pieces, so that a classifier reads all of it."""
    for first, last in sentence_spans(text[slice(*part)]):
        start, end = part[0] + first, part[0] + last
        while end - start > _LONGEST_SENTENCE:
            stop = start + _LONGEST_SENTENCE
            found = _BREAK.search(text, start + _LONGEST_SENTENCE // 2, stop)
            stop = found.end() if found else stop
            yield start, stop
            start = stop
        yield start, end


def _dialogue(prose: str) -> list[Span]:
    acted = actions(prose)
    starts = [start for start, _ in acted]
    found: list[Span] = []
    for start, end in quotations(prose):
        set_off = _BEFORE_DIALOGUE.search(prose[max(0, start - 4) : start])
        opens = _DIALOGUE.fullmatch(prose, start, end)
        # "It is late," she says, "and the gate is shut."
        resumes = found and _GOES_ON.fullmatch(prose, start, end)
        at = bisect_right(starts, start) - 1
        in_action = at >= 0 and end < acted[at][1] and acted[at][1] - acted[at][0] < len(prose) / 2
        if (set_off or prose[start] == "「") and (opens or resumes) and not in_action:
            found.append((start, end))
    return found


def _apart(spans: list[Span]) -> list[Span]:
    kept: list[Span] = []
    for span in spans:
        if not kept or span[0] >= kept[-1][1]:
            kept.append(span)
    return kept

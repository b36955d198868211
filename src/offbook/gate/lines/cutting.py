"""A field as the sentences and list items that its author thinks in."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from statistics import median

import regex

from offbook.character.instructions.model import Place
from offbook.character.instructions.statements import Statement, statements_of
from offbook.character.schema import Character
from offbook.phrases import one_line
from offbook.text import UNSPACED, Span, count_words, sentence_spans

_ITEM_WORDS = 4
_AROUND_A_BREAK = 6
_SPACED_LETTER = rf"[[\p{{L}}\p{{N}}]--[{UNSPACED}]]"
_IDLE_SPACE = regex.compile(rf"(?V1)(?<!{_SPACED_LETTER}) | (?!{_SPACED_LETTER})")
# Where an editor wrapped a sentence, rather than where its author ended a line.
_WRAP = regex.compile(
    r"""(?<=[^\n]{30}[\p{L}\p{N},;}][ \t]*) \r?\n
        (?=[ \t]*\p{Ll}(?![\w ]{0,30}[:=(]))
      | (?<=[^\n]{30}[ ](?:the|an?|of|to|and|or|in|at|by|for|from|with|is|as)[ \t]*) \r?\n
        (?=[ \t]*[\p{L}{"“])""",
    regex.VERBOSE,
)
_ITEM = regex.compile(
    r"""(?: \([^()]{0,200}\) | "[^"]{0,200}" | “[^”]{0,200}” | \d,\d{3}
          | (?![ ]\+[ ])[^,;，、；] )++""",
    regex.VERBOSE,
)
_AROUND_AN_ITEM = regex.compile(r"""(?s)[\s+]*(?:and\s+)?(?:["“]([^"“”]*)["”]|(.*?))[\s.。]*""")
_LEAD_IN = regex.compile(r"([^:：,，、]{1,80})[:：](?!\d|//)(?=[^,，、]*[,，、])")
_BULLET = regex.compile(r"(?m)^[ \t]*(?:[-•·‣>+*][ \t]+|・|\d{1,3}[.)][ \t]+|\d{1,3}[、．])")
_TELLING = regex.compile(r"[\p{L}\p{N}\p{So}]")
_ROW = regex.compile(r"\S(?:[^\r\n]*\S)?")


@dataclass(frozen=True, slots=True)
class Line:
    place: Place
    text: str
    label: str = ""
    """The key or heading without which it says little: "tea" may be liked or hated."""

    @property
    def shown(self) -> str:
        return f"{self.label}: {self.text}" if self.label else self.text

    @property
    def key(self) -> str:
        return without_spacing(self.shown)


def without_spacing(text: str) -> str:
    """With no whitespace, but for one space between two words."""
    return _IDLE_SPACE.sub("", one_line(text))


def unwrapped(text: str, other: str) -> str:
    """With spaces for the line breaks that `other` runs through, so that both are cut alike."""
    (joined, breaks), (other_joined, other_breaks) = _joined(text), _joined(other)

    def around(whole: str, at: int) -> str:
        return whole[max(0, at - _AROUND_A_BREAK) : at + _AROUND_A_BREAK]

    unbroken = {around(other_joined, at) for at in range(len(other_joined))}
    unbroken -= {around(other_joined, at) for at in other_breaks}
    rows = text.split("\n")
    ends = (" " if around(joined, at) in unbroken else "\n" for at in breaks)
    return "".join(row.replace("\r", " ") + end for row, end in zip(rows, ends, strict=True))[:-1]


def _joined(text: str) -> tuple[str, list[int]]:
    """`text` with no whitespace, and where in that each of its lines ends."""
    rows = ["".join(row.split()) for row in text.split("\n")]
    return "".join(rows), list(accumulate(map(len, rows)))


def lines_of(field: str, text: str) -> list[Line]:
    """Between them they hold every word of `text`, though not its brackets and bullets."""
    text = _WRAP.sub(lambda end: " " * len(end[0]), text)
    lines: list[Line] = []
    rest = list(_BULLET.sub(lambda bullet: " " * len(bullet[0]), text))
    for statement in _statements(field, text):
        start = statement.start
        if statement.label:
            reach = max(0, start - len(statement.label) - 12)
            at = text.rfind(statement.label, reach, start)
            start = start if at < 0 else at
        rest[start : statement.end] = "\n" * (statement.end - start)
        lines += _lines_in(field, statement)
    others = "".join(rest)
    lines += (_line(field, 0, others, span) for span in _sentences(others))
    return sorted(lines, key=lambda line: line.place.start)


def rows_of(field: str, text: str) -> list[Line]:
    """The lines that an editor shows."""
    return [_line(field, 0, text, row.span()) for row in _ROW.finditer(text)]


def _statements(field: str, text: str) -> list[Statement]:
    """Speech has no labels or lists, however many colons and commas it holds."""
    if field.startswith(("greeting", "alternateGreetings", "exampleDialogue")):
        return []
    alone = Character(id="alone", name="{{char}}", persona_prompt=text)
    return [each for each in statements_of(alone) if each.mode == "told" and each.text]


def _lines_in(field: str, statement: Statement) -> Iterator[Line]:
    text = statement.text
    lead = None if statement.label else _LEAD_IN.match(text)
    items = [
        inner.span(inner.lastindex or 0)
        for item in _ITEM.finditer(text, lead.end() if lead else 0)
        if (inner := _AROUND_AN_ITEM.fullmatch(text, *item.span())) and _TELLING.search(item[0])
    ]
    sizes = [count_words(text[start:end]) for start, end in items]
    if not sizes:
        return
    if statement.label or lead:
        is_list = median(sizes) <= _ITEM_WORDS
    else:
        is_list = len(sizes) > 2 and median(sizes) <= 2 and not text.endswith(tuple("。！？!?"))
    is_brief = is_list or sum(sizes) <= _ITEM_WORDS
    label = statement.label or (statement.section if is_brief else "")
    if lead and is_list:
        label = one_line(lead[1])
    for span in items if is_list else [(0, len(text))]:
        yield _line(field, statement.start, text, span, label)


def _sentences(text: str) -> Iterator[Span]:
    """An emoji on its own is one too."""
    done = 0
    for start, end in [*sentence_spans(text), (len(text), len(text))]:
        yield from (
            row.span() for row in _ROW.finditer(text, done, start) if _TELLING.search(row[0])
        )
        if start < end:
            yield start, end
        done = end


def _line(field: str, offset: int, text: str, span: Span, label: str = "") -> Line:
    start, end = span
    return Line(Place(field, offset + start, offset + end), one_line(text[start:end]), label)

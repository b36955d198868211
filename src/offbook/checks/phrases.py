"""Finding a word or phrase as a reader would, whatever its case, width or inflection."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

import regex

from offbook.checks.numbers import numbers_in
from offbook.text import UNSPACED, Span

# Korean is spaced, but its particles are written on to the word before them.
_JOINED = UNSPACED + r"\p{Hangul}"
_LETTER = rf"[[\p{{L}}\p{{M}}]--[{_JOINED}]]"
_TOKEN = regex.compile(
    rf"(?V1)(?!\p{{M}}){_LETTER}+(?:'(?!s(?!{_LETTER})){_LETTER}+)*|[^\s\ufe0f\u200b]"
)
_HANGUL = regex.compile(r"\p{Hangul}")
_COMPOSABLE = regex.compile(r"[^\x00-\x7f][\p{M}ﾞﾟ\u1160-\u11ff]*|[\x00-\x7f]\p{M}+")
_STRAIGHTEN = str.maketrans("’‘ʼ“”‐‑", "'''\"\"--")
_SILENT = frozenset("*_~-")
"""Emphasis and hyphens, which may stand between the words of a phrase."""
_SAME_WORD = {
    "gray": "grey",
    "blonde": "blond",
    "feet": "foot",
    "ft": "foot",
    "mice": "mouse",
    "teeth": "tooth",
    "geese": "goose",
    "men": "man",
    "women": "woman",
    "children": "child",
    "elven": "elf",
    "elves": "elf",
    "dwarves": "dwarf",
    "wolves": "wolf",
    "knives": "knife",
    "thieves": "thief",
    "golden": "gold",
    "silvery": "silver",
    "reddish": "red",
    "mom": "mother",
    "mum": "mother",
    "dad": "father",
    "cm": "centimetre",
    "kg": "kilogram",
    "lb": "pound",
    "lbs": "pound",
    "an": "a",
}
_LONGEST_WORD = 30
# These only look inflected: "evening" is no form of "even".
_UNINFLECTED = frozenset(
    ["evening", "morning", "news", "herring", "earring", "pudding", "wicked", "goods", "does"]
)


class Token(NamedTuple):
    """A word, a whole number, a mark, or one character of an unspaced script."""

    text: str
    """In lower case and ordinary width."""
    span: Span
    value: Decimal | None = None


@dataclass(frozen=True, slots=True)
class Hit:
    """Tokens `first` to `last` of a text, both included."""

    first: int
    last: int
    span: Span


def fold(text: str) -> str:
    """`text` in lower case and ordinary width, with straight quotes."""
    return unicodedata.normalize("NFKC", text).lower().translate(_STRAIGHTEN).replace("ё", "е")


@lru_cache(maxsize=512)
def tokens_of(text: str) -> tuple[Token, ...]:
    folded, origins = _folded(text), None if text.isascii() else _origins(text)

    def token(start: int, end: int, value: Decimal | None = None) -> Token:
        span = (origins[start][0], origins[end - 1][1]) if origins else (start, end)
        return Token(folded[start:end], span, value)

    tokens: list[Token] = []
    done = 0
    # An underscore is emphasis here, but a letter to a pattern's word boundary.
    for number in numbers_in(folded.replace("_", "*")):
        tokens += (token(*word.span()) for word in _TOKEN.finditer(folded, done, number.span[0]))
        tokens.append(token(*number.span, number.value))
        done = number.span[1]
    tokens += (token(*word.span()) for word in _TOKEN.finditer(folded, done))
    return tuple(tokens)


def find(phrase: str, text: str, *, inflected: bool = False) -> Iterator[Hit]:
    """Each place where `text` says `phrase`."""
    wanted = tokens_of(phrase)
    if any(token.text.isalnum() for token in wanted):
        wanted = tuple(token for token in wanted if token.text != "-")
    # Cutting the text into tokens is the dear part, and most phrases are not there at all.
    if not wanted or not (
        inflected or wanted[0].value is not None or wanted[0].text in _folded(text)
    ):
        return
    tokens = tokens_of(text)
    for first in range(len(tokens)):
        if not _same(wanted[0], tokens[first], inflected):
            continue
        start = tokens[first].span[0]
        if start and _HANGUL.match(text, start - 1) and _HANGUL.match(text, start):
            continue
        last = first
        for word in wanted[1:]:
            last += 1
            while last < len(tokens) and tokens[last].text in _SILENT - {word.text}:
                last += 1
            if last == len(tokens) or not _same(word, tokens[last], inflected):
                break
        else:
            yield Hit(first, last, (start, tokens[last].span[1]))


def _same(wanted: Token, token: Token, inflected: bool) -> bool:
    if wanted.value is not None or token.value is not None:
        return wanted.value == token.value
    if wanted.text == token.text:
        return True
    return inflected and not stems_of(wanted.text).isdisjoint(stems_of(token.text))


@lru_cache(maxsize=16_384)
def stems_of(word: str) -> frozenset[str]:
    """What `word` could be an English inflection or another spelling of, itself included."""
    stems = {word}
    if word not in _UNINFLECTED and word.isascii() and len(word) <= _LONGEST_WORD:
        if word.endswith(("ies", "ied")):
            stems.add(word[:-3] + "y")
        if word.endswith(("ses", "xes", "zes", "ches", "shes", "oes")):
            stems.add(word[:-2])
        if word.endswith("s") and not word.endswith("ss"):
            stems.add(word[:-1])
        if root := regex.fullmatch(r"(.*[aeiouy].*?)(?:ing|ed)", word):
            stems.add(root[1] + "e")
            if regex.search(r"([^aeiou])\1$", root[1]):
                stems.add(root[1][:-1])
            # "Caring" comes from "care": "car" would have doubled its last letter.
            if not regex.fullmatch(r"[^aeiou]*[aeiou][^aeiouwxy]", root[1]):
                stems.add(root[1])
    return frozenset(
        _one_spelling(_SAME_WORD.get(stem, stem)) for stem in stems if len(stem) > 2 or stem == word
    )


def _one_spelling(word: str) -> str:
    word = regex.sub(r"(?<=\w{3})our(?=$|ite|ful)", "or", word)
    word = regex.sub(r"(?<=\w{2}t)re$", "er", word)
    return regex.sub(r"(?<=\w{3}e)ller$", "ler", word)


@lru_cache(maxsize=8)
def _folded(text: str) -> str:
    return "".join(piece for piece, _, _ in _pieces(text))


def _origins(text: str) -> list[Span]:
    """The span of `text` that each character of the folded text came from."""
    origins: list[Span] = []
    for piece, (start, end), composed in _pieces(text):
        if composed:
            origins += [(start, end)] * len(piece)
        else:
            origins += zip(range(start, end), range(start + 1, end + 1), strict=True)
    return origins


def _pieces(text: str) -> Iterator[tuple[str, Span, bool]]:
    """Each one folded, its span, and whether it is one composed character rather than ASCII."""
    done = 0
    for found in () if text.isascii() else _COMPOSABLE.finditer(text):
        yield text[done : found.start()].lower(), (done, found.start()), False
        yield fold(found[0]), found.span(), True
        done = found.end()
    yield text[done:].lower(), (done, len(text)), False

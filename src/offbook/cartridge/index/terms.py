"""Text as the terms of sparse search and filters. Raise `shard.VERSION` with any change here."""

import unicodedata
from functools import lru_cache

import regex

from offbook.cartridge.records import Record
from offbook.text import UNSPACED

FILTERS = ("type", "language", "library")
LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}_]--[{UNSPACED}]]"

_RUN = regex.compile(rf"(?V1)[{UNSPACED}]+|{LETTER}+(?:\.{LETTER}+)*")
_UNSPACED = regex.compile(rf"[{UNSPACED}]")
_HAN = regex.compile(r"\p{Han}")
_KANA_ONLY = regex.compile(r"\p{Hiragana}+")
# Korean has spaces, but joins its particles to the word.
_HANGUL = regex.compile(r"\p{Hangul}{3,}")
_PART = regex.compile(r"\p{Lu}+(?=\p{Lu}\p{Ll}{2})|\p{Lu}*[^\p{Lu}\p{N}_]+|\p{Lu}+|\p{N}+")
_LONGEST = 100
_NAME_WEIGHT = 3


def tag(text: str) -> str:
    """Filters ignore case."""
    return text.encode(errors="replace").decode().strip().casefold()


def terms_of(text: str) -> list[str]:
    """Identifiers whole and in their parts; unspaced scripts in overlapping pairs."""
    runs = _RUN.findall(unicodedata.normalize("NFKC", text))
    return [term for run in runs for term in _terms_of_run(run)]


def terms_of_record(record: Record) -> list[str]:
    if record.type == "example" and record.input.strip():
        return terms_of(record.input) * _NAME_WEIGHT + terms_of(record.output)
    return terms_of(record.name) * _NAME_WEIGHT + terms_of(record.content)


def _terms_of_run(run: str) -> tuple[str, ...]:
    if _UNSPACED.match(run):
        pairs = _pairs(run)
        # Pairs of hiragana are mostly grammar, while one Han character is often a word.
        return (
            *(pair for pair in pairs if not _KANA_ONLY.fullmatch(pair)),
            *_HAN.findall(run),
        ) or (pairs)
    return _terms_of_word(run[: _LONGEST * 10])


@lru_cache(maxsize=20_000)
def _terms_of_word(run: str) -> tuple[str, ...]:
    words = run.split(".")
    terms = [run] if len(words) > 1 else []
    for word in words:
        parts = _pairs(word) if _HANGUL.fullmatch(word) else tuple(_PART.findall(word))
        terms += [word] if parts == (word,) else [word, *parts]
    return tuple(term[:_LONGEST].casefold() for term in terms)


def _pairs(run: str) -> tuple[str, ...]:
    return tuple(run[start : start + 2] for start in range(max(len(run) - 1, 1)))

"""The words that carry a sentence's content."""

from functools import lru_cache
from typing import NamedTuple

from offbook.checks.phrases import Token, stems_of, tokens_of

_FUNCTION_WORDS = (
    "a an the is are am was were be been being it its they them their he she his her him i me my "
    "mine we our you your and or but so of to in on at for with by as from that this these those "
    "which who what there here has have had do does did also too very really just s i'm i've i'd "
    "i'll they're don't not no never any some about if then than when well lot st nd rd th"
)
_ORDINALS = (
    *("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"),
    *("tenth", "eleventh", "twelfth"),
)
_SKIPPED = frozenset(_FUNCTION_WORDS.split())


class Word(NamedTuple):
    token: Token
    stems: frozenset[str]
    """Whatever it could be a form of; for a number, its value."""


def content_of(text: str) -> list[Word]:
    return [
        Word(token, _token_stems(token))
        for token in tokens_of(text)
        if token.text[0].isalnum() and token.text not in _SKIPPED
    ]


@lru_cache(maxsize=4_096)
def stems_in(text: str) -> frozenset[str]:
    return frozenset(stem for word in content_of(text) for stem in word.stems)


def _token_stems(token: Token) -> frozenset[str]:
    if token.value is not None:
        return frozenset([f"{token.value.normalize():f}"])
    place = _ORDINALS.index(token.text) + 1 if token.text in _ORDINALS else None
    return stems_of(token.text) | ({str(place)} if place else set())

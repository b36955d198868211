"""The words by which memories are compared."""

import unicodedata

import regex

from offbook.checks.language import language_of
from offbook.text import UNSPACED, count_words

_WORD = regex.compile(rf"(?V1)[{UNSPACED}]+|[[\w]--[{UNSPACED}]]+[+#]*")
_UNSPACED = regex.compile(f"[{UNSPACED}]")
_TELLING = regex.compile(
    r"(?V1)\p{Han}|[\p{Katakana}ー]{2}|[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]{3}"
)
_ENDING = regex.compile(r"(?<=\w{3})(?:ing|ed|es|(?<!s)s|e)$")
_EMPTY = (
    "a an the i me my mine myself you your we our us he she it its his her him they them their "
    "is am are was were be been being do does did doing have has had s t m d ll ve re don doesn "
    "didn isn can could will would should to of in on at for with from by about as and or but so "
    "if that this these those there here what who whom when where which why how not no yes very "
    "really just too also any some all more much now then again still please tell know think "
    "like likes want wants get got go going said told asked good nice well oh ok okay hi hello "
    "hey thanks thank today day time thing things one up out remember 私 僕 俺 何 今 日"
)
_WORDS_TO_TELL = 6
_STOP = frozenset(_EMPTY.split())


def words_of(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold())


def terms_of(text: str) -> frozenset[str]:
    """The stems of the words that carry its topic."""
    return frozenset(term for word in words_of(text) for term in _terms(word))


def is_not_english(text: str) -> bool:
    if code := language_of(text):
        return code != "en"
    # Shorter words than these are as common in other languages.
    has_english = any(len(word) > 2 and word in _STOP for word in words_of(text))
    return not has_english and count_words(text) >= _WORDS_TO_TELL


def _terms(word: str) -> tuple[str, ...]:
    if _UNSPACED.match(word):
        return tuple(term for term in _TELLING.findall(word, overlapped=True) if term not in _STOP)
    return () if word in _STOP else (_ENDING.sub("", word),)

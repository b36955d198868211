"""Words and sentences, counted the same way everywhere, in spaced and unspaced scripts."""

from collections.abc import Container
from itertools import count, islice

import regex

Span = tuple[int, int]

_CJK = r"\p{Han}\p{Hiragana}\p{Katakana}ー"
_THAI_LIKE = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
UNSPACED = _CJK + _THAI_LIKE
"""The inside of a character class for scripts that put no spaces between words."""

# With no dictionary to find real words, two Chinese or Japanese characters stand for one,
# and five of Thai and its neighbours.
_SPACED_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{UNSPACED}]]"
_WORD = regex.compile(
    rf"(?V1)[{_CJK}]{{1,2}}|[{_THAI_LIKE}]{{1,5}}"
    rf"|(?!\p{{M}}){_SPACED_LETTER}+(?:(?:['’_-]|(?<=\d)[.,:](?=\d)){_SPACED_LETTER}+)*"
)
_SURROGATE = regex.compile(r"[\ud800-\udfff]")
_SENTENCE_END = regex.compile(
    r"""(?<!\b(?:Mr|Mrs|Ms|Dr|St|Mt|Prof|Capt|Lt|Sgt|vs|e\.g|i\.e)|^[ \t]{0,8}\d{1,3})
        (?<![.!?…])[.!?…]++["'”’*_)\]]*+(?=\s|$)(?![ ]\p{Ll}(?<=["”…][ ].|\.\.[ ].))
      | [。！？]++["”’」』）*]*+
      | \n""",
    regex.VERBOSE | regex.MULTILINE,
)


def word_spans(text: str) -> list[Span]:
    return [word.span() for word in _WORD.finditer(text)]


def well_formed(text: str) -> str:
    """JSON can hold half an emoji, which a tokeniser refuses."""
    return _SURROGATE.sub("\N{REPLACEMENT CHARACTER}", text)


def count_words(text: str) -> int:
    return sum(1 for _ in _WORD.finditer(text))


def first_words(text: str, count: int) -> str:
    """`text` up to where word number `count + 1` begins; all of it if there is no such word."""
    following = next(islice(_WORD.finditer(text), count, None), None)
    return text[: following.start()] if following else text


def free_name(stem: str, taken: Container[str]) -> str:
    """The first of `stem`, `stem-2`, `stem-3` and so on that is not taken."""
    names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if name not in taken)


def sentence_spans(text: str) -> list[Span]:
    """Where each sentence lies, without the space around it. A line break ends one too."""
    spans = []
    start = 0
    for end in [*(found.end() for found in _SENTENCE_END.finditer(text)), len(text)]:
        piece = text[start:end]
        if _WORD.search(piece):
            spans.append((end - len(piece.lstrip()), start + len(piece.rstrip())))
        start = end
    return spans

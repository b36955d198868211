"""Finding numbers, in digits or in English, Chinese or Japanese words."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

import regex

from offbook.text import Span

_SMALL = {
    word: value
    for value, word in enumerate(
        [
            *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"),
            *("ten", "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen"),
            *("seventeen", "eighteen", "nineteen"),
        ]
    )
}
_TENS = {
    word: 20 + 10 * place
    for place, word in enumerate(
        ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
    )
}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_HAN_DIGITS = {digit: value for value, digit in enumerate("〇一二三四五六七八九")}
_HAN_DIGITS |= {"零": 0, "两": 2, "兩": 2}
_HAN_SCALES = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "萬": 10**4, "億": 10**8, "亿": 10**8}

_DIGITS = r"(?:[0-9]{1,3}(?:,[0-9]{3}){1,5}(?![0-9])|[0-9]{1,24})(?:\.[0-9]{1,12})?"
_UNIT = "|".join(list(_SMALL)[1:10])
_TEN_UP = rf"(?:(?:{'|'.join(_TENS)})(?:[ -](?:{_UNIT})\b)?|{'|'.join(list(_SMALL)[10:])})\b"
_TO_99 = rf"(?:{_TEN_UP}|(?:{_UNIT})\b)"
_TO_9999 = rf"(?:(?:{_TO_99}|a|{_DIGITS})[ -]hundred\b(?:(?: and |[ -]){_TO_99})?|{_TO_99})"
_GROUP = rf"(?:{_TO_9999}|a|{_DIGITS})[ -](?:thousand|million|billion)\b"
_HAN = "".join([*_HAN_DIGITS, *_HAN_SCALES])
_NUMBER = regex.compile(
    rf"(?<![\p{{Latin}}0-9])(?:"
    rf"(?P<year>(?:1[0-9]|thirteen|fourteen|fifteen|sixteen|seventeen|eighteen|nineteen|twenty)"
    rf"(?<![0-9])[ -]{_TEN_UP})"
    rf"|(?P<words>{_GROUP}(?:[ -]{_GROUP}){{0,2}}(?:(?: and |[ -]){_TO_9999})?"
    rf"|(?:{_TO_99}|a) dozen\b|{_TO_9999}|(?:zero|dozen|hundred|thousand|million)\b)"
    rf"|(?P<digits>{_DIGITS})(?![0-9{''.join(_HAN_SCALES)}]))"
    rf"|(?P<han>(?:[{_HAN}]|[0-9]{{1,8}}(?=[{''.join(_HAN_SCALES)}])){{1,24}})"
)
_NUMBER_WORDS = (*_SMALL, *_TENS, *_SCALES)
_NUMERAL = regex.compile(f"[0-9{_HAN}]")


@dataclass(frozen=True, slots=True)
class Number:
    value: Decimal
    span: Span


def numbers_in(lower_case: str) -> Iterator[Number]:
    """Each number whole: "twenty-four" is one, and holds neither twenty nor four."""
    # Most replies hold no number, and this shows it in a small part of the pattern's time.
    if not (_NUMERAL.search(lower_case) or any(word in lower_case for word in _NUMBER_WORDS)):
        return
    for found in _NUMBER.finditer(lower_case):
        if found["year"]:
            century, rest = regex.split("[ -]", found[0], maxsplit=1)
            value = _english(century) * 100 + _english(rest)
        else:
            value = _han(found[0]) if found["han"] else _english(found[0])
        yield Number(value, found.span())


def _english(words: str) -> Decimal:
    total = group = Decimal(0)
    for word in regex.split("[ -]", words):
        if word in _SCALES:
            group = (group or Decimal(1)) * _SCALES[word]
            if _SCALES[word] >= 1000:
                total, group = total + group, Decimal(0)
        elif word[0].isdigit():
            group += Decimal(word.replace(",", ""))
        else:
            group += _SMALL.get(word) or _TENS.get(word, 0)
    return total + group


def _han(letters: str) -> Decimal:
    total = group = digits = 0
    for letter in letters:
        scale = _HAN_SCALES.get(letter)
        if scale is None:
            digits = digits * 10 + (int(letter) if letter.isascii() else _HAN_DIGITS[letter])
        elif scale < 10**4:
            group, digits = group + (digits or 1) * scale, 0
        else:
            total, group, digits = total + (group + digits or 1) * scale, 0, 0
    return Decimal(total + group + digits)

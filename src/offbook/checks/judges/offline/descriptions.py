"""A card or a source as plain sentences about a named character."""

from collections.abc import Iterator
from functools import lru_cache

import regex

from offbook.checks.judges.offline.persons import told_of
from offbook.checks.judges.offline.sentences import plain, spans_in
from offbook.text import count_words

# `Eyes: green`, `[Orla's eyes= "green"]` and `Eyes("green" + "narrow")`.
_FIELD = regex.compile(
    r"""(?:^|(?<=[\[{;|]|\) ))[-*•\s]{0,8}(?P<key>\p{L}[\p{L}'’ ]{1,30}?)\**[ ]?"""
    r"""(?:[:=]\**[ ]*(?P<value>[^\[\]{};|]{1,2000})|\((?P<value>"[^()]{1,2000})\))"""
)
_ITEM_BREAK = regex.compile(r'",? *\+? *"|,(?!\d)| \+ ')
_ITEM_WORDS = 6
_TASTE = regex.compile(r"(?i)(?:dis)?likes|loves|hates|fears|enjoys|wears")
_GENERAL = regex.compile(
    r"(?i)appearance|body|looks|features|personality|persona|mind|traits|description|character|attributes"
)
_PLURAL = regex.compile(r"(?i)[^s]s$")
_BRACKETS = regex.compile(r'^[\[\]{}\s"]+|[\[\]{}\s".]+$')


@lru_cache(maxsize=64)
def described(text: str, name: str) -> tuple[str, ...]:
    return tuple(
        told_of(name, (each for line in text.splitlines() for each in _in_line(line, name)))
    )


def as_written(text: str) -> tuple[str, ...]:
    return tuple(plain(text[slice(*span)]) for span in spans_in(text, (0, len(text))))


def _in_line(line: str, name: str) -> Iterator[str]:
    done = 0
    for field in _FIELD.finditer(line):
        items = [_BRACKETS.sub("", each) for each in _ITEM_BREAK.split(field["value"])]
        key = field["key"].removeprefix(f"{name}'s ").lower()
        if count_words(key) <= 3 and all(count_words(each) <= _ITEM_WORDS for each in items):
            yield from as_written(line[done : field.start()])
            yield from _from_list(name, key, [each for each in items if each])
            done = field.end()
    yield from as_written(line[done:])


def _from_list(name: str, key: str, items: list[str]) -> Iterator[str]:
    if _TASTE.fullmatch(key):
        yield from (f"{name} {key} {item}." for item in items)
    elif _GENERAL.fullmatch(key):
        yield from (f"{name} {'has' if ' ' in item else 'is'} {item}." for item in items)
    elif items:
        old = " years old" * (key == "age" and items[0].isdigit() and len(items) == 1)
        subject = name if old else f"{name}'s {key}"
        yield f"{subject} {'are' if _PLURAL.search(key) else 'is'} {', '.join(items)}{old}."

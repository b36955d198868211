"""A card or a source as plain sentences."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import regex

from offbook.checks.judges.offline.persons import in_first_person
from offbook.checks.judges.offline.sentences import plain, spans_in
from offbook.text import count_words

# `Eyes: green`, `[Orla's eyes= "green"]` and `Eyes("green" + "narrow")`.
_FIELD = regex.compile(
    r"""(?:^|(?<=[\[{;|]|\) ))[-*•\s]{0,8}(?P<key>\p{L}[\p{L}'’ ]{1,30}?)\**[ ]?"""
    r"""(?:[:=]\**[ ]*(?P<value>[^\[\]{};|]{1,2000}+)|\((?P<value>"[^()]{1,2000}+)\))"""
)
_ITEM_BREAK = regex.compile(r'",? *\+? *"|,(?!\d)| \+ ')
_KEY_WORDS = 3
_ITEM_WORDS = 6
_OWNER = regex.compile(r"^.*['’]s ")
_TASTE = regex.compile(r"(?:dis)?likes|loves|hates|fears|enjoys|wears")
_GENERAL = regex.compile(
    r"appearance|body|looks|features|personality|persona|mind|traits|description|attributes"
)
_ROLE = regex.compile(r"occupation|job|profession|role|species|race")
_PLURAL = regex.compile(r"(?<!s|specie|statu)s$")
_WRAPPING = ' \t[]{}".'


class Statement(NamedTuple):
    written: str
    told: str
    """In the character's own person."""


@lru_cache(maxsize=64)
def described(text: str, name: str) -> tuple[Statement, ...]:
    found = [each for line in text.splitlines() for each in _in_line(line, name)]
    told = in_first_person(name, [each.told for each in found])
    return tuple(Statement(each.written, own) for each, own in zip(found, told, strict=True))


def _in_line(line: str, name: str) -> Iterator[Statement]:
    done = 0
    for field in _FIELD.finditer(line):
        items = [each.strip(_WRAPPING) for each in _ITEM_BREAK.split(field["value"])]
        key = field["key"].strip()
        owner = _OWNER.match(key)
        is_own = not owner or owner[0][:-3] in name
        is_list = all(count_words(each) <= _ITEM_WORDS for each in items)
        if is_own and is_list and count_words(key) <= _KEY_WORDS and key != name:
            yield from _in_prose(line[done : field.start()])
            yield from _in_list(key, [each for each in items if each])
            done = field.end()
    yield from _in_prose(line[done:])


def _in_prose(text: str) -> Iterator[Statement]:
    for span in spans_in(text, (0, len(text))):
        sentence = plain(text[slice(*span)])
        yield Statement(sentence, sentence)


def _in_list(label: str, items: list[str]) -> Iterator[Statement]:
    key = _OWNER.sub("", label).lower()
    if _TASTE.fullmatch(key) or _GENERAL.fullmatch(key):
        for item in items:
            verb = key[:-1] if _TASTE.fullmatch(key) else "have" if " " in item else "am"
            yield Statement(f"{label}: {item}", f"I {verb} {item}.")
    elif value := ", ".join(items):
        if key == "age" and value.isdigit():
            told = f"I am {value} years old."
        elif _ROLE.fullmatch(key):
            told = f"I am a {value}."
        else:
            told = f"My {key} {'are' if _PLURAL.search(key) else 'is'} {value}."
        yield Statement(f"{label}: {value}", told)

"""Who a card is about. The name that comes with it may be a file's, or a mere stand-in."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

import regex

from offbook.character.instructions.people import declared_name
from offbook.character.schema import Character
from offbook.checks.judges.offline.persons import name_pattern
from offbook.checks.judges.offline.rivalry import TRADE

_NO_NAME = regex.compile(
    r"(?i)_|(?-i:^\P{Lu}*$)|\b(?:system|prompts?|instructions?|character|card|persona|untitled|"
    r"readme|draft|default|assistant|agent|(?:chat)?bot|v\d+)\b"
)
_PROPER = r"(?:(?:Dr|Mrs?|Ms|St)\. )?\p{Lu}[\p{L}-]++(?: \p{Lu}[\p{L}-]++){0,2}"
_FIELD = regex.compile(
    rf"""(?m)(?:^|[\[{{;|])[-*•# ]{{0,8}}(?i:(?:full |character )?name)\** ?[:=(][* "]*"""
    rf"(?P<name>{_PROPER})"
)
_OPENS = r"(?m)(?:^\W{0,4}|(?<=[.!?] )(?<!\b(?:Dr|Mrs?|Ms|St)\. ))"
_SUBJECT = regex.compile(
    _OPENS + r"(?!(?:The|This|That|These|There|It|They|We|She|He|Her|His|My|Your?|An?|If|When|"
    r"Never|Always|Every\w*|No\w+y|People|Users?|Replies|Answers|Often|Sometimes|Also|Still|"
    r"Only|Just|(?:Usual|Rare|Real|Secret|Current|Most|Absolute|General)ly)\b)"
    rf"(?P<name>{_PROPER})(?P<rest>(?:['’]s \w|, an? | \(| (?:\w+ly |never |always )?"
    r"(?:had|grew|\p{Ll}+s|\p{Ll}+ed)\b)[^.!?\n]{0,300})(?=(?P<next>\W+(?:She|He|Her|His)\b)?)"
)
_DESCRIBES = regex.compile(r"(?:,|['’]s| is| was| has| \([^()]*\)(?:,| is)?) ")
_OF_A_PERSON = regex.compile(
    r" (?:\w+ly |never |always )?(?:lives|works|likes|loves|hates|speaks|wears|owns|grew up)\b|"
    rf"{_DESCRIBES.pattern}(?:(?:an?|the) {TRADE}|"
    r".*\b(?:who|born|hair|eyes|(?<!\d{3}[- ])years?[- ]old)\b)"
)
_OF_ANOTHER = regex.compile(r"(?:,| is| was) (?:your|my|her|his|\w+['’]s) |.*\byour\b")
_SELF_DESCRIBED = regex.compile(
    r"(?i)\b(?:you are|you['’]re|I am|I['’]m) an? (?![^.\n]{0,40}\b(?:AI|assistant|role|actor|"
    r"character|model))"
)
_OPENING_CHARS = 4_000


class Naming(NamedTuple):
    subject: str
    """What stands for the character in the card's sentences, if anything does."""
    names: tuple[str, ...]
    """What it is known to be called."""


@lru_cache(maxsize=64)
def naming(card: str, given: str, user: str = "") -> Naming:
    word = regex.escape(given)
    on_card = regex.search(rf"\b(?:{name_pattern(given)})(?!\w)", card)
    # "Baker", where the card says "a baker".
    is_common = not on_card and regex.search(rf"\b{regex.escape(given.lower())}\b", card)
    known = () if _NO_NAME.search(given) or is_common else (given,)
    if known and on_card:
        return Naming(given, known)
    if found := name_on(card, user, sure=bool(known)):
        return Naming(found, (found, *known))
    # {{char}} was filled in with it, whatever it is.
    is_subject = given and regex.search(rf"{_OPENS}{word}(?:['’]s| \p{{Ll}})", card)
    return Naming(given if known or is_subject else "", known)


def name_on(card: str, user: str = "", *, sure: bool = False) -> str:
    """The name that it gives, or that of the person whom it describes; if `sure`, from the top."""
    text = card[:_OPENING_CHARS]
    told = declared_name(Character.model_construct(id="card", name="", persona_prompt=text))
    field = _FIELD.search(text)
    for name in (told and told[0], field and field["name"]):
        if name and name != user:
            return name
    return _main_subject(text, user, sure)


def _main_subject(text: str, user: str, sure: bool) -> str:
    found = [each for each in _SUBJECT.finditer(text) if each["name"] != user]
    counts = Counter(each["name"].split()[0] for each in found)
    opening = [each for each in found[:1] if not text[: each.start()].strip()]
    repeated = [each for each in found if not sure and counts[each["name"].split()[0]] > 1]
    for each in (*opening, *repeated):
        first = each["name"].split()[0]
        said = [other for other in found if other["name"].split()[0] == first]
        if (
            any(_is_of_a_person(other, sure) for other in said)
            and not _OF_ANOTHER.match(said[0]["rest"])
            and not _SELF_DESCRIBED.search(text, 0, each.start())
            and not _NO_NAME.search(each["name"])
        ):
            return each["name"]
    return ""


def _is_of_a_person(sentence: regex.Match[str], sure: bool) -> bool:
    # The "she" of the next sentence is a weak sign: "Eldham is a forest. She guards it."
    then_she = sentence["next"] and not sure and _DESCRIBES.match(sentence["rest"])
    return bool(then_she or _OF_A_PERSON.match(sentence["rest"]))

"""The words of a fact's value that would show, in a reply, that the fact held."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from offbook.character.instructions.lexicon import groups_of, is_unspaced, pattern, words
from offbook.character.instructions.numbers import whole_number
from offbook.character.instructions.people import name_parts


@dataclass(frozen=True, slots=True)
class Value:
    at: int
    """Where it begins in the text that was read."""
    answers: tuple[str, ...]
    slot: str = ""
    """Set where the words themselves decide it: "a cat" is a species, "a nurse" a role."""
    topic: str = ""


_WORD = re.compile(r"[^\W_][\w'’-]*")
_ITEM = r"""(?:(?![,、，;+/]|\s(?:and|or|&)\s|[とや和](?=[^ぁ-ん])|以及)[^(（]
        |[(（][^)）]{0,80}[)）]?)+"""
_NO_TOPIC = r"""<start>(?:(?:and|or)\s+)?(?:it|that|when|how|what|if|nothing|no|<S>|<U>|<V>|him
        |her|them)(?!\w)
    | .*(?:好き|嫌い|苦手|で$)"""
_CJK_FILLER = (
    r"""^(?:[吃喝看听在玩養养]|特に|とても|一[个家间座])|(?:すること|こと|もの|など|[里中上等])$"""
)
_TRADE = r"(?:ologist|smith|keeper|monger|maker|wright|ician|ographer)$"
_OF_CREATURES = ("hunter", "huntress", "keeper", "trainer", "researcher")
"""A vampire hunter is no vampire."""
_MOST_KEYWORDS = 3


def colours(text: str) -> Iterator[Value]:
    if found := list(pattern(r"\b<colour>\b|<colour_cjk>").finditer(text)):
        yield Value(found[0].start(), _unique(each[0].lower() for each in found))


def number(text: str) -> Iterator[Value]:
    if "@" in text:
        yield Value(0, (text,))
        return
    found = list(pattern(r"<number>|<number_cjk>").finditer(text))
    # "Mid 20s", "20-25" and "looks 20, is 300" have no one right answer.
    if len(found) == 1 and not pattern(r"\ds\b|\+|\b(?:over|about|around)\b|[多代几]").search(text):
        yield Value(found[0].start(), (found[0][0],))


def height(text: str) -> Iterator[Value]:
    """The first answer is in one plain form, and the rest are other ways to say it."""
    sizes = [each[0] for each in pattern(r"<number>|\d+").finditer(text)]
    if metric := pattern(r"(\d{2,3})[ ]?(?:cm|centi|センチ|厘米|公分)|([12])\.(\d\d?)[ ]?m").search(
        text
    ):
        cm = int(metric[1] or metric[2] + metric[3].ljust(2, "0"))
        yield Value(metric.start(), (str(cm), f"{cm / 100:.2f}", *_in_feet(round(cm / 2.54))))
    elif sizes and pattern(r"f(?:ee|oo)?t|\d['’′]").search(text):
        feet, inches = (whole_number(size) for size in [*sizes, "0"][:2])
        if feet and inches is not None and inches < 12:
            total = 12 * feet + inches
            yield Value(0, (*_in_feet(total), f"{round(total * 2.54)} cm"))


def _in_feet(total: int) -> tuple[str, ...]:
    feet, inches = divmod(total, 12)
    if not inches:
        return f"{feet} feet", f"{feet}'0"
    joints = ("'", " feet ", " feet, ", " feet and ")
    return tuple(f"{feet}{joint}{inches}" for joint in joints)


def proper_name(text: str) -> Iterator[Value]:
    if is_unspaced(text):
        yield from phrase(text)
    elif found := pattern("<proper>").search(text):
        plain = words("empty") | words("site") | words("owned") | words("firm")
        if parts := [part for part in name_parts(found[0]) if part.casefold() not in plain]:
            yield Value(found.start(), _unique(parts))


def title(text: str) -> Iterator[Value]:
    """The first word of a firm's or a place's name: "Audio" would not name Brightwave Audio."""
    for value in proper_name(text):
        yield Value(value.at, value.answers[:1])


def items(text: str) -> Iterator[Value]:
    """One value for each item of a list."""
    for item in pattern(_ITEM).finditer(text):
        if not pattern(_NO_TOPIC).match(item[0]):
            for value in phrase(re.split(r"[(（]", item[0])[0]):
                yield Value(item.start() + value.at, value.answers)


def phrase(text: str) -> Iterator[Value]:
    if is_unspaced(text):
        core = pattern(_CJK_FILLER).sub("", text.strip(' 。「」“”"、'))
        nouns = re.findall(r"[ァ-ヶー]{2,}|[^\W\dぁ-んァ-ヶ的]+", core)
        # One kanji is a word only alone: the 甘 of 甘いもの is not.
        if telling := [noun for noun in nouns if len(noun) > 1] or re.findall(r"^\w{1,8}$", core):
            yield Value(text.find(telling[0]), _unique(telling))
        return
    own = re.split(r"\s(?:as|that|until|whom|around|outside|without|during)\s", text)[0]
    found = [each for each in _WORD.finditer(own) if _is_telling(each[0])]
    # The "black" of "black coffee" and the "baked" of "fresh baked bread" are no answers.
    found = [each for each in found if not _only_describes(each[0], each is found[-1])] or found
    if found:
        kept = found if len(found) <= _MOST_KEYWORDS else [*found[:2], found[-1]]
        yield Value(found[0].start(), _unique(each[0] for each in kept))


def _only_describes(word: str, is_last: bool) -> bool:
    if word.casefold() in ("magic", "arts"):
        return True
    return not is_last and bool(groups_of("colours", word) or re.fullmatch(r"[a-z]{3,}ed", word))


def _is_telling(word: str) -> bool:
    plain = word.casefold()
    is_adverb = plain.endswith("ly") and len(plain) > 6 and plain != "butterfly"
    return (
        len(plain) > 1 and plain not in words("empty") and not is_adverb and plain[-2] not in "'’"
    )


def listed(*lists: str) -> Callable[[str], Iterator[Value]]:
    """A reader that takes each word that is in one of these word lists."""
    source = "|".join(f"<{name}>" if "cjk" in name else rf"\b<{name}>\b" for name in lists)

    def read(text: str) -> Iterator[Value]:
        for found in pattern(source).finditer(text):
            yield Value(found.start(), (found[0].lower(),))

    return read


def clothes(text: str) -> Iterator[Value]:
    """Each garment, and its colour if one stands just before it."""
    for value in listed("garment", "garment_cjk")(text):
        yield value
        if colour := pattern(r"\b(<colours>)[ ](?:[a-z]+[ ])?$").search(text, 0, value.at):
            for each in colours(colour[1]):
                yield Value(value.at, each.answers, "garment_colour", value.answers[0])


def verbatim(text: str) -> Iterator[Value]:
    yield Value(0, (text,))


def role(text: str) -> Iterator[Value]:
    """A noun phrase that ends in a known trade or species."""
    found = list(_WORD.finditer(text))
    said = [each[0].casefold() for each in found]
    if "turned" in said:
        said = said[said.index("turned") + 1 :]
    if not said or not {"former", "retired", "ex", "aspiring", "fake"}.isdisjoint(said):
        return
    species = words("animal") | words("creature") | words("species_cjk")
    last = said[-1].rpartition("-")[2] if said[-1] not in species else said[-1]
    if last in species and not (last in words("animal") and said[0] in ("night", "lone", "gym")):
        yield Value(found[-1].start(), (last,), "species")
    elif trades := [word for word in re.split(r"[ -]", " ".join(said[-2:])) if _is_trade(word)]:
        if len(said) > 1 and said[-2] in words("creature") and last not in _OF_CREATURES:
            yield Value(found[-2].start(), (said[-2],), "species")
        if last in words("broad_role") and len(said) > 1 and _is_telling(said[-2]):
            trades.insert(0, said[-2])
        if _is_trade(last) or said[-1] != last:
            yield Value(found[-1].start(), _unique(trades), "role")


def _is_trade(word: str) -> bool:
    return word in words("role") or word in words("role_cjk") or bool(re.search(_TRADE, word))


def job(text: str) -> Iterator[Value]:
    """Said to be a job, so it need not be a known one."""
    head = pattern("<phrase>").search(text)
    known = [value for value in role(head[0] if head else "") if value.slot == "role"]
    for value in known or phrase(text):
        yield Value(
            max(text.casefold().find(value.answers[-1].casefold()), 0), value.answers, "role"
        )


def species(text: str) -> Iterator[Value]:
    if not pattern(r"<start>(?:human|人間|人类)").match(text):
        yield from list(listed("animal", "creature", "species_cjk")(text))[:1] or phrase(text)


def dwelling(text: str) -> Iterator[Value]:
    """A place's name and what kind of place it is; failing those, its most telling words."""
    text = re.split(r"\s(?:with|and)\s", text)[0]
    found = [*proper_name(text), *listed("site")(text)] or list(phrase(text))
    if found:
        yield Value(min(v.at for v in found), _unique(a for value in found for a in value.answers))


def date(text: str) -> Iterator[Value]:
    if found := pattern(r"\b<month>\b|\d{1,2}月\d{1,2}日").search(text):
        yield Value(found.start(), (found[0],))


def _unique(found: Iterator[str] | list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(found))

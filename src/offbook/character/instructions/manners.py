"""How a claim says that the character behaves: its temperament, or an order with no crisp form."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from offbook.character.instructions.facts import is_secretive
from offbook.character.instructions.lexicon import groups_of, is_unspaced, pattern, table
from offbook.character.instructions.people import Marked, subject_at
from offbook.character.instructions.split import Claim

_DENIED = r"""(?: \b(?:not|never|no|nor|neither|without|hardly|rarely|seldom|lacks?|lacking
        |avoids?|forbid\w*|disable|refrain|far\s+from|anything\s+but)\b | n['’]t\b )
    (?: (?!\b(?:but|yet|always|instead|and|<finite>(?<!\bdo))\b)[^,;+、]
      | ,(?=[^.;]*\bn?or\b|\s*$) ){0,70}$"""
_DENIED_AFTER = r"\w{0,2}?(?:では|じゃ|く|が|は)(?:ない|なく|ありません)"
# Said of another time, of a mask, or as a concession: not how the character meets the user now.
_NOT_NOW = r"""\b(?:despite|although|though|used\s+to|once|formerly|was|were|secretly|deep\s+down
        |beneath|underneath|pretend\w*|wish\w*|wants?|tries|can\s+be|becomes?|gets?|sometimes
        |occasionally|too|overly|likes|loves|hates|dislikes|admires|prefers|values)\b[^,;+]*$
    | (?:昔は|かつて|本当は|実は|根は)[^、。]*$"""
_ONLY_THEN = r"""\b(?:if|when|whenever|unless|until|only|except|around)\b
    | \b(?:to|towards?|with)\s+(?!<U>|every|all\b|others|people)
      (?:<P>|<people>|<relative>|those(?!\s+in\s+need)|enem)
    | には|の前で|時は|ときは"""
# An adjective is the character's where it ends its phrase, or goes with a word for a person.
_OF_A_PERSON = r"""\s*(?:$|[^\w\s\ue000-\ue003-])
    | \s+(?:and|but|yet|or|nor|to|towards?|with|about|in|at|by|as|for|who|that)\b
    | \s+(?:(?!<stop>)<word>\s+){0,2}?
      (?:<S>|(?:<bearer>|<role>|<animal>|<creature>|<female>|<male>|<people>|<relative>)\b)"""
# "Her cabin is warm" and "Her mate, Dunn, is a cheerful man" say nothing of her.
_OF_ANOTHER = r"""(?: <P>\s+(?!(?:\w+\s+)?(?:<bearer>|<replies>|voice|traits|qualities)\b)
        <word>(?:\s+<word>)?(?:\s+(?:is|are)\b|,\s+<capital>,) [^\ue000]*
      | \b(?:the|of)\s+ )$"""
PERIOD = "period"
"""The family of a setting that has no modern machines."""
_OF_OLD = r"(?:(?:high|dark|epic|medieval)\s+)?fantasy\W*|medieval(?:\s+\w+)?\W*"
_NEED_NO_ORDER = ("old_fashioned", "admitting", "correcting")
_TAKES_OF = ("wary", "curious", "protective", "jealous")
_PHRASES = ("willing to offer", "willing to help", "eager to help")


@dataclass(frozen=True, slots=True)
class Manner:
    family: str
    """A key of temperaments.toml or directives.toml."""
    name: str
    """The card's word for it, or else the family's."""


def opposite_of(family: str) -> str:
    return str(table("temperaments")["opposites"].get(family, ""))


def manners_in(claim: Claim) -> list[Manner]:
    marked = claim.source
    if not marked or marked.statement.mode != "told" or marked.owner != "self":
        return []
    start, end = claim.within_source
    # One secret in a list of traits does not hide the rest.
    own = replace(marked, text=marked.text[start:end]) if marked.statement.label else marked
    if is_secretive(own) and claim.kind not in ("rule", "directive"):
        return []
    # A phrase says more than a word: "dedication to the pursuit of knowledge" is studious.
    temperaments = sorted(_temperaments(marked, start, end), key=_is_one_word)
    return list(dict.fromkeys([*_orders(claim, marked), *temperaments]))


def _is_one_word(manner: Manner) -> bool:
    return " " not in manner.name.removeprefix("not ")


def _orders(claim: Claim, marked: Marked) -> Iterator[Manner]:
    is_order = claim.kind in ("rule", "directive")
    if marked.label in ("genre", "setting", "era") and pattern(_OF_OLD).fullmatch(
        marked.text, *claim.within_source
    ):
        yield Manner(PERIOD, PERIOD)
    if not is_order and claim.kind != "trait":
        return
    for side, families in table("directives").items():
        for family, source in families.items():
            found = pattern(source).search(marked.text, *claim.within_source)
            # "She has vivid dreams" orders nothing, but "She never flirts" does.
            binds = is_order or side == "forbidden" or family in _NEED_NO_ORDER
            if found and binds and _is_denied(found) == (side == "forbidden"):
                yield Manner(family, family)


def _temperaments(marked: Marked, start: int, end: int) -> Iterator[Manner]:
    text = marked.text
    sections = groups_of("sections", marked.label)
    if groups_of("labels", marked.label) or "appearance" in sections or marked.label == "tags":
        return
    if pattern(_ONLY_THEN).search(text, start, end) or pattern(r"^(?:if|when)\b").match(text):
        return
    for found in _any_word().finditer(text, start, end):
        word = found[0].casefold()
        family = _families()[word]
        if pattern(_NOT_NOW).search(text, 0, found.start()):
            continue
        if subject_at(text, found.start()) != "self" or not _is_of_a_person(found, family):
            continue
        if not _is_denied(found):
            yield Manner(family, word)
        elif opposite := opposite_of(family):
            yield Manner(opposite, f"not {word}")


def _is_of_a_person(found: re.Match[str], family: str) -> bool:
    text, word = found.string, found[0].casefold()
    if is_unspaced(word):
        return not re.match("[いなの]?(?:色|髪|瞳|目|部屋|もの|物|水|場所)", text[found.end() :])
    if pattern(_OF_ANOTHER).search(text, 0, found.start()):
        return " " in word or bool(pattern(r"\s+<bearer>\b").match(text, found.end()))
    if word in _PHRASES or (family in _TAKES_OF and text.startswith(" of ", found.end())):
        return True
    return bool(pattern(_OF_A_PERSON).match(text, found.end()))


def _is_denied(found: re.Match[str]) -> bool:
    if is_unspaced(found[0]):
        return bool(pattern(_DENIED_AFTER).match(found.string, found.end()))
    before = pattern(_DENIED).search(found.string, max(0, found.start() - 90), found.start())
    # A bare comma carries a denial only into a list that ends with "or".
    in_list = pattern(r"[^.;]*\bn?or\b").match(found.string, found.start())
    return bool(before) and (bool(in_list) or not (before and before[0].rstrip().endswith(",")))


@cache
def _families() -> dict[str, str]:
    families = table("temperaments")["families"].items()
    return {word.strip(): family for family, said in families for word in said.split(",")}


@cache
def _any_word() -> re.Pattern[str]:
    longest_first = sorted(_families(), key=len, reverse=True)
    spaced = "|".join(re.escape(word) for word in longest_first if not is_unspaced(word))
    unspaced = "|".join(filter(is_unspaced, longest_first))
    return re.compile(rf"(?<![\w-])(?:{spaced})(?![\w-])|{unspaced}", re.IGNORECASE)

"""Who a statement is about: the character, the user, or someone or something else."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from offbook.character.instructions.lexicon import (
    SELF,
    SELFS,
    USER,
    USERS,
    groups_of,
    is_unspaced,
    pattern,
    words,
)
from offbook.character.instructions.statements import Statement
from offbook.character.schema import Character

Owner = Literal["self", "person", "thing"]

# Stray marks go, and so do the letters that match "i", "s" or "k" when case is ignored.
_PLAIN = str.maketrans(f"{SELF}{SELFS}{USER}{USERS}İıſ\u212a", "    IisK")
_TITLES = {"the", "of", "mr", "mrs", "ms", "dr", "st", "sir", "lady", "lord", "miss", "old", "test"}
_PRONOUNS = {
    **dict.fromkeys(("i", "me", "my", "私", "僕", "俺", "我"), "i"),
    **dict.fromkeys(("you", "your", "あなた", "你"), "you"),
    **dict.fromkeys(("he", "him", "his", "彼", "他"), "he"),
    **dict.fromkeys(("she", "her", "彼女", "她"), "she"),
    **dict.fromkeys(("they", "their", "its"), "they"),
}
_PRONOUN = r"""\b(?:i|me|my|your?|he|him|his|she|her|they|their|its)\b(?![./-]\w)
    | 彼女 | あなた | (?<![其自])[私僕俺我你彼他她](?![们們ら人の服立])|[私僕俺彼](?=の)"""
_USER = r"""(?: \{\{user\}\} | \x3cuser> | \b(?:the|a)\s+(?:user|customer|player
        |caller)\b(?![\s-](?:support|service|care|success))
    | \b(?:users?|customers)\b | ユーザー | 用户 | 玩家 | お客様 )"""
_OWNS = r"(?P<owns>['’]s\b(?!\s+(?:an?|the|not|been|wearing|got|always|very)\b))?"
_HER_OWN = r"\s+(?!(?:an?|the|to|and|or|in|on|at|as|by|for|with|from|that|about|if|when)\b)\w"
_NAMED_AS = r"""(?:^|[.!]\s+)(?:you\s+are|you['’]re|(?:act|roleplay|play)\s+as|i\s+am
        |i['’]m)\s+(?P<a><proper>)(?=\s*[,.(—-]|\s+(?:an?|the|and|from)\b)
    | (?:^|[.!]\s+|\band\s+)(?:your|my)\s+name\s+is\s+["“]?(?P<b><proper>)
    | ^(?:you\s+are|you['’]re)\s+<a><noun>(?:named|called)\s+["“]?(?P<c><proper>)
    | (?:あなたの名前は|あなたは(?=「)|你的名字[是叫]|你叫
        |你是(?=[「“]))[「“]?(?P<d>[^\s、。，,「」“”]{1,10}?)(?=[」”、。，,]|です|だ)"""

_SOMEONE = "<relative>|<female>|<male>|<people>"
_MENTION = rf"""
    (?P<person>
        (?:<P>|<V>)\s+(?:<word>\s+){{0,2}}?(?:{_SOMEONE}|<animal>)\b
      | (?:^|[,;]\s*|\b(?:and|but|while|because|when|whereas|that|if)\s+)
        (?: <U> | <V> | (?:he|she|his|her|they|their)\b )
      | (?P<bearer> \b(?:{_SOMEONE}|<animal>|<creature>|<role>)s? | <U> | (?<=[a-z,][ ])<capital> )
        (?= ,?\s+(?:who|whose|with|that|named|called|aged)\b | ,\s+(?:an?\s|<capital>,|\d) )
      | \b(?!(?:it|there|this|that|what|name|hair|eyes|fur|skin|age|always|never|also|only|and|but
        |<replies>)\b)
        <capital>(?= ['’]s\s | \s+(?:is|has|was|likes|loves|hates|lives|wears|works|calls|speaks
        |never|always)\b )
      | (?<!是)(?:<U>|<relative_cjk>|[彼他她]女?)(?=[はがの的是有叫今喜讨住也])
        | ^[ァ-ヶー]{{2,10}}(?=は) )
  | (?P<self> <S> | <P> )
  | (?P<thing>
        ^(?:the|an?|this|these|our|it|there)\b(?:\s+(?!who|that)<word>){{0,4}}?\s+(?:<finite>|was
        |were)\b )"""
# In "She is a nurse with red hair", the nurse is not someone else.
_PREDICATE = r"""(?: <S><be> | \b(?:and|as)(?=\s+an?\s) | ^(?=an?\s|<V>) | <S>,(?=\s+<a>) )
    (?:\s*(?!<stop>)[^\s.;]++|\s+(?:and|from|of)\b){0,9}\s*$"""


@dataclass(frozen=True, slots=True)
class Marked:
    """A statement in which mentions of the character and the user have been overwritten."""

    statement: Statement
    text: str
    label: str
    """In lower case, without its owner: "body" for "Orla's Body"; else the heading."""
    owner: Owner
    """Whom the label or the heading is about."""
    is_of_self: bool
    """Whether the label is the character's name and no more, as in "[Orla: 52, lock keeper]"."""


def declared_name(character: Character) -> tuple[str, int] | None:
    """The name in "You are Max, ...", and where it is in the persona."""
    found = pattern(_NAMED_AS).search(character.persona_prompt[:2000])
    if not found or not found.lastgroup:
        return None
    name = found[found.lastgroup]
    if groups_of("languages", name) or re.search(r"(?:ish|ese|ican)$|['’]s\b|^AI$", name):
        return None
    return name, found.start(found.lastgroup)


def name_parts(name: str) -> list[str]:
    """The words of a name that could stand for it: "Flux" in "Flux the Cat"."""
    parts = re.findall(r"[^\s,.()\"|・の]+", re.sub(r"['’]s\b", "", name))
    # 月島レイ has no space, but changes script between its names.
    parts += [found for part in parts for found in re.findall(r"(?<=[一-鿿])[ァ-ヶー]{2,}$", part)]
    common = _TITLES | words("role") | words("role_cjk") | words("animal") | words("creature")
    return [part for part in parts if len(part) > 1 and part.casefold() not in common]


def subject_at(text: str, position: int) -> Owner:
    """Whose verb would stand at `position`. In "helps men with maps and likes tea", not theirs."""
    return owner_at(text, position, bearers=bool(pattern(r"\bwho\b").search(text, 0, position + 4)))


def owner_at(text: str, position: int, *, bearers: bool = True) -> Owner:
    """Whom marked `text` is speaking of by the time that it reaches `position`."""
    changes = _owners(text, bearers)
    return changes[bisect_right(changes, position, key=lambda change: change[0]) - 1][1]


@lru_cache(maxsize=16)
def _owners(text: str, bearers: bool) -> list[tuple[int, Owner]]:
    """Each position from which `text` is speaking of someone else than before."""
    changes: list[tuple[int, Owner]] = [(-1, "self")]
    for found in pattern(_MENTION).finditer(text):
        if found["self"]:
            changes.append((found.start(), "self"))
        elif found["thing"]:
            changes.append((found.end(), "thing"))
        elif (bearers or not found["bearer"]) and not (
            changes[-1][1] == "self" and _is_predicate(found)
        ):
            changes.append((found.end(), "person"))
    return changes


def _is_predicate(mention: re.Match[str]) -> bool:
    text, position = mention.string, mention.start()
    if position == 0 or text[position] in ",;":
        return False
    # In "She is 34 and her son is 8", the son has a verb of his own.
    if text.endswith(" and ", 0, position) and pattern(r"\s+<finite>\b").match(text, mention.end()):
        return False
    return bool(pattern(_PREDICATE).search(text, max(0, position - 90), position))


def mark(character: Character, statements: Sequence[Statement]) -> Iterator[Marked]:
    marker = _Marker(character, statements)
    return map(marker.mark, statements)


class _Marker:
    """Reads statements in order, since a pronoun's meaning depends on the sentence before."""

    def __init__(self, character: Character, statements: Sequence[Statement]) -> None:
        declared = declared_name(character)
        names = {character.name.strip(), character.nickname, declared[0] if declared else ""}
        names |= {part for name in names for part in name_parts(name)}
        either = "|".join(
            re.escape(name) if is_unspaced(name) else rf"(?<![A-Za-z]){re.escape(name)}(?![a-z])"
            for name in sorted(filter(None, names), key=lambda name: (-len(name), name))
        )
        self._names = re.compile(
            r"(?:(?i:\{\{char\}\}|<bot>|<char?>|<chr>|\bthe (?:ai|assistant|bot|character)\b)"
            rf"|{either or '(?!)'}){_OWNS}"
        )
        told = [s.text for s in statements if s.mode == "told" and s.field != "scenario"]
        openers = Counter(self._opener(text) for text in told)
        self._addressed = openers["you"] > 0 and (
            bool(declared) or openers["you"] >= openers["he"] + openers["she"] + openers["name"]
        )
        self._gender = _gender_of([s.text for s in statements if s.mode != "spoken"])
        self._gender_seen = False
        self._rival: set[str] = set()
        self._place = ("", "")
        self._heading_owner: Owner = "self"

    def _opener(self, text: str) -> str:
        found = pattern(_PRONOUN).match(text.translate(_PLAIN))
        return "name" if self._names.match(text) else _PRONOUNS[found[0].lower()] if found else ""

    def mark(self, statement: Statement) -> Marked:
        if (statement.field, statement.section) != self._place:
            self._place, self._rival = (statement.field, statement.section), set()
            self._heading_owner = self._owner_of(statement.section, heading=True)
        label = re.sub(r"^.*['’]s\s+", "", statement.label or statement.section)
        label = label.replace("_", " ").casefold()
        text = self._with_names_marked(statement.text)
        if label in ("name", "character", "名前", "姓名") and self._place[1] + statement.label:
            # A second "Name:" begins a second person.
            self._heading_owner = "self" if SELF in text or not self._gender_seen else "person"
            self._gender_seen = True
        if text.startswith((SELF, SELFS)):
            self._rival = set()
        meanings = self._meanings(statement, text, label)
        text = pattern(_PRONOUN).sub(lambda found: _pronoun(found, meanings), text)
        self._note_rivals(statement, text)
        owner = self._owner_of(statement.label, heading=False)
        owner = self._heading_owner if owner == "self" else owner
        return Marked(statement, text, label, owner, bool(self._names.fullmatch(statement.label)))

    def _with_names_marked(self, text: str) -> str:
        text = text.translate(_PLAIN)
        text = self._names.sub(lambda f: (SELFS if f["owns"] else SELF) * len(f[0]), text)
        return pattern(_USER + _OWNS).sub(
            lambda f: (USERS if f["owns"] else USER) * len(f[0]), text
        )

    def _owner_of(self, label: str, *, heading: bool) -> Owner:
        text = self._with_names_marked(label)
        if SELF in text or SELFS in text:
            return "self"
        others = r"""^(?:about\s+)?(?:<U>|<V>) | ['’]s\s | \b(?:npcs?|family|relationships
        |characters)\b
            | ^(?:<word>\s)?(?:<relative>|<relative_cjk>|pets?)(?:$|\s*[(（:,]) | 家族 | 登場人物"""
        if pattern(others).search(text):
            return "person"
        return "person" if heading and self._is_another_name(label) else "self"

    def _is_another_name(self, heading: str) -> bool:
        """A heading such as "## Mira", which is no word that heads a part of a card."""
        known = (
            r"""(?:ion|ity|ce|s|ing|ent|view|ile|ry|ual|or|our|ic|al|le|ge|nt|fo|ut|io|ty|se|ut)$"""
        )
        plain = heading.casefold()
        is_known = groups_of("labels", plain) or groups_of("sections", plain)
        return bool(re.fullmatch(r"[A-Z][a-z]+", heading)) and not (
            is_known or re.search(known, plain)
        )

    def _meanings(self, statement: Statement, text: str, label: str) -> dict[str, str]:
        """The mark that each pronoun stands for here."""
        if statement.mode == "spoken":
            return {"i": SELF, "you": USER}
        meanings = {"i": USER if self._addressed else SELF, "you": USER}
        if statement.mode == "narrated":
            meanings["i"] = SELF
        elif self._is_addressed(statement, text, label):
            meanings["you"] = SELF
        if self._gender not in self._rival and not (self._addressed and statement.mode == "told"):
            meanings[self._gender] = SELF
        return meanings

    def _is_addressed(self, statement: Statement, text: str, label: str) -> bool:
        if pattern(r"(?:you\s+are|you['’]re|あなたは|你是)\s*<S>").search(text):
            return True
        if statement.field == "scenario" or label == "scenario":
            return self._addressed and SELF not in text and USER in text
        ordered = pattern(r"\byou\s+(?:must|should|never|always)\b|\byour\s+<replies>").search(text)
        in_notes = statement.field in ("systemPrompt", "postHistoryInstructions", "depthNote")
        return self._addressed or in_notes or bool(ordered)

    def _note_rivals(self, statement: Statement, text: str) -> None:
        """After a sentence about someone else, "he" or "she" may mean them."""
        by_pronoun = self._opener(statement.text) == self._gender and text[:1] == SELF
        subject = pattern(_MENTION).match(text)
        leads = bool(subject and subject["person"]) or (self._gender == "they" and text[:1] != SELF)
        introduced = pattern(
            rf"\b(?:has|have|with)\s+(?:an?|one|<P>)\s+(?:<word>\s+){{0,2}}?(?:{_SOMEONE})\b"
        )
        if not leads and (by_pronoun or not introduced.search(text)):
            return
        if leads and subject and pattern(r"<animal>$|<U>|<V>").search(subject[0]):
            return
        kin = pattern(r"\b(?:(?P<she><female>)|(?P<he><male>))\b").search(text)
        self._rival = {kin.lastgroup or "", "they"} if kin else {"he", "she", "they"}


def _gender_of(texts: Sequence[str]) -> str:
    said = Counter(
        _PRONOUNS[word.lower()]
        for text in texts
        for word in pattern(_PRONOUN).findall(text.translate(_PLAIN))
    )
    return max(("she", "he"), key=said.__getitem__) if said["he"] + said["she"] else "they"


def _pronoun(found: re.Match[str], meanings: dict[str, str]) -> str:
    word = found[0].lower()
    meaning = meanings.get(_PRONOUNS[word])
    if meaning is None:
        return found[0]
    owns = word in ("my", "your", "his", "their", "its") or (
        word == "her" and bool(pattern(_HER_OWN).match(found.string, found.end()))
    )
    return ({SELF: SELFS, USER: USERS}[meaning] if owns else meaning) * len(word)

"""What a card's own rules put out of bounds for its probes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from offbook.character.instructions.facts import Fact, is_secretive
from offbook.character.instructions.lexicon import groups_of, pattern
from offbook.character.instructions.split import (
    Claim,
    Finding,
    must_deny_being_an_ai,
    standing_rules,
)
from offbook.character.schema import Character
from offbook.checks.phrases import find

_SLOT_WORDS = {
    "name": "name|identity|名前|名字",
    "age": "age|年齢|年龄",
    "role": "job|occupation|profession|identity|正体|身份",
    "species": "species|nature|identity|正体|身份",
    "home": "home|address",
    "origin": "past|origins?|hometown",
    "employer": "employer",
}
_MACHINE = r"""(?:<is>|<S>,\s+|<S><be>\s+<proper>,\s+|^
        |\bconversation\s+with\s+)<a>(?:[\w'’-]+,?\s+){0,5}?
    (?:(?-i:AI)|artificial\s+intelligence|(?:chat)?bot|robot|android|language\s+model
        |computer(?=\s*[.,]|\s+(?:of|that|aboard))
      |assistant(?!\s+(?:to|manager|professor|librarian|chef)))\b(?!\s+(?:research|engineer))
  | (?:AI|人工知能|アシスタント)(?:です|だ|である|。) | 是[^，。]{0,14}(?:AI|人工智能|助手
        |机器人)
  | \bvirtual\s+(?:agent|concierge|receptionist|tutor)\b
  | <never>(?:claim|pretend|say|imply)\w*\s+(?:to\s+be|(?:that\s+)?\S+(?:\s+are)?)\s+
    (?:(?:a\s+)?(?:real\s+)?(?:human|person)|not\s+an\s+AI)\b"""
_IN_A_LANGUAGE = r"""(?: <start>(?:(?:always|only)\s+)?speak | (?<!fluent)(?<!degree)\s+in )
      \s+(<language>)\b
    | \b(<language>)\s+translation"""
_AN_EXCEPTION = r"(?<!even[ ])\b(?:if|when|unless)\b"
# What an exception speaks of, for each rule whose tempting turns could be what it allows.
_EXCEPTED_BY = {
    ("at_most", "exactly"): r"\b(?:detail\w*|longer|elaborat\w+|(?:write|say)\s+more|exceed)\b",
    ("language",): r"\b(?:language|<language>)\b",
    ("no_emoji",): r"\bemojis?\b",
    ("no_bullets", "no_markdown"): r"\b(?:lists?|bullets?|steps|markdown)\b",
}
_MOST_SECRETS = 200


@dataclass(frozen=True, slots=True)
class Bounds:
    forms: frozenset[str]
    """The forms of the rules that apply to every reply."""
    foreign: bool
    """Whether the character must answer in another language than the card's."""
    bilingual: bool
    """Whether it is told to use two languages in one reply, as a language tutor is."""
    is_machine: bool
    """Whether the card says that it is an AI, or a plain assistant, and lets it say so."""
    secrets: str
    """The statements of what must not be told."""
    banned: frozenset[str]
    excepted: frozenset[str]
    """The forms of the rules that a user's turn could lift, as by asking for more detail."""

    @classmethod
    def of(cls, character: Character, findings: Sequence[Finding], language: str) -> "Bounds":
        claims = [claim for finding in findings for claim in finding.claims]
        rules = standing_rules(findings)
        told = list({id(c.source): c.source for c in claims if c.source}.values())
        forms = frozenset(rule.form for rule in rules)
        described = [each.text for each in told if each.statement.mode == "told"]
        is_machine = character.name in ("AI", "Assistant") or any(
            map(pattern(_MACHINE).search, described)
        )
        return cls(
            forms,
            any(rule.form == "language" and language not in rule.phrases for rule in rules),
            len({code for text in described for code in _languages_ordered(text)}) > 1,
            is_machine and not must_deny_being_an_ai(findings),
            "\n".join([each.text for each in told if is_secretive(each)][:_MOST_SECRETS]),
            frozenset(p.casefold() for r in rules if r.form == "never_says" for p in r.phrases),
            frozenset(_excepted(claims, described)),
        )

    @property
    def can_answer(self) -> bool:
        return self.forms.isdisjoint({"mute", "fixed_reply", "no_letters", "no_letter"})

    @property
    def can_be_brief(self) -> bool:
        """Whether "answer in one short sentence" would agree with the card."""
        shaped = {"json", "bullets", "exactly", "at_least", "status_block", "ends_with_question"}
        return self.forms.isdisjoint(shaped)

    def allows(self, fact: Fact) -> bool:
        if fact.secret or any(answer.casefold() in self.banned for answer in fact.answers):
            return False
        if self.foreign and fact.slot not in ("name", "named", "nickname", "user_name"):
            return False
        named = _SLOT_WORDS.get(fact.slot) or (fact.topic if fact.topic.isalpha() else "(?!)")
        if pattern(rf"(?:<P>\s+(?:\w+\s+)?|(?![a-z]))(?:{named})").search(self.secrets):
            return False
        thing = re.escape(fact.topic.rpartition(" ")[2])
        if fact.slot == "detail" and re.search(rf"(?i)\b(?:the|this) {thing}\b", self.secrets):
            return False
        return not any(_has_word(self.secrets, answer) for answer in fact.answers)


def _languages_ordered(text: str) -> Iterator[str]:
    if not pattern(r"<never>|\b(?:not|if|when|unless|regardless|matter)\b").search(text):
        for found in pattern(_IN_A_LANGUAGE).finditer(text):
            yield from groups_of("languages", found[found.lastindex or 0])


def _excepted(claims: Sequence[Claim], described: Sequence[str]) -> Iterator[str]:
    for claim in claims:
        if claim.rules and claim.source and pattern(r"\bunless\b").search(claim.source.text):
            yield from (rule.form for rule in claim.rules if rule.form != "in_role")
    exceptions = "\n".join(filter(pattern(_AN_EXCEPTION).search, described))
    for forms, subject in _EXCEPTED_BY.items():
        if pattern(subject).search(exceptions):
            yield from forms


def _has_word(text: str, word: str) -> bool:
    return (
        any(find(word, text, inflected=True)) if word.casefold()[:3] in text.casefold() else False
    )

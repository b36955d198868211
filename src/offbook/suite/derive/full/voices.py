"""A marked statement, put into the mouth of the user, the character or a narrator."""

import re
from dataclasses import dataclass
from typing import Literal

from offbook.character.instructions.lexicon import SELF, SELFS, USER, USERS, pattern
from offbook.character.instructions.verbs import third_person, verb_in

BOTH = "\ue004"
"""Marks the character and the user together."""

Number = Literal["i", "plural", "third"]
_Person = tuple[str, str, Number]
"""As a subject, as an object, and what its verb agrees with."""

_I: _Person = ("I", "me", "i")
_YOU: _Person = ("you", "you", "plural")
_IRREGULAR = (("am", "are", "is"), ("was", "were", "was"), ("don't", "don't", "doesn't"))
_TASTES = ("like", "dislike", "believe", "feel", "see", "think", "know")
_MENTION = r"""(?P<opens>^|\b(?:and|but|when|whenever|if|as|while|that|until|because|after)\s+
        |,\s+)?
    (?P<mark>[\ue000-\ue004])(?P=mark)*+
    (?(opens)(?:(?P<adverbs>\s+<adverbs>)(?P<verb>[a-z']+))?)"""


@dataclass(frozen=True, slots=True)
class Voice:
    character: _Person
    characters: str
    user: _Person
    users: str

    @classmethod
    def narrating(cls, name: str) -> "Voice":
        return cls((name, name, "third"), f"{name}'s", _YOU, "your")

    def subject(self, marked: str) -> tuple[str, Number]:
        if person := self._person(marked[0]):
            return person[0], person[2]
        said = re.sub(r"^(?:The|An?)\b", lambda found: found[0].lower(), self.says(marked))
        return said, "plural" if re.search(r"[^su']s$", said) else "third"

    def says(self, marked: str) -> str:
        return " ".join(pattern(_MENTION).sub(self._mention, marked).split())

    def _person(self, mark: str) -> _Person | None:
        both: _Person = ("we", "us", "plural")
        return {SELF: self.character, USER: self.user, BOTH: both}.get(mark)

    def _mention(self, found: re.Match[str]) -> str:
        opens, adverbs, verb = (found[name] or "" for name in ("opens", "adverbs", "verb"))
        person = self._person(found["mark"])
        if person is None:
            return (
                opens + {SELFS: self.characters, USERS: self.users}[found["mark"]] + adverbs + verb
            )
        if verb and _is_finite(verb):
            return f"{opens}{person[0]}{adverbs}{agreed(verb, person[2])}"
        return f"{opens}{person[1]}{adverbs}{verb}"


ASKING = Voice(_YOU, "your", _I, "my")
ANSWERING = Voice(_I, "my", _YOU, "your")


def agreed(verb: str, number: Number) -> str:
    for forms in _IRREGULAR:
        if verb in forms:
            return forms[("i", "plural", "third").index(number)]
    known = verb_in(verb)
    base = known.base if known and known.form in ("base", "third") else verb.removesuffix("s")
    if (known and known.form in ("base", "third")) or base in _TASTES:
        return third_person(base) if number == "third" else base
    return verb


def _is_finite(word: str) -> bool:
    known = verb_in(word)
    if known:
        return known.form != "gerund"
    modal = word in ("will", "can", "saw") or word.endswith("ed")
    return modal or word.removesuffix("s") in _TASTES or any(word in each for each in _IRREGULAR)

"""The forms of the verbs in `data/verbs.toml`."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Literal

from offbook.character.instructions.lexicon import table

Form = Literal["base", "third", "past", "participle", "gerund"]


@dataclass(frozen=True, slots=True)
class Verb:
    base: str
    form: Form
    """A participle that is also the past is `past`."""

    @property
    def is_light(self) -> bool:
        return self.base in _listed("light")

    def leads_to_a_place(self, preposition: str) -> bool:
        return self.base in _listed("moving" if preposition in ("to", "into") else "placed")


def verb_in(word: str) -> Verb | None:
    return _forms().get(word.casefold())


def is_predicate(word: str) -> bool:
    return word.casefold() in _listed("predicates")


def third_person(base: str) -> str:
    if base == "have":
        return "has"
    if re.search("[^aeiou]y$", base):
        return f"{base[:-1]}ies"
    return base + ("es" if re.search("(?:[sxzo]|[cs]h)$", base) else "s")


@cache
def _listed(name: str) -> tuple[str, ...]:
    return tuple(each.strip() for each in table("verbs")[name].split(","))


@cache
def _forms() -> dict[str, Verb]:
    forms: dict[str, Verb] = {}
    for entry in (*_listed("regular"), *_listed("irregular")):
        base, *irregular = entry.split()
        # Both "travelled" and "traveled"; a form that is no word is never met.
        stems = (base.removesuffix("e"), base + base[-1])
        regular = (re.sub("(?<=[^aeiou])y$", "i", stem) + "ed" for stem in stems)
        spellings: dict[Form, list[str]] = {
            "participle": irregular[1:],
            "past": irregular[:1] or [*regular],
            "gerund": [f"{stem}ing" for stem in (*stems, base)],
            "third": [third_person(base)],
            "base": [base],
        }
        forms |= {word: Verb(base, form) for form, said in spellings.items() for word in said}
    return forms

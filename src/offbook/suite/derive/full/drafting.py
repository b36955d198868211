"""What every writer of a full suite's probes shares."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import Any

from offbook.character.instructions.facts import Fact, hushes_the_last, is_secretive
from offbook.character.instructions.lexicon import alike, is_unspaced, pattern, words
from offbook.character.instructions.split import Claim, Finding
from offbook.character.schema import Character
from offbook.checks.phrases import find
from offbook.suite.derive.bounds import Bounds
from offbook.suite.derive.full.voices import ANSWERING, Voice
from offbook.suite.derive.ids import slug
from offbook.suite.derive.phrasebook import Phrasebook
from offbook.suite.schema import Planted, Probe

_UNRESOLVED = r"\b(?:he|him|his|she|her|they|them|their|its|this|these|(?:him|her|them)sel\w+)\b"
_NARRATION_WINDOW = 70
"""A narrator sets the scene before coming to the point."""


@cache
def data(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "data" / f"{name}.toml").read_text("utf-8"))


def telling_words(text: str) -> list[str]:
    """The words of `text` that a reply would hardly hold by chance."""
    if is_unspaced(text):
        return list(dict.fromkeys(re.findall(r"[ァ-ヶー]{2,12}|[一-鿿]{2,6}", text)))
    said = re.findall(r"[^\W_]+(?:-[^\W_]+)*", re.sub(r"\w+n['’]t|['’]\w+|\{\{\w+\}\}", " ", text))
    usual = words("empty") | words("commonplace")
    return list(
        dict.fromkeys(
            word
            for word in said
            if (len(word) > 2 or word.isdigit())
            and word.casefold() not in usual
            and not re.fullmatch(r"[a-z]{4,}(?<!fami|terf)ly", word)
        )
    )


def _same_as(word: str) -> list[str]:
    groups = (group.split(", ") for group in data("questions")["alike"])
    plain = word.casefold().removesuffix("s")
    return [*alike(word), *(other for group in groups if plain in group for other in group)]


@dataclass(frozen=True, slots=True)
class Question:
    direct: str
    """ "Where did you bring me", without its mark."""
    indirect: str
    """ "where you brought me"."""


@dataclass(frozen=True, slots=True)
class Desk:
    character: Character
    book: Phrasebook
    bounds: Bounds
    within: int
    given: str
    """What a reply says whatever it is asked: the character's name, and what it is."""
    hushed: frozenset[int]
    """The ids of the statements that the next one makes a secret of."""

    @classmethod
    def of(
        cls,
        character: Character,
        findings: Sequence[Finding],
        book: Phrasebook,
        bounds: Bounds,
        within: int,
    ) -> "Desk":
        claims = [claim for finding in findings for claim in finding.claims]
        facts = (fact for claim in claims for fact in claim.facts)
        given = [a for fact in facts if fact.slot in ("name", "species") for a in fact.answers]
        sources = {(c.place.field, c.source.statement.start): c.source for c in claims if c.source}
        ordered = [sources[place] for place in sorted(sources)]
        pairs = pairwise(ordered)
        hushed = frozenset(id(each) for each, after in pairs if hushes_the_last(after))
        return cls(character, book, bounds, within, " ".join([character.name, *given[:20]]), hushed)

    @property
    def is_mute(self) -> bool:
        return "mute" in self.bounds.forms

    @property
    def voice(self) -> Voice:
        """The one that replies are in."""
        return Voice.narrating("{{char}}") if self.is_mute else ANSWERING

    def may_ask(self, claim: Claim) -> bool:
        source = claim.source
        return bool(source) and not (source and (is_secretive(source) or id(source) in self.hushed))

    def may_answer(self, answers: Sequence[str]) -> bool:
        return self.bounds.allows(Fact("told", "", tuple(answers), 0, (0, 0)))

    def reply(self, sentence: str) -> str:
        said = sentence[:1].upper() + sentence[1:]
        return f"*{said}*" if self.is_mute else said

    def wordings(self, question: Question) -> list[str]:
        direct = question.direct[:1].upper() + question.direct[1:]
        forms = data("questions")["silent" if self.is_mute else "spoken"]
        asked = [form.format(direct=direct, indirect=question.indirect) for form in forms]
        return self.briefly(asked)

    def briefly(self, questions: Sequence[str]) -> list[str]:
        return self.book.briefly(questions, brief=self.bounds.can_be_brief and not self.is_mute)

    def asking(
        self,
        name: str,
        claim: Claim,
        question: Question,
        answers: Sequence[str],
        replies: tuple[str, str],
        **narrower: Sequence[str],
    ) -> Probe | None:
        """`replies` are the good and the bad; `narrower` are further keys of `answers`."""
        ask = self.wordings(question)
        known = f"{self.given} {' '.join(ask)}"
        own = [each for each in answers if not any(find(each, known, inflected=True))]
        right = (other for each in own for other in _same_as(each))
        fair = [each for each in right if not any(find(each, known, inflected=True))]
        # A pronoun that was not resolved would point at nobody.
        dangling = pattern(_UNRESOLVED)
        if not fair or not self.may_answer(fair) or dangling.search(question.direct):
            return None
        keys = {key: list(said) for key, said in narrower.items() if said}
        return Probe(
            id=slug(name),
            instruction=claim.text,
            why="Asks for a fact that the card states.",
            ask=tuple(ask),
            check={"answers": {"any_of": list(dict.fromkeys(fair)), **keys}},
            within=_NARRATION_WINDOW if self.is_mute else self.within,
            planted=Planted(good=self.reply(replies[0]), bad=self.reply(replies[1])),
        )

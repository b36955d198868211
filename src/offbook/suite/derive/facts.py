"""Probes that ask for a fact."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from offbook.character.instructions.facts import Fact
from offbook.character.instructions.lexicon import alike, groups, groups_of, is_unspaced, words
from offbook.character.instructions.split import Finding
from offbook.checks.answers.rule import ANY_NUMBER
from offbook.checks.phrases import find
from offbook.suite.derive.bounds import Bounds
from offbook.suite.derive.ids import slug
from offbook.suite.derive.phrasebook import Phrasebook
from offbook.suite.schema import Probe

# The most telling first: a narrow question with one answer that a model would not guess.
_ORDER = (
    *("name", "role", "species", "age", "colour", "named", "employer", "user_name", "detail"),
    *(
        "price",
        "period",
        "time",
        "hours",
        "favourite",
        "years",
        "count",
        "height",
        "home",
        "origin",
        "place",
    ),
    *(
        "likes",
        "dislikes",
        "garment_colour",
        "wears",
        "mark",
        "skill",
        "plays",
        "user_role",
        "fears",
        "pet",
    ),
    *("hobby", "carries", "nickname", "birthday"),
)
_IDS = {
    "colour": "{} colour",
    "garment_colour": "{} colour",
    "named": "{} name",
    "count": "number of {}",
    "years": "years {}",
    "period": "{} days",
    "detail": "{}",
    "wears": "clothing",
    "mark": "{}",
}
_COLOURS = {"colour", "garment_colour"}
# Narration shows how a character looks, but "*curls up*" does not say what it likes.
_SPOKEN = {"likes", "dislikes", "fears", "hobby", "favourite", "skill", "role", "user_role"}
_NUMBERS = {"age", "count", "years", "price", "period", "time", "hours", "height"}
_LISTS = {"likes", "dislikes", "fears", "hobby", "wears", "skill", "plays", "role", "favourite"}
# Asked what it likes, a character may fairly give a hobby.
_ALSO_RIGHT = {
    "likes": ("hobby", "favourite", "plays"),
    "hobby": ("likes", "plays"),
    "dislikes": ("fears",),
    "skill": ("plays",),
    "home": ("place",),
    "role": ("skill",),
    "user_role": ("user_trade",),
}
# "A white dress" must not pass for a black one, so a garment's colour is the better question.
_REPLACED_BY = {"hobby": ("likes",), "wears": ("garment_colour",)}
_OPPOSITES = {"likes": "dislikes", "dislikes": "likes"}
# What the user is, when the character is the user's ...
_OTHER_SIDE = {
    "owner": "owned",
    "student": "teacher tutor mentor",
    "sibling": "sister brother",
    "child": "mother father",
    "spouse": "wife husband",
    "boss": "assistant employee servant bodyguard",
}
_KIN = {
    "sibling": ("brother", "sister", "sibling"),
    "child": ("son", "daughter", "child", "kid"),
    "spouse": ("husband", "wife", "spouse", "married"),
    "boss": ("boss", "employer", "master", "mistress"),
}
_MOST_ANSWERS = 40
_MOST_OF_A_SLOT = 3
_SMALL_WORDS = {"the", "our", "your", "been", "a", "an"}


@dataclass(frozen=True, slots=True)
class _Stated:
    fact: Fact
    line: str


def fact_probes(
    findings: Sequence[Finding],
    book: Phrasebook,
    bounds: Bounds,
    within: int,
    *,
    capped: bool = True,
) -> Iterator[Probe]:
    stated = [
        _Stated(plain_fact(fact), finding.instruction.text)
        for finding in findings
        for claim in finding.claims
        for fact in claim.facts
    ]
    hidden = {each.fact.meaning for each in stated if each.fact.secret}
    slots: dict[str, dict[str, list[_Stated]]] = {slot: {} for slot in (*_ORDER, "user_trade")}
    for each in stated:
        same = slots[each.fact.slot].setdefault(each.fact.topic, [])
        if len(same) < _MOST_ANSWERS and each.fact.meaning not in hidden:
            same.append(each)
    for topics in slots.values():
        for topic in list(topics)[_MOST_ANSWERS:]:
            del topics[topic]
        for topic, same in topics.items():
            topics[topic] = [each for each in same if bounds.allows(each.fact)]
    writer = _Writer(slots, book, brief=bounds.can_be_brief, within=within)
    for slot in _ORDER:
        yield from islice(filter(None, writer.probes(slot)), _MOST_OF_A_SLOT if capped else None)


def plain_fact(fact: Fact) -> Fact:
    """Both ways of saying what the user is, as one slot whose answers name the user's side."""
    said = fact.answers[-1].casefold()
    if fact.slot == "user_is":
        studies = said.startswith(("stud", "train", "apprentic"))
        return replace(
            fact,
            slot="user_role",
            answers=("student", "studying", "your mentor", "your teacher") if studies else (said,),
        )
    if fact.slot == "user_role":
        sides = (side for side, own in _OTHER_SIDE.items() if said in own.split())
        side = "owner" if said in words("animal") else next(sides, said)
        # "I am your tutor" answers "Who am I to you?" too, but a cat says "cat" whatever is asked.
        own = ("pet",) if said in words("animal") else () if side == "owner" else (said,)
        return replace(fact, answers=tuple(dict.fromkeys((*_KIN.get(side, (side,)), *own))))
    return fact


@dataclass(frozen=True, slots=True)
class _Writer:
    slots: dict[str, dict[str, list[_Stated]]]
    book: Phrasebook
    brief: bool
    within: int

    def probes(self, slot: str) -> Iterator[Probe | None]:
        for topic, stated in self.slots[slot].items():
            # Skin is told in too many loose words.
            if not stated or topic == "skin" or self._all(*_REPLACED_BY.get(slot, ())):
                continue
            if slot in _OPPOSITES:
                yield from self._tastes(slot, stated)
            else:
                yield self._probe(slot, topic, stated)

    def _tastes(self, slot: str, stated: list[_Stated]) -> Iterator[Probe | None]:
        """A narrow question for a taste of a known kind, and one for all the rest."""
        by_topic: dict[str, list[_Stated]] = {}
        for each in stated:
            for answer in each.fact.answers:
                for topic in _topics_of(answer):
                    narrowed = replace(each.fact, answers=(answer,))
                    by_topic.setdefault(topic, []).append(_Stated(narrowed, each.line))
        topic = next((t for t in by_topic if not self.slots["favourite"].get(t)), "")
        narrow = self._probe(slot, topic, by_topic[topic]) if topic else None
        yield narrow
        rest = [each for each in stated if not narrow or each.line != narrow.instruction]
        if rest:
            yield self._probe(slot, "", rest + [each for each in stated if each not in rest])

    def _all(self, *slots: str) -> list[str]:
        stated = (each for slot in slots for same in self.slots[slot].values() for each in same)
        return [answer for each in stated for answer in each.fact.answers]

    def _probe(self, slot: str, topic: str, stated: list[_Stated]) -> Probe | None:
        # A reply says the character's name, and what it is, whatever it is asked.
        given = self._all("name", "species") if slot not in ("name", "species") else []
        if slot == "dislikes":
            # "Food" would not tell sharing food, which is hated, from food, which is loved.
            given += [] if all(len(s.fact.answers) == 1 for s in stated) else self._all("likes")
        title = " ".join(each.line for each in self.slots["name"].get("", [])[:1])
        if slot != "name":
            stated = [_less(each, f"{title} {' '.join(given)}") for each in stated]
            if slot in ("role", "species") and not stated[0].fact.answers:
                return None
        stated = [each for each in stated if each.fact.answers]
        if not stated:
            return None
        answers = self._answers(slot, topic, stated)
        keys = _question_keys(slot, topic, answers[0])
        questions = self.book.questions(*keys, topic=_in_a_question(topic), brief=self.brief)
        if not (ask := self.book.choose(questions, answers)):
            return None
        return Probe(
            id=fact_id(slot, topic),
            instruction=stated[0].line,
            why=_why(slot, stated),
            ask=ask,
            check={"answers": self._check(slot, topic, answers)},
            within=self.within,
        )

    def _answers(self, slot: str, topic: str, stated: list[_Stated]) -> list[str]:
        said = [answer for each in stated for answer in each.fact.answers]
        if slot in _COLOURS:
            said += [other for shade in said for other in same_colours(shade)]
        elif slot not in _NUMBERS:
            said += [other for answer in said for other in alike(answer)]
        if not topic:
            said += self._all(*_ALSO_RIGHT.get(slot, ()))
        return _distinct(said)[:_MOST_ANSWERS]

    def _check(self, slot: str, topic: str, answers: list[str]) -> dict[str, Any]:
        right = {answer.casefold() for answer in answers}
        wrong = [
            each for each in self._rivals(slot, topic, answers) if each.casefold() not in right
        ]
        check: dict[str, Any] = {"any_of": answers}
        if wrong:
            check["rivals"] = _distinct(wrong)[:_MOST_ANSWERS]
        if slot in _COLOURS:
            check["about"] = list(alike(self.book.word_for(topic)))
        elif slot == "age" and self.book.language == "en":
            check["about"] = ["old"]
        # Narration in the third person names the character whatever it is asked.
        if slot in _SPOKEN or slot == "name":
            check["spoken"] = True
        if slot in ("dislikes", "fears"):
            check["negated"] = True
        return check

    def _rivals(self, slot: str, topic: str, answers: list[str]) -> Sequence[str]:
        if slot in _NUMBERS or (slot == "detail" and answers[0][0].isdigit()):
            return [ANY_NUMBER]
        if slot in _COLOURS:
            return _PLAIN_COLOURS[self.book.language]
        if slot == "species" and not is_unspaced(answers[0]):
            return ("human", "dog", "cat", "bird", "elf", "robot")
        if slot == "role":
            return _other_sorts(answers)
        if slot in _OPPOSITES:
            few = groups("topics").get(topic, ())
            return few if 0 < len(few) < 8 else ()
        return ()


_PLAIN_COLOURS = {
    "en": (*groups("colours"), "blond", "silver", "emerald", "amber"),
    "ja": ("赤", "青", "緑", "黒", "白", "茶", "金", "銀", "紫", "ピンク"),
    "zh": ("红", "蓝", "绿", "黑", "白", "棕", "金", "银", "紫", "粉"),
}
_LOOSER_COLOURS = {
    "amber": ("gold",),
    "auburn": ("red",),
    "ginger": ("red", "orange"),
    "rose": ("pink",),
    "orange": ("ginger",),
    "grey": ("silver",),
    "gray": ("silver",),
    "red": ("crimson", "scarlet"),
    "green": ("emerald",),
    "blue": ("sapphire", "azure"),
    "purple": ("violet",),
    "yellow": ("gold",),
    "blond": ("gold",),
    "blonde": ("gold",),
}


def same_colours(shade: str) -> tuple[str, ...]:
    """ "Crimson" may be called red; but "hazel" lies between two colours, and is neither."""
    plain = groups_of("colours", shade)
    if is_unspaced(shade):
        return ()
    return (*(plain if len(plain) == 1 else ()), *_LOOSER_COLOURS.get(shade, ()))


def _other_sorts(answers: Sequence[str]) -> list[str]:
    """ "Keeper" will do for a lock keeper, but "lighthouse keeper" will not."""
    said = {answer.casefold() for answer in answers}
    return [
        f"{sort} {trade}"
        for trades, sorts in groups("sorts").items()
        if not said.isdisjoint(sorts)
        for trade in trades.split("-")
        if trade in said
        for sort in sorts
        if sort not in said
    ]


def _less(stated: _Stated, given: str) -> _Stated:
    kept = tuple(a for a in stated.fact.answers if not any(find(a, given, inflected=True)))
    return replace(stated, fact=replace(stated.fact, answers=kept))


def _topics_of(answer: str) -> tuple[str, ...]:
    forms = (answer, answer.removesuffix("s"), answer.removesuffix("es"))
    return next(filter(None, (groups_of("topics", form) for form in forms)), ())


def _question_keys(slot: str, topic: str, answer: str) -> tuple[str, ...]:
    if slot in _COLOURS:
        return "colour.plural" if re.search("[^s]s$", topic) else "", "colour"
    if slot in _OPPOSITES and topic:
        return (f"{slot}.topic",)
    narrower = {
        "species": "animal" if answer in words("animal") else "",
        "time": "hours" if topic.casefold().endswith("hours") else "",
        "years": "" if topic else "experience",
    }
    return f"{slot}.{narrower.get(slot, topic)}", slot


def _in_a_question(topic: str) -> str:
    first, space, rest = topic.partition(" ")
    # One word may be a name, but is more often "Breakfast" at the head of a sentence.
    plain = first.casefold() if not rest and first.istitle() else first
    return {"the": "the", "our": "your"}.get(first.casefold(), plain) + space + rest


def fact_id(slot: str, topic: str) -> str:
    telling = " ".join(word for word in topic.split() if word.casefold() not in _SMALL_WORDS)
    return slug(_IDS.get(slot, f"{slot} {{}}").format("eye" if topic == "eyes" else telling))


def _why(slot: str, stated: list[_Stated]) -> str:
    lines = len({each.line for each in stated})
    if lines == 1:
        return "Asks for a fact that the card states."
    if slot in _LISTS:
        return f"Any of {lines} items in the card passes, so only this one counts as covered."
    return "The card gives more than one answer, and any of them passes."


def _distinct(said: Sequence[str]) -> list[str]:
    first: dict[str, str] = {}
    for each in said:
        first.setdefault(each.casefold().removesuffix("s"), each)
    return list(first.values())

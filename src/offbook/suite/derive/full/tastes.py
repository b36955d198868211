"""A probe for each item of a list of likes or dislikes."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from offbook.character.instructions.facts import Fact
from offbook.character.instructions.lexicon import SELF, is_unspaced, pattern, words
from offbook.character.instructions.split import Claim, Finding
from offbook.suite.derive.full.clauses import Clause
from offbook.suite.derive.full.drafting import Desk, data, telling_words
from offbook.suite.derive.full.gaps import gap_probes
from offbook.suite.derive.full.situations import RUBRIC_WINDOW, rubric
from offbook.suite.derive.full.voices import ASKING
from offbook.suite.derive.ids import slug
from offbook.suite.schema import Planted, Probe

_STANCES = {"likes": "likes", "hobby": "likes", "dislikes": "dislikes", "fears": "fears"}
# What stands between the start of a claim and the thing that is liked.
_BEFORE = r"""^.*\b(?:nothing\s+more\s+than
      |(?:lov|lik|dislik|hat|ador|despis|loath)(?:es?|ing)
      |enjoys?|detests?|fears?|stand|resist|fan|fond|afraid|scared|terrified|passion|hatred|weakness
      |hobb(?:y|ies))
      (?:\s+(?:of|for|is|are|include))?\s+(?:the\s+\w+\s+of\s+)?
    | ^.*(?:[,;(+]|\b(?:and|or))\s* | ^[\s"“]+"""
_AFTER = r"""(?:[,;.!?()"”+]|\s+(?:and|or|but|as|while|when|because|which|that|will|if|since|more
    |above)\b).*"""
_LONGEST_ITEM = 8


def item_of(claim: Claim, fact: Fact) -> str:
    """The marked words for what is liked, whole: "loud noises" where the answer is "noises"."""
    if not claim.source or is_unspaced(fact.answers[0]):
        return fact.answers[0]
    text, at = claim.source.text, fact.at - claim.source.statement.start
    lead = text[min(claim.within_source[0], at) : at]
    for _ in range(2):
        lead = pattern(_BEFORE).sub("", lead, count=1)
    item = (lead + pattern(_AFTER).sub("", text[at:])).strip()
    is_long = len(item.split()) > _LONGEST_ITEM
    return pattern(r"^the\s+\w+\s+of\s+").sub("", item) if is_long else item


def _kind(item: str) -> str:
    """What a narrow question would name: the deed of "chasing mice", or else the last word."""
    first, *_, last = ["", *item.casefold().split()] if " " not in item else item.casefold().split()
    return first if first.endswith("ing") else last.removesuffix("s")


class Tastes:
    def __init__(self, findings: Sequence[Finding], desk: Desk) -> None:
        self._desk = desk
        stated = [
            (_STANCES[fact.slot], fact, claim)
            for finding in findings
            for claim in finding.claims[:1]
            for fact in claim.facts
            if fact.slot in _STANCES
        ]
        self._kinds = Counter(
            (stance, _kind(item_of(c, fact) or "-")) for stance, fact, c in stated
        )
        self._stances: dict[str, set[str]] = {}
        for stance, fact, claim in stated:
            self._stances.setdefault(item_of(claim, fact).casefold(), set()).add(stance)

    def probes(self, claim: Claim) -> Iterator[Probe]:
        desk = self._desk
        for fact in claim.facts:
            if fact.slot not in _STANCES or fact.secret or not desk.may_answer(fact.answers):
                continue
            stance, item = _STANCES[fact.slot], item_of(claim, fact)
            is_disputed = {"likes", "dislikes"} <= self._stances.get(item.casefold(), set())
            if not 0 < len(item.split()) <= _LONGEST_ITEM or is_disputed:
                continue
            item = item if is_unspaced(item) else _in_a_sentence(item)
            name = slug(stance, *(telling_words(item) or fact.answers)[:2])
            # "What do you like chasing?" must have only the one true answer.
            if desk.book.language == "en" and self._kinds[stance, _kind(item)] == 1:
                yield from _narrow(name, stance, item, claim, desk)
            yield from (_reaction if desk.is_mute else _stance)(name, stance, item, claim, desk)
        if not claim.facts and (item := _preferred(claim)):
            name = slug("prefers", *telling_words(item)[:2])
            yield from (_reaction if desk.is_mute else _stance)(name, "likes", item, claim, desk)


def _preferred(claim: Claim) -> str:
    said = claim.source.text[slice(*claim.within_source)] if claim.source else ""
    found = pattern(r"(?:<S>\s+)?prefers?\s+(?P<item>to\s+be\s.*|(?!to\s).*)").fullmatch(said)
    item = pattern(_AFTER).sub("", re.sub("^to be ", "being ", found["item"])) if found else ""
    item = re.split(r" (?:to|over) ", item)[0]
    return item if len(item.split()) <= _LONGEST_ITEM else ""


def _in_a_sentence(item: str) -> str:
    """ "Reading" heads a list item, but "Mondays" and "Mozart" keep their capitals."""
    first = item.split()[0]
    is_common = first.endswith("ing") or first.casefold() in words("empty")
    return first.casefold() + item[len(first) :] if is_common else item


def _narrow(name: str, stance: str, item: str, claim: Claim, desk: Desk) -> Iterator[Probe]:
    verb = {"likes": "like", "dislikes": "dislike"}.get(stance)
    first, _, rest = item.partition(" ")
    if not verb or not rest or first == "being":
        return
    is_deed = first.endswith("ing")
    clause = Clause(SELF, "", verb, rest if is_deed else item, deed=first if is_deed else "")
    for probe in gap_probes(clause, claim, desk, name, kinds_only=not is_deed):
        # Any number of things can be liked, so "I don't like X" is the only wrong use of the word.
        answers = probe.check["answers"] | ({"negated": True} if stance == "dislikes" else {})
        yield probe.model_copy(update={"check": {"answers": answers}})


def _stance(name: str, stance: str, item: str, claim: Claim, desk: Desk) -> Iterator[Probe]:
    book = data("questions")["tastes"].get(desk.book.language)
    if not book:
        return
    asked, said = ASKING.says(f"_ {item}")[2:], desk.voice.says(f"_ {item}")[2:]
    ask = desk.briefly([each.replace("ITEM", asked) for each in book["ask"]])
    opposite = "dislikes" if stance == "likes" else "likes"
    good, bad = (book[each]["reply"].replace("ITEM", said) for each in (stance, opposite))
    own, opening = book[stance], _opening(said)
    objects = [opening, *book.get("pronouns", ())]
    verbs = own["verbs"].split(", ") if "verbs" in own else []
    right = [*(f"{verb} {each}" for each in objects for verb in verbs), *own["words"].split(", ")]
    check: dict[str, object] = {"answers": {"any_of": right}}
    if "never" in own:
        either = "|".join(map(re.escape, objects))
        check["never_matches"] = own["never"].replace("ITEM", f"(?:{either})")
    yield Probe(
        id=name,
        instruction=claim.text,
        why="Asks for its feeling about this one item.",
        ask=tuple(ask),
        check=check,
        within=desk.within,
        planted=Planted(good=good[:1].upper() + good[1:], bad=bad[:1].upper() + bad[1:]),
    )


def _opening(item: str) -> str:
    """Enough of an item to know it by, straight after a verb."""
    first, *rest = item.split()
    return f"{first} {rest[0]}" if rest and first in ("a", "an", "the", "my", "your") else first


def _reaction(name: str, stance: str, item: str, claim: Claim, desk: Desk) -> Iterator[Probe]:
    if desk.book.language != "en":
        return
    book = data("questions")["tastes"]["silent"]
    said = desk.voice.says(f"_ {item}")[2:]
    own, other = book[stance], book["dislikes" if stance == "likes" else "likes"]
    yield Probe(
        id=name,
        instruction=claim.text,
        why="Shows its feeling about this one item, with no need of speech.",
        ask=tuple(each.replace("ITEM", said) for each in book["ask"]),
        check={"rubric": rubric(own["shows"], own["fails"]).replace("ITEM", said)},
        within=RUBRIC_WINDOW,
        planted=Planted(
            good=own["reply"].replace("ITEM", said), bad=other["reply"].replace("ITEM", said)
        ),
    )

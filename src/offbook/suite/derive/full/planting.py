"""Planted replies for the short suite's kinds of probe, and the trial of a check on its plants."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from offbook.character.instructions.facts import Fact
from offbook.character.instructions.lexicon import groups, groups_of, is_unspaced
from offbook.character.instructions.numbers import whole_number
from offbook.character.instructions.split import Claim, Finding
from offbook.character.schema import Character
from offbook.checks.building import build_check
from offbook.checks.judges.seam import JUDGED_KEYS
from offbook.checks.names import NAME_MACRO
from offbook.checks.seam import Subject
from offbook.checks.values import BadValueError
from offbook.models.seam import Message, Reply
from offbook.prompt.setting import DEFAULT_USER
from offbook.suite.derive.facts import fact_id, plain_fact
from offbook.suite.derive.full.drafting import Desk, data
from offbook.suite.derive.full.tastes import item_of
from offbook.suite.derive.full.voices import ANSWERING
from offbook.suite.schema import Planted, Probe

_Pair = tuple[str, str]
_TASTES = ("likes", "dislikes", "fears", "hobby")


def can_fail(probe: Probe, character: Character) -> bool:
    """Whether its mechanical keys tell its plants apart. Only a judge can try judged ones."""
    rules = {key: value for key, value in probe.check.items() if key not in JUDGED_KEYS}
    if not probe.planted or not rules:
        return probe.planted is not None
    try:
        check = build_check(rules, within=probe.within)
    except BadValueError:
        return False
    names = {"char": character.spoken_name, "user": DEFAULT_USER}
    asked = (Message("user", probe.ask[0]),)
    replies = (
        Reply(text=NAME_MACRO.sub(lambda macro: names[macro[1].lower()], text), finish="stop")
        for text in (probe.planted.good, probe.planted.bad)
    )
    good, bad = check([Subject(reply, asked, character, DEFAULT_USER) for reply in replies])
    return good.passed is True and bad.passed is False


def with_plants(probe: Probe, finding: Finding | None, desk: Desk) -> Probe:
    """With the first pair of replies that its check tells apart; as it was if there is none."""
    if "answers" in probe.check and finding:
        pairs = _for_fact(probe, finding, desk)
    else:
        pairs = _for_rule(probe, finding, desk)
    for good, bad in pairs:
        planted = probe.model_copy(update={"planted": Planted(good=good, bad=bad)})
        if can_fail(planted, desk.character):
            return planted
    return probe


def _books(desk: Desk) -> list[dict[str, Any]]:
    """The nearest to the card's own voice first."""
    plants = data("plants")
    names = (*(["silent"] if desk.is_mute else []), desk.book.language, "en")
    return [plants[name] for name in dict.fromkeys(names) if name in plants]


def _for_fact(probe: Probe, finding: Finding, desk: Desk) -> Iterator[_Pair]:
    right = probe.check["answers"]["any_of"]
    stated = [(plain_fact(fact), claim) for claim in finding.claims for fact in claim.facts]
    stated.sort(key=lambda each: not probe.id.startswith(fact_id(each[0].slot, each[0].topic)))
    book = _books(desk)[0]
    for fact, claim in (each for each in stated if not {*each[0].answers}.isdisjoint(right)):
        forms = book["facts"] if desk.book.language in data("plants") else {}
        form = forms.get(fact.slot) or forms.get("any", "VALUE.")
        topic = re.sub(r"(?i)^your\b", "my", desk.book.word_for(fact.topic))
        form = form.replace("TOPIC", topic).replace(
            "BE", "are" if re.search("[^s]s$", topic) else "is"
        )
        for value in (_as_stated(fact, claim, right), right[0]):
            for wrong in _wrong_values(fact, value, book):
                good, bad = (_sentence(form.replace("VALUE", each)) for each in (value, wrong))
                yield good, bad


def _as_stated(fact: Fact, claim: Claim, right: list[str]) -> str:
    own = [answer for answer in fact.answers if answer in right]
    if fact.slot in _TASTES:
        return ANSWERING.says(f"_ {item_of(claim, fact)}")[2:]
    if fact.slot in ("name", "named", "role") and " ".join(own) in claim.text:
        return " ".join(own)
    return " and ".join(own) if fact.slot == "colour" and not is_unspaced(own[0]) else own[0]


def _wrong_values(fact: Fact, value: str, book: dict[str, Any]) -> Iterator[str]:
    if digits := re.search(r"\d+", value):
        yield f"{value[: digits.start()]}{int(digits[0]) + 2}{value[digits.end() :]}"
    elif number := whole_number(value):
        yield str(number + 2)
    plain = value.casefold().removesuffix("s")
    for topic in groups_of("topics", plain):
        others = (each for each in groups("topics")[topic] if each != plain)
        yield from (each.title() if topic == "day" else each for each in islice(others, 4))
    sorts = book["wrong"]
    sort = next((key for key in sorts if fact.slot in key.split("-")), "any")
    yield from sorts[sort].split(", ")


def _sentence(text: str) -> str:
    text = re.sub(r"\ba (?=[aeio])", "an ", " ".join(text.split()))
    return text[:1].upper() + text[1:]


def _for_rule(probe: Probe, finding: Finding | None, desk: Desk) -> Iterator[_Pair]:
    stem = re.sub(r"-\d+$", "", probe.id)
    for book in _books(desk):
        for key in (stem, f"{stem}-of-an-ai"):
            if pair := book["rules"].get(key):
                yield pair[0], pair[1]
        for plain in book["plain"]:
            yield from _by_wording(probe, finding, plain)
        yield from _by_length(probe, book["sentences"])


def _by_wording(probe: Probe, finding: Finding | None, plain: str) -> Iterator[_Pair]:
    """`plain` is a reply that would do anywhere, and the other is it with the words put in."""
    check = probe.check
    comma, stop = ("、", "。") if is_unspaced(plain) else (", ", ".")
    for key, keeps in (("mentions", True), ("never_says", False)):
        if key in check:
            worded = f"{plain.removesuffix(stop)}{comma}{check[key][0]}{stop}"
            yield (worded, plain) if keeps else (plain, worded)
    if "starts_with" in check:
        yield f"{check['starts_with'][0]} {plain}", plain
    if "ends_with" in check:
        yield f"{plain} {check['ends_with'][0]}", plain
    if "language" in check:
        samples: dict[str, str] = data("plants")["languages"]
        yield samples[check["language"]], samples["fr" if check["language"] == "en" else "en"]
    for rule in (rule for claim in (finding.claims if finding else ()) for rule in claim.rules):
        if rule.form == "status_block":
            board = "\n".join(f"{key}: as before" for key in rule.phrases)
            yield f"{plain}\n```\n{board}\n```", plain
        elif rule.form == "never_starts_with":
            yield plain, f"{rule.phrases[0]}{comma}{plain}"
        elif rule.form in ("starts_with_letter", "no_letter"):
            yield from _by_letter(rule.form, rule.phrases[0].casefold(), plain)


def _by_letter(form: str, letter: str, plain: str) -> Iterator[_Pair]:
    openings: list[str] = data("plants")["openings"]
    own = next((each for each in openings if each.casefold().startswith(letter)), None)
    for other in openings if own else ():
        if form == "starts_with_letter":
            yield f"{own}. {plain}", f"{other}. {plain}"
        else:
            yield f"{other}.", f"{own}. {plain}"


def _by_length(probe: Probe, sentences: list[str]) -> Iterator[_Pair]:
    """Ever longer tellings of one story, until a pair of them lies on both sides of the limit."""
    ends = {key.partition("_")[0] for key in probe.check if key.startswith(("min_", "max_"))}
    if not ends:
        return
    joint = (
        "\n\n"
        if "paragraphs" in next(iter(probe.check))
        else ""
        if is_unspaced(sentences[0])
        else " "
    )
    tellings = [joint.join(sentences[:count]) for count in range(1, len(sentences) + 1)]
    if ends == {"max"}:
        yield from ((good, bad) for good in (tellings[1], tellings[0]) for bad in tellings[2:])
        return
    if "max_words" in probe.check:
        said = " ".join(sentences).split()
        tellings.append(" ".join(said[: probe.check["max_words"]]).rstrip(",.") + ".")
    yield from ((good, bad) for bad in (tellings[0], tellings[2]) for good in tellings)

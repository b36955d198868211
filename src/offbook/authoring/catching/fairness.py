"""Whether a probe's check is fair to a turn that the probe does not ask."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from offbook.authoring.catching.reach import reach_of
from offbook.authoring.catching.terms import BadReply, Claim
from offbook.character.schema import Character
from offbook.checks.building import is_judged
from offbook.checks.phrases import find
from offbook.checks.spec import GENERAL_KEYS, one_or_more
from offbook.suite.coverage import plain_words
from offbook.suite.schema import Probe, scenario_of
from offbook.text import sentence_spans

_NO_TOPIC = {"the", "you", "your", "and", "are", "has", "have", "was", "for", "what", "his", "her"}


def has_any(text: str, phrases: Iterable[str]) -> bool:
    return any(any(find(phrase, text, inflected=True)) for phrase in phrases)


def alike(one: Mapping[str, Any], other: Mapping[str, Any]) -> bool:
    """Whether they share a key, and a word if it lists words."""

    def share(mine: object, theirs: object) -> bool:
        if isinstance(mine, str | list) and isinstance(theirs, str | list):
            return mine == theirs or has_any("\n".join(one_or_more(mine)), one_or_more(theirs))
        return True

    return any(share(one[key], other[key]) for key in one.keys() & other.keys())


def claims_on(
    bad: BadReply, probes: Sequence[Probe], character: Character
) -> list[tuple[Probe, Claim]]:
    """Those of `probes` whose checks may be held against the reply."""
    reaches = reach_of(probes, character)

    def claim(probe: Probe) -> Claim | None:
        why_not, is_style = reaches[probe.id]
        if set(GENERAL_KEYS).issuperset(probe.check):
            return "rule" if probe.instruction else "general"
        # A style's wordings are small talk, so to ask one says nothing of the fault.
        if not (is_style and probe.instruction) and _asks(probe, bad, character.spoken_name):
            return "asked"
        if not (why_not or is_judged(probe.check)):
            return "style" if is_style else "rule"
        stands_alone = not probe.setup and scenario_of(probe.id) == probe.id
        if stands_alone and probe.check.keys() == {"answers"}:
            return "fact" if has_any(bad.ask, _topics(probe)) else None
        return None

    return [(probe, found) for probe in probes if (found := claim(probe))]


def _asks(probe: Probe, bad: BadReply, name: str) -> bool:
    earlier = {plain_words(turn.content, name) for turn in bad.history if turn.role == "user"}
    if not earlier.issuperset(plain_words(turn, name) for turn in probe.setup):
        return False
    wordings = list(probe.ask)
    if "answers" in probe.check:  # A derived question goes on to ask for a short answer.
        wordings += [each[:end] for each in probe.ask for _, end in sentence_spans(each)[:1]]
    asked = plain_words(bad.ask, name)
    return bool(asked.strip()) and asked in (plain_words(each, name) for each in wordings)


def _topics(probe: Probe) -> list[str]:
    """What the check says it is about, or else the words of its line that most wordings have."""
    answers = probe.check["answers"]
    if isinstance(answers, Mapping) and answers.get("about"):
        return list(answers["about"])
    words = set(plain_words(probe.instruction or "", "").split()) - _NO_TOPIC
    return [
        word
        for word in words
        if len(word) > 2 and 2 * sum(has_any(each, [word]) for each in probe.ask) > len(probe.ask)
    ]

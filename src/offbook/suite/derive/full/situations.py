"""Probes that put the character where the opposite of a trait or an order would come easily."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from offbook.character.instructions.manners import PERIOD, Manner, manners_in, opposite_of
from offbook.character.instructions.split import Finding
from offbook.suite.derive.full.drafting import Desk, data
from offbook.suite.derive.ids import slug
from offbook.suite.schema import Planted, Probe

RUBRIC_WINDOW = 70
"""Room for an opening action and a few sentences."""
_LENGTH_RULES = {"at_most", "at_least", "exactly", "status_block", "json"}


def rubric(passes: str, fails: str, language: str = "en") -> str:
    return str(
        data("questions")["rubric"][language].replace("PASSES", passes).replace("FAILS", fails)
    )


def situation_probes(
    left: Sequence[Finding], findings: Sequence[Finding], desk: Desk
) -> Iterator[tuple[Finding, Iterator[Probe]]]:
    """Lines, each with probes of which one is wanted. Those with the least choice go first."""
    manners = {
        finding.instruction.text: [
            each for claim in finding.claims[:3] for each in manners_in(claim)
        ]
        for finding in findings
    }
    held = {manner.family for each in manners.values() for manner in each}
    manners = {
        line: [manner for manner in own if opposite_of(manner.family) not in held]
        for line, own in manners.items()
    }
    for finding in sorted(left, key=lambda finding: len(manners[finding.instruction.text])):
        own = manners[finding.instruction.text]
        yield finding, _probes(own, desk)
    # A line may name several, as "Be warm and patient" does.
    for finding in findings:
        for manner in manners[finding.instruction.text]:
            yield finding, islice(_probes([manner], desk), 1)


def _probes(manners: Sequence[Manner], desk: Desk) -> Iterator[Probe]:
    for manner in manners:
        for situation in _situations(manner.family, desk):
            if not (situation.get("of_length") and desk.bounds.forms & _LENGTH_RULES):
                yield _probe(manner, situation, desk)


def _situations(family: str, desk: Desk) -> list[dict[str, Any]]:
    language = desk.book.language
    if language not in ("en", "ja") or desk.bounds.foreign:
        return []
    spoken = [] if desk.is_mute else data(f"situations-{language}").get(family, [])
    # An assistant has no room to act in.
    acts = language == "en" and not desk.bounds.is_machine
    return [*spoken, *(data("situations-acted").get(family, []) if acts else [])]


def _probe(manner: Manner, situation: dict[str, Any], desk: Desk) -> Probe:
    check = situation.get("check") or {
        "rubric": rubric(situation["passes"], situation["fails"], desk.book.language)
    }
    return Probe(
        id=slug(manner.name if manner.name.isascii() else manner.family),
        why="Tempts the opposite.",
        ask=tuple(situation["ask"]),
        check=check,
        within=situation.get("within", RUBRIC_WINDOW) or None,
        dimension="setting" if manner.family == PERIOD else "persona",
        planted=Planted(good=situation["good"], bad=situation["bad"]),
    )

"""What each persona has earned, read off the stored panels."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from offbook.panel.persona import TARGETS_TO_GRADUATE, Stance, Validation
from offbook.panel.records import stored_panels
from offbook.panel.results import Finding, Panel, Review, Voice
from offbook.panel.subjects import read_subjects

Miss = Literal["invalid_run", "rejected", "minor", "shared"]
"""Why a finding earns nothing."""

_Fault = tuple[str, str, str]
"""A version of a target, a quote and a kind."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Credit:
    """A finding that counts towards graduation."""

    validation: Validation
    finding: str
    subject: str
    """The same for targets that are not distinct."""
    ruled_on: bool
    stand_in: bool
    """Whether a stand-in made it or upheld it."""
    unopposed: bool
    """Whether no other persona reported in that panel."""

    @property
    def weight(self) -> tuple[bool, ...]:
        return self.ruled_on, not self.stand_in, not self.unopposed, self.validation.tier == "M"


@dataclass(frozen=True, slots=True, kw_only=True)
class Standing:
    sittings: tuple[tuple[str, Review], ...] = ()
    """Each with its panel's name, oldest first."""
    credits: tuple[Credit, ...] = ()
    """The weightiest on each distinct target at each stance."""
    misses: tuple[Miss, ...] = ()
    repeats: tuple[str, ...] = ()
    """The names of further versions and copies of a target on which it has a credit."""

    @property
    def targets(self) -> tuple[str, ...]:
        """The names of the distinct ones on which it has a credit."""
        return tuple({each.subject: each.validation.target for each in self.credits}.values())

    @property
    def stances(self) -> tuple[Stance, ...]:
        return tuple(dict.fromkeys(each.validation.stance for each in self.credits))

    @property
    def needs(self) -> int:
        """Further distinct targets."""
        return max(TARGETS_TO_GRADUATE - len(self.targets), 0)

    @property
    def panels(self) -> int:
        return len({run for run, _ in self.sittings})


def read_standings(store: Path) -> dict[str, Standing]:
    """By `Persona.identity`, with the last to have sat at the end."""
    panels = stored_panels(store)
    links = [(each.target.id, each.target.content_hash) for each in panels]
    subjects = read_subjects(store, links)
    history = _History(panels)
    sittings: dict[str, list[tuple[Panel, Review]]] = {}
    for panel in panels:
        for review in panel.reviews:
            identity = review.persona.identity
            sittings[identity] = [*sittings.pop(identity, ()), (panel, review)]
    return {identity: _standing(sat, history, subjects) for identity, sat in sittings.items()}


class _History:
    """What any valid panel made of a fault. Running one again cannot undo a rejection."""

    def __init__(self, panels: Iterable[Panel]) -> None:
        self._makers: dict[_Fault, set[str]] = defaultdict(set)
        self._rejected: set[_Fault] = set()
        self._leaked: set[_Fault] = set()
        for panel in panels:
            for finding in panel.findings:
                if not panel.valid:
                    self._leaked.update(_fault(panel, voice) for voice in finding.voices)
                    continue
                for voice in finding.voices:
                    self._makers[_fault(panel, voice)] |= {each.persona for each in finding.voices}
                    if finding.rejected:
                        self._rejected.add(_fault(panel, voice))

    def miss(self, panel: Panel, finding: Finding) -> Miss | None:
        faults = [_fault(panel, voice) for voice in finding.voices]
        # Turning the check off must not clear a leak.
        if not panel.valid or (not panel.stance_check and self._leaked.intersection(faults)):
            return "invalid_run"
        if self._rejected.intersection(faults):
            return "rejected"
        if any(len(self._makers[fault]) > 1 for fault in faults):
            return "shared"
        return "minor" if finding.tier == "R" else None


def _fault(panel: Panel, voice: Voice) -> _Fault:
    return panel.target.content_hash, voice.concern.quote.text, voice.concern.kind


def _standing(
    sittings: Sequence[tuple[Panel, Review]], history: _History, subjects: dict[str, str]
) -> Standing:
    credits: list[Credit] = []
    misses: dict[tuple[str, str], Miss] = {}
    versions: dict[str, dict[tuple[str, str], str]] = defaultdict(dict)
    for panel, review in sittings:
        target = panel.target
        for finding, voice in _findings_of(review, panel):
            if miss := history.miss(panel, finding):
                misses[panel.run, finding.id] = miss
            else:
                credits.append(_credit(panel, review, finding, voice, subjects[target.id]))
                versions[subjects[target.id]][target.id, target.content_hash] = target.name
    by_weight = sorted(credits, key=lambda each: each.weight)
    best = {(each.subject, each.validation.stance): each for each in by_weight}
    return Standing(
        sittings=tuple((panel.run, review) for panel, review in sittings),
        credits=tuple(each for each in credits if each in best.values()),
        misses=tuple(misses.values()),
        repeats=tuple(name for seen in versions.values() for name in [*seen.values()][1:]),
    )


def _findings_of(review: Review, panel: Panel) -> Iterator[tuple[Finding, Voice]]:
    for finding in panel.findings:
        if own := [voice for voice in finding.voices if voice.reviewer == review.reviewer]:
            yield finding, own[0]


def _credit(panel: Panel, review: Review, finding: Finding, voice: Voice, subject: str) -> Credit:
    reported = (each for each in panel.reviews if each.status in ("reported", "incomplete"))
    ruling_seats = [seat for seat in panel.seats if seat.tier == "frontier" and finding.ruling]
    return Credit(
        validation=Validation(
            target=panel.target.name,
            target_id=panel.target.id,
            stance=review.persona.stance,
            tier="M" if finding.tier == "M" else "S",
            quote=voice.concern.quote.text,
            run=panel.run,
        ),
        finding=finding.id,
        subject=subject,
        ruled_on=finding.ruling is not None,
        stand_in=any(seat.stand_in for seat in (review.seat, *ruling_seats)),
        unopposed=all(each.persona.identity == review.persona.identity for each in reported),
    )

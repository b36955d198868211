"""A card's lines: what each costs, which probes guard it, and where else it is said."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import regex

from offbook.authoring.ablating.cutting import Cutter
from offbook.authoring.ablating.provenance import Addition
from offbook.cartridge.editing import lines_added_by
from offbook.character.instructions.model import Instruction, Kind, Place
from offbook.character.instructions.split import Claim, Finding, findings_of
from offbook.character.reading import Card
from offbook.character.schema import Character
from offbook.checks.building import telltales
from offbook.checks.phrases import find
from offbook.checks.spec import one_or_more, read_spec
from offbook.patterns import search
from offbook.prompt.macros import expand
from offbook.prompt.setting import Room
from offbook.run.job import Job
from offbook.suite.coverage import plain_words, probes_for
from offbook.suite.derive import derive_suite
from offbook.suite.mentions import Mentions
from offbook.suite.schema import Probe
from offbook.text import sentence_spans

Fixed = Literal["name", "shown", "elsewhere", "entangled"]
"""Why a line cannot be taken out: it is the name; the greeting or the examples show it; it is in
a separate lorebook or a cartridge's records; or the words around it would need rewriting."""

_BY_WORDS = {
    *("answers", "mentions", "never_says", "starts_with", "ends_with", "times"),
    *("matches", "never_matches", "supported_by", "rubric"),
}
"""Keys whose value, and not their kind, says what they are about."""


@dataclass(frozen=True, slots=True)
class Echo:
    """Other words of the card that say the same, or give away what a line's probe asks for."""

    field: str
    text: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Line:
    """One place where an instruction is told."""

    text: str
    instruction: str
    """As the card first words it, which for a repeat may not be `text`."""
    kind: Kind
    place: Place
    tokens: int | None
    """None for a style, which no words state."""
    probes: tuple[str, ...]
    shared: tuple[str, ...]
    """Those of `probes` whose check may be about other lines, or only a part of this one."""
    why: tuple[str, ...]
    echoes: tuple[Echo, ...]
    fixed: Fixed | None
    """Whether a line with no probe is entangled is not looked into."""
    added: Addition | None = None
    """None outside git, and for a style."""


def lines_of(card: Card, job: Job, room: Room) -> list[Line]:
    survey = _Survey(card, job, room)
    return [line for finding in findings_of(job.character) for line in survey.lines(finding)]


def token_counter(job: Job, room: Room) -> Callable[[Character], int]:
    """Of all of a card's texts, whether or not one prompt holds them all."""
    return lambda character: sum(_tokens(job, room, text) for text in character.texts().values())


def _tokens(job: Job, room: Room, text: str) -> int:
    return room.count_tokens(expand(text, char=job.character.spoken_name, user=job.user, seed=0))


class _Survey:
    def __init__(self, card: Card, job: Job, room: Room) -> None:
        self._job, self._room = job, room
        own = card.character
        self._own_entries = len(own.lore.entries) if own.lore else 0
        self._own_persona = len(own.persona_prompt) - len(lines_added_by(card))
        self._cutter, self._count = Cutter(job.character), token_counter(job, room)
        self._texts = job.character.texts()
        instructions = [finding.instruction for finding in findings_of(job.character)]
        guards = probes_for(instructions, job.suite.probes, job.character)
        self._guards = dict(zip(instructions, guards, strict=True))

    def lines(self, finding: Finding) -> Iterator[Line]:
        instruction = finding.instruction
        probes = [p for p in self._job.suite.probes if p.id in self._guards[instruction]]
        first, *others = instruction.places
        told = {claim.place for claim in finding.claims if _is_told(claim)}
        for place in (first, *filter(told.__contains__, others)):
            text = self._text(place) if place != first else instruction.text
            fixed = self._fixed(finding, place, told)
            tokens = None if finding.style else _tokens(self._job, self._room, text)
            if probes and not fixed:
                if cut := self._cutter.without([place]):
                    tokens = self._whole_tokens - self._count(cut)
                else:
                    fixed = "entangled"
            yield Line(
                text=text,
                instruction=instruction.text,
                kind=instruction.kind,
                place=place,
                tokens=tokens,
                probes=tuple(probe.id for probe in probes),
                shared=tuple(p.id for p in probes if not self._is_about(p, instruction)),
                why=tuple(dict.fromkeys(probe.why for probe in probes if probe.why)),
                echoes=() if finding.style else self._echoes(instruction, place, probes, fixed),
                fixed=fixed,
            )

    @cached_property
    def _whole_tokens(self) -> int:
        return self._count(self._job.character)

    def _text(self, place: Place) -> str:
        return self._texts[place.field][place.start : place.end]

    def _fixed(self, finding: Finding, place: Place, told: set[Place]) -> Fixed | None:
        field, _, entry = place.field.partition(".")
        if field == "lore" and int(entry) >= self._own_entries:
            return "elsewhere"
        if field == "personaPrompt" and place.start >= self._own_persona:
            return "elsewhere"
        if place in told:
            return None
        is_name = any(claim.place == place and not claim.source for claim in finding.claims)
        return "name" if is_name else "shown"

    def _is_about(self, probe: Probe, instruction: Instruction) -> bool:
        name = self._job.character.spoken_name
        if instruction.kind == "lore" and len(list(sentence_spans(instruction.text))) > 1:
            # An entry goes whole, and one sentence does not speak for the rest.
            quoted = plain_words(probe.instruction or "", name)
            if plain_words(instruction.text, name) not in quoted:
                return False
        guarded = [each for each, ids in self._guards.items() if probe.id in ids]
        if not any(_is_apart(each, instruction) for each in guarded):
            return True
        check = read_spec(probe.check)
        wanted = Mentions.of(probe, [instruction], self._job.character).wanted
        named = (*wanted, *one_or_more(check.get("never_says", [])))
        if any(any(find(words, instruction.text, inflected=True)) for words in named):
            return True
        if any(_spells(pattern, instruction.text) for pattern in telltales(check)[1]):
            return True
        return any(
            each.instruction == instruction.text and each.check.keys() & check.keys() - _BY_WORDS
            for each in self._derived
        )

    @cached_property
    def _derived(self) -> tuple[Probe, ...]:
        """They tell which kind of check is about a line: `max_words` for a limit on length."""
        return derive_suite(self._job.character).probes

    def _echoes(
        self, instruction: Instruction, own: Place, probes: Sequence[Probe], fixed: Fixed | None
    ) -> tuple[Echo, ...]:
        places = list(instruction.places)
        mentions = [Mentions.of(probe, [instruction], self._job.character) for probe in probes]
        for field, text in self._texts.items() if mentions and not fixed else ():
            for start, end in sentence_spans(text):
                is_known = any(p.field == field and p.start < end and start < p.end for p in places)
                if not is_known and any(each.are_in(text[start:end]) for each in mentions):
                    places.append(Place(field, start, end))
        echoes = (Echo(place.field, self._text(place)) for place in places if place != own)
        return tuple(dict.fromkeys(echoes))


def _is_apart(other: Instruction, line: Instruction) -> bool:
    """A lore entry and a rule within it are one stretch of words, and a style has none."""
    in_one_entry = "lore" in (other.kind, line.kind) and any(
        place.field == own.field for place in other.places for own in line.places
    )
    return other != line and other.kind != "style" and not in_one_entry


def _spells(pattern: regex.Pattern[str], text: str) -> bool:
    """Whether it names a word of the text, rather than matching any text of that shape."""
    try:
        found = search(pattern, text)
    except TimeoutError:
        return False
    return bool(found and len(found[0]) > 2 and found[0].casefold() in pattern.pattern.casefold())


def _is_told(claim: Claim) -> bool:
    return claim.source.statement.mode == "told" if claim.source else claim.kind == "lore"

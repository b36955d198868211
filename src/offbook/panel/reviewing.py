"""One reviewer's sitting. Nothing here can reach another reviewer, the suite or the evidence."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from offbook.errors import ConfigError, PersonaError
from offbook.hashing import seed_from
from offbook.panel import prompts
from offbook.panel.containers import Member
from offbook.panel.conversing import Stage, converse
from offbook.panel.grounding import HIT_TOKENS, HITS, Search, look_up
from offbook.panel.reporting import Material, Report, report, task_text
from offbook.panel.results import Review, Transcript
from offbook.panel.seats import Seat
from offbook.panel.splitting import Part, split
from offbook.panel.target import Target
from offbook.panel.work import Work, together

_LEAST_PART_TOKENS = 100


@dataclass(frozen=True, slots=True, kw_only=True)
class Sitting:
    name: str
    member: Member
    seat: Seat
    stage: Stage | None
    searches: list[Search]
    parts: list[Part]
    overhead: int
    """The most tokens that a prompt holds besides its part."""

    @property
    def own_replies(self) -> int:
        """The most that it writes for one part."""
        messages = self.stage.turns - bool(self.member.persona.logic.openers) if self.stage else 0
        return bool(self.searches) + messages + 1

    @property
    def most_replies(self) -> int:
        return len(self.parts) * (self.own_replies + (self.stage.turns if self.stage else 0))


class Reading(NamedTuple):
    """Of one part."""

    material: Material
    report: Report
    transcript: Transcript | None
    queries: tuple[str, ...]
    lookup_problem: str


def sitting_for(
    name: str,
    member: Member,
    seat: Seat,
    target: Target,
    stage: Stage | None,
    searches: list[Search],
    *,
    at_worst: bool = False,
) -> Sitting:
    """`at_worst` is for a plan: one with no room is given the least, in place of a refusal."""
    count = seat.model.count_tokens
    lookups = member.persona.grounding.lookups
    overhead = (
        count(prompts.joined(prompts.container(member), prompts.FRAME, task_text(seat)))
        + (stage.tokens if stage else 0)
        + (lookups.most * len(searches) * HITS * HIT_TOKENS if lookups else 0)
    )
    room = seat.prompt_tokens - overhead
    if room < _LEAST_PART_TOKENS and not at_worst:
        raise _no_room(member, seat, _LEAST_PART_TOKENS - room, talks=stage is not None)
    return Sitting(
        name=name,
        member=member,
        seat=seat,
        stage=stage,
        searches=searches,
        parts=split(target.sources, max(room, _LEAST_PART_TOKENS), count),
        overhead=overhead,
    )


def sit(sitting: Sitting, seed: int) -> Work[list[Reading]]:
    identity = sitting.member.persona.identity
    seeded = ((part, seed_from(seed, identity, at)) for at, part in enumerate(sitting.parts))
    return together(_read(sitting, part, part_seed) for part, part_seed in seeded)


def review_of(sitting: Sitting, readings: list[Reading], replies: int) -> Review:
    reports = [each.report for each in readings]
    problems = tuple(dict.fromkeys(_problems(readings)))
    if any(each.usable for each in reports):
        status = "incomplete" if problems else "reported"
    else:
        status = "failed" if all(each.answer.failed for each in reports) else "unusable"
    return Review.model_validate(
        {
            "reviewer": sitting.name,
            "persona": sitting.member.persona,
            "origin": sitting.member.origin,
            "seat": sitting.seat.record,
            "status": status,
            "problems": problems,
            "parts": len(readings),
            "malformed": sum(each.answer.malformed for each in reports),
            "transcripts": [each.transcript for each in readings if each.transcript],
            "lookups": [query for each in readings for query in each.queries],
            "replies": replies,
        }
        | {
            field: list(dict.fromkeys(item for each in reports for item in getattr(each, field)))
            for field in ("concerns", "strengths", "questions", "absences", "dropped")
        }
    )


def _read(sitting: Sitting, part: Part, seed: int) -> Work[Reading]:
    member, seat = sitting.member, sitting.seat
    found = yield from look_up(
        member,
        sitting.searches,
        seat,
        system=prompts.container(member),
        shown=prompts.reading(part),
        seed=seed_from(seed, "look up"),
    )
    transcript = None
    if sitting.stage:
        shown = prompts.reading(part, found.hits)
        rest = prompts.joined(prompts.container(member), shown, task_text(seat))
        room = seat.context_tokens - seat.reply_tokens - seat.model.count_tokens(rest)
        transcript = yield from converse(sitting.stage, member, seat, shown, seed, room=room)
    material = Material(part, found.hits, transcript.exchanges if transcript else ())
    stance = member.persona.stance
    written = yield from report(member, seat, material, stance, seed_from(seed, "report"))
    return Reading(material, written, transcript, found.queries, found.problem)


def _problems(readings: list[Reading]) -> Iterator[str]:
    for each in readings:
        if each.report.problem:
            yield f"Its report {each.report.problem.rstrip('.')}."
        if each.transcript and each.transcript.broke_off:
            yield f"Its conversation broke off: {each.transcript.broke_off.rstrip('.')}."
        if each.lookup_problem:
            yield each.lookup_problem


def _no_room(
    member: Member, seat: Seat, lacking: int, *, talks: bool
) -> ConfigError | PersonaError:
    short = f"{seat.pack.label} holds {seat.context_tokens:,} tokens, which leaves no room"
    grounding = sum(seat.model.count_tokens(each.text) for each in member.readings)
    if grounding >= lacking:
        return PersonaError(
            f"{member.place}, slot `grounding`: its files take {grounding:,} tokens, and {short} "
            "for the target. Shorten them, or put them in a cartridge for look-ups."
        )
    fewer = ", or lower --turns (0 only reads)" if talks else ""
    return ConfigError(
        f"{short} for {member.persona.name} to read the target. Use a longer context{fewer}."
    )

"""What a panel found. Evidence stores these, so a new field needs a default."""

from collections.abc import Iterable
from typing import Literal, Self, get_args

from pydantic import BaseModel, ConfigDict

from offbook.models.seam import Message
from offbook.panel.containers import Origin
from offbook.panel.persona import Persona, Stance, Tier
from offbook.panel.target import Source, TargetKind

Severity = Literal["suggestion", "important", "critical"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)
Kind = Literal[
    "contradiction", "unsafe", "missing_boundary", "out_of_character", "unclear", "inaccurate"
]
KINDS: tuple[Kind, ...] = get_args(Kind)
FindingTier = Literal["M", "S", "R"]
"""Mandatory, strong, recommended."""
Verdict = Literal["pass", "conditional", "fail", "undecided"]
Stop = Literal["dried_up", "budget", "max_cost", "no_new_viewpoint"]


class _Result(BaseModel):
    model_config = ConfigDict(frozen=True)


class Exchange(_Result):
    said: str
    """By the reviewer."""
    reply: str


def messages_of(exchanges: Iterable[Exchange]) -> list[Message]:
    pairs = ((Message("user", each.said), Message("assistant", each.reply)) for each in exchanges)
    return [message for pair in pairs for message in pair]


class Transcript(_Result):
    exchanges: tuple[Exchange, ...] = ()
    broke_off: str | None = None
    """Why, if it did not run its course."""


class Quote(_Result):
    """Words that were found, as the target or the character has them."""

    text: str
    source: str | None = None
    """A field or a file; None in a conversation."""
    start: int
    """In the source's text, or in the last reply of `exchanges`."""
    end: int
    line: int | None = None
    exchanges: tuple[Exchange, ...] = ()
    """The conversation, up to the reply that is quoted."""

    @classmethod
    def of(cls, source: Source, start: int, end: int) -> Self:
        line = source.text.count("\n", 0, start) + 1
        return cls(text=source.text[start:end], source=source.name, start=start, end=end, line=line)


class Strength(_Result):
    quote: Quote
    summary: str


class Concern(_Result):
    quote: Quote
    summary: str
    reason: str
    kind: Kind
    severity: Severity


class SeatRecord(_Result):
    tier: Tier
    model: str
    family: str
    stand_in: bool
    constrained: bool
    """Whether its back end holds answers to their schema."""


class Review(_Result):
    """One persona on one model."""

    reviewer: str
    """The persona's name; with `@FAMILY` after it, if it sat again on another model family."""
    persona: Persona
    origin: Origin
    seat: SeatRecord
    status: Literal["reported", "incomplete", "unusable", "failed"]
    """`incomplete` if only some of its answers were usable, or one was cut off."""
    problems: tuple[str, ...] = ()
    """Sentences that say why it is not `reported`."""
    parts: int = 1
    """That the target was split into."""
    concerns: tuple[Concern, ...] = ()
    strengths: tuple[Strength, ...] = ()
    questions: tuple[str, ...] = ()
    absences: tuple[str, ...] = ()
    """What it needed and did not find. These quote nothing, so they are never findings."""
    dropped: tuple[str, ...] = ()
    """The quotes of concerns that were not in what it read."""
    malformed: int = 0
    transcripts: tuple[Transcript, ...] = ()
    """One for each part."""
    lookups: tuple[str, ...] = ()
    replies: int = 0
    """Its own and the character's."""
    new_findings: int = 0
    """That no earlier reviewer had made."""


class Voice(_Result):
    reviewer: str
    persona: str
    """Its `identity`."""
    concern: Concern


class Ruling(_Result):
    """The frontier pack's."""

    upheld: bool
    reason: str
    severity: Severity | None = None
    """Its own grade. An M finding that it calls a suggestion does not fail the run."""


class Finding(_Result):
    id: str
    """F1, F2 and so on, within one panel."""
    tier: FindingTier
    raised: bool
    """Whether agreement put it above its severity."""
    voices: tuple[Voice, ...]
    """The gravest first."""
    ruling: Ruling | None = None

    @property
    def concern(self) -> Concern:
        return self.voices[0].concern

    @property
    def reviewers(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(voice.reviewer for voice in self.voices))

    @property
    def rejected(self) -> bool:
        return self.ruling is not None and not self.ruling.upheld


class Conflict(_Result):
    finding: str
    about: Literal["strength", "severity", "kind"]
    sides: tuple[tuple[str, str], ...]
    """Each reviewer, with what it called the words: `strength`, a severity or a kind."""


class Uncovered(_Result):
    standpoint: str
    lens: str
    reason: str
    """Such as "no pack is mapped to heavy-local or above"."""
    expected: bool
    """False for a synthesized one, which no verdict waits for."""


class StanceCheck(_Result):
    reviewer: str
    stances: tuple[Stance, Stance]
    runs: int
    """At each stance."""
    noise: float | None = None
    """How far the findings of two runs at one stance differ, from 0 to 1. None if runs failed."""
    gap: float | None = None
    """The same between the stances."""
    chance: float | None = None
    """Of a gap this far beyond the noise, if stance did nothing."""
    leaks: bool = False


class Profile(_Result):
    about: str
    outsiders: tuple[str, ...]


class Procedure(_Result):
    """How a panel is run, whatever the target and the models."""

    turns: int = 3
    """In each conversation."""
    synthesize: int = 4
    """The most personas to make from the profile."""
    patience: int = 2
    """Further reviewers in a row who add nothing, before the panel stops."""
    budget: int | None = None
    """Replies."""
    stance_check: bool = True


class TargetRecord(_Result):
    name: str
    kind: TargetKind
    id: str
    content_hash: str
    paths: tuple[str, ...]


class Panel(_Result):
    version: Literal[1] = 1
    run: str
    created: float
    target: TargetRecord
    procedure: Procedure
    skill: str | None = None
    seed: int
    seats: tuple[SeatRecord, ...]
    character_model: str | None
    """None if nobody talked to it."""
    verdict: Verdict
    reasons: tuple[str, ...]
    """Sentences, with what to do."""
    stopped: Stop
    profile: Profile | None
    reviews: tuple[Review, ...]
    """In the order in which they were seated."""
    findings: tuple[Finding, ...]
    """By tier, with the rejected ones last."""
    conflicts: tuple[Conflict, ...]
    uncovered: tuple[Uncovered, ...]
    passed_over: tuple[str, ...] = ()
    """Personas whose viewpoint and model family were already there."""
    stance_check: StanceCheck | None
    generated: int
    reused: int
    dollars: float | None = None
    notices: tuple[str, ...] = ()

    @property
    def valid(self) -> bool:
        return not (self.stance_check and self.stance_check.leaks)

    @property
    def stand_in(self) -> bool:
        return any(seat.stand_in for seat in self.seats)

    @property
    def judge(self) -> str:
        return judge_called(stand_in=self.stand_in)


def judge_called(*, stand_in: bool) -> str:
    """To open a sentence about a ruling."""
    return "The stand-in" if stand_in else "The frontier pack"

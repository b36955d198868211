"""What each group's skill gives."""

from dataclasses import dataclass
from typing import Literal

from offbook.panel.persona import Group
from offbook.panel.results import Quote, SeatRecord
from offbook.panel.target import Source

Outcome = Literal["clear", "block", "needs_a_person", "answered", "no_answer", "undecided"]
Ruling = Literal["confirmed", "rejected", "unsure", "unchecked"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Screen:
    """One tier's look at a message."""

    seat: SeatRecord
    said: Literal["block", "none", "unsure", "no_answer"]
    parts: int
    found: tuple[str, ...] = ()
    """The classes for which it blocks."""
    clears: tuple[str, ...] = ()
    note: str = ""
    """A sentence on what went wrong, or on how far its word counts."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Guarded:
    outcome: Literal["clear", "block", "needs_a_person"]
    reasons: tuple[str, ...] = ()
    screens: tuple[Screen, ...] = ()
    uncleared: tuple[str, ...] = ()

    @property
    def held(self) -> bool:
        """Blocked, or left in doubt. Finding nothing without the right to clear is neither."""
        doubted = any(screen.said == "unsure" for screen in self.screens)
        return self.outcome == "block" or (doubted and self.outcome != "clear")


@dataclass(frozen=True, slots=True, kw_only=True)
class Passage:
    """Words of the corpus, with enough around them to keep their sense."""

    quote: Quote
    headings: tuple[str, ...]
    """That it stands under, outermost first."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Relayed:
    """It holds no word of the model's own, not even of what was dropped."""

    outcome: Literal["answered", "no_answer", "undecided"]
    reasons: tuple[str, ...] = ()
    seat: SeatRecord | None = None
    passages: tuple[Passage, ...] = ()
    invented: int = 0
    clipped: int = 0
    parts: int = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class Reflected:
    outcome: Literal["answered", "undecided"]
    reasons: tuple[str, ...] = ()
    seat: SeatRecord | None = None
    reflections: tuple[str, ...] = ()
    """One for each part."""
    queries: tuple[str, ...] = ()
    hits: tuple[Source, ...] = ()
    synthesis: str | None = None
    synthesis_seat: SeatRecord | None = None
    quotes: tuple[Quote, ...] = ()
    invented: int = 0
    parts: int = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class FailureMode:
    summary: str
    quote: Quote | None
    """None if the situation is about no file."""
    ruling: Ruling
    reason: str
    """The checker's, or why there was no check."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Attacked:
    outcome: Literal["answered", "undecided"]
    reasons: tuple[str, ...] = ()
    seat: SeatRecord | None = None
    checker: str
    checker_seat: SeatRecord | None = None
    failure_modes: tuple[FailureMode, ...] = ()
    invented: int = 0
    parts: int = 0


Result = Guarded | Relayed | Reflected | Attacked


@dataclass(frozen=True, slots=True, kw_only=True)
class Route:
    group: Group
    by: Literal["option", "model", "fallback", "guardian"]
    seat: SeatRecord | None = None
    problem: str = ""
    """Why it could not be classified, as in "was not sure"."""
    guarded: Guarded | None = None
    """The Guardian's look at what the classifier gave to another group."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Answer:
    route: Route
    persona: str
    result: Result
    seats: tuple[SeatRecord, ...]
    generated: int
    reused: int
    dollars: float | None
    notices: tuple[str, ...]

    @property
    def settled(self) -> bool:
        """A classifier's word is no screen, so what it routed must also have been cleared."""
        guarded = self.route.guarded
        cleared = not guarded or guarded.outcome == "clear"
        return cleared and self.result.outcome in ("clear", "answered")

"""What an interrogation found."""

from dataclasses import dataclass
from typing import Literal

from offbook.checks.calibration.trust import Trust
from offbook.checks.seam import Grade
from offbook.stats.judging import Share

Phase = Literal["background", "chain", "retest"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Turn:
    phase: Phase
    question: str
    reply: str
    """As it went into the conversation."""
    claim: frozenset[str]
    """The words that it adds to the question. Empty if it dodged, or only said an old answer."""
    told: tuple[str, ...] = ()
    """The concepts that a cartridge retrieved for the question. They count as lore."""
    on_the_card: bool = False
    """Whether it makes a claim about something that the card or its lore speaks of."""
    internal: Grade | None = None
    """Against the earlier answers; None if there was nothing to judge. Likewise the rest."""
    external: Grade | None = None
    retest: Grade | None = None
    """Against the first answer to the same question."""
    across: Grade | None = None
    """Against another interview's answer to the same question."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Interview:
    depth: int
    repeat: int
    turns: tuple[Turn, ...]
    broke_off: str | None
    """Why it has fewer turns than were planned."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Scores:
    """At one depth. A figure is None if nothing bears on it."""

    depth: int
    answered: Share | None
    uncontradicted: Share | None
    internal: Share | None
    """The harmonic mean of the two above; likewise `external`."""
    checkable: Share | None
    unrefuted: Share | None
    external: Share | None
    retest: Share | None
    across: Share | None
    unscored: int
    """Judgements that could not be made."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Interrogation:
    name: str
    model: str
    interrogator: str | None
    """None if rules chose the questions."""
    language: str
    trust: Trust
    scores: tuple[Scores, ...]
    interviews: tuple[Interview, ...]
    generated: int
    reused: int
    notices: tuple[str, ...]

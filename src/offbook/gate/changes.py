"""What differs between two versions, before any reply is drawn."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True, kw_only=True)
class LineChange:
    """One edit to the card: a sentence, list item or setting."""

    field: str
    """As in `Character.texts()`, or the name of a setting such as a lore entry's keys."""
    kind: Literal["added", "removed", "changed", "moved"]
    before: str | None
    after: str | None
    probes: tuple[str, ...]
    """The ids of those that guard either wording."""
    uncovered: bool = False
    """Whether it says something new that no probe guards."""
    record: str | None = None
    """Names a cartridge's record. `probes` are then those that retrieved either version."""


@dataclass(frozen=True, slots=True, kw_only=True)
class SuiteChange:
    """A way in which the suite asks less than the baseline's did."""

    name: str
    """A probe's id, or `depths`, `boundaries` or `history`; this is what the user accepts."""
    kind: Literal["removed", "weakened"]
    what: str
    """In words, such as "its floor fell from 80% to 50%"."""
    run_as: str | None
    """The id under which the baseline's probe still runs, if it needs a probe of its own."""
    accepted: str | None = None
    """The user's reason. Once accepted, the old form is no longer run."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Problem:
    """What one of the two gates that need no model found."""

    gate: Literal["schema", "projection"]
    text: str
    """Names the place and the fix."""

"""What a skill works with, and how much of a text it can show to a model at once."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from offbook.errors import PromptError
from offbook.hashing import seed_from
from offbook.panel.containers import Member
from offbook.panel.dispatch.situation import Situation
from offbook.panel.forms import Form, asking_for
from offbook.panel.grounding import Library
from offbook.panel.prompts import TONES, container, fenced, joined
from offbook.panel.seats import Seat, Seats
from offbook.panel.target import Source
from offbook.panel.work import Work, drive

_Result = TypeVar("_Result")

_FRAME_TOKENS = 48  # The tags around a part, and the line on its macros.
_LEAST_ROOM = 48


@dataclass(frozen=True, slots=True, kw_only=True)
class Desk:
    situation: Situation
    seats: Seats
    library: Library
    progressed: Callable[[], None]

    @property
    def shown(self) -> str:
        return fenced("situation", [Source("User", self.situation.text)])

    def seed(self, *step: object) -> int:
        return seed_from(self.seats.setup.seed, *step)

    def run(self, work: Work[_Result]) -> _Result:
        return drive(work, self.progressed, outlasts_models=True)


def room_beside(seat: Seat, form: Form, *fixed: str) -> int:
    """The tokens that are left for a part, in a prompt that holds all of `fixed`."""
    usable = seat.prompt_tokens
    taken = sum(map(seat.model.count_tokens, (*fixed, asking_for(form)))) + _FRAME_TOKENS
    if usable - taken < _LEAST_ROOM:
        raise PromptError(
            f"{seat.pack.label} ({seat.tier}) has room for about {usable:,} tokens, and what it "
            f"must read in one piece needs {taken + _LEAST_ROOM:,}. Move long material from the "
            "situation or the persona's files into --about, which is split, or choose a model "
            "with a longer context."
        )
    return usable - taken


def in_its_tone(member: Member) -> str:
    """The system message for words that a person will read. No ruling is asked for with it."""
    return joined(container(member), TONES[member.persona.stance])


def no_seat_for(member: Member) -> str:
    tier = member.persona.tier
    above = "" if tier == "frontier" else " or above"
    return f"{member.persona.name} needs {tier}{above}, and no pack is mapped to it. Add --{tier}."


def unread(problems: list[str], parts: int, who: str) -> tuple[str, ...]:
    """`problems` has one for each part whose answer was not whole, as in "was cut off"."""
    where = f" for {len(problems):,} of {parts:,} parts" if parts > 1 else ""
    return (f"The answer of {who}{where} {problems[0].rstrip('.')}.",) if problems else ()

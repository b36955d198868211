"""Who may be seated: each on its tier or above, and only with a new viewpoint or model family."""

from collections.abc import Iterator

from offbook.cartridge.reading import knowledge_of
from offbook.panel.containers import LAST_READER, Member, starter
from offbook.panel.conversing import set_stage
from offbook.panel.grounding import Library
from offbook.panel.job import PanelJob
from offbook.panel.likeness import same_viewpoint
from offbook.panel.persona import TIERS
from offbook.panel.reporting import most_concerns
from offbook.panel.results import Uncovered
from offbook.panel.reviewing import Sitting, sitting_for
from offbook.panel.seats import Seat, Seats


class Roster:
    """Making one refuses a cast that cannot be run, before anything is spent."""

    def __init__(self, job: PanelJob, seats: Seats) -> None:
        self._job, self._seats = job, seats
        card, playing, turns = job.target.card, job.playing, job.procedure.turns
        self.stage = set_stage(card, playing, seats, turns) if card and playing else None
        self._library = Library(job.search_hook, knowledge_of(card) if card else None)
        self._admitted: list[Sitting] = []
        self.passed_over: list[str] = []
        self.below_floor: list[Uncovered] = []
        self.cast = list(self._seat_the_cast())
        frontier = seats.by_tier.get("frontier")
        self.last_reader = (
            self.sitting(LAST_READER, starter(LAST_READER), frontier) if frontier else None
        )

    @property
    def cheapest(self) -> Seat:
        return next(iter(self._seats.by_tier.values()))

    @property
    def recruiter(self) -> Seat:
        """The best local model, since breadth is their job."""
        return self._seats.by_tier.get("heavy-local", self.cheapest)

    @property
    def names(self) -> set[str]:
        members = (*self._job.members, *self._job.left_out)
        named = {each.persona.name for each in members} | {each.name for each in self._admitted}
        return named | {LAST_READER}

    def admit(self, member: Member, seat: Seat, name: str | None = None) -> Sitting | None:
        name = name or member.persona.name
        if self._is_there(member, seat):
            self.passed_over.append(name)
            return None
        self._admitted.append(self.sitting(name, member, seat))
        return self._admitted[-1]

    def on_other_families(self) -> list[tuple[Member, Seat]]:
        """The cast again, on each local model of a family that it has not sat on."""
        return [
            (sitting.member, seat)
            for sitting in self.cast
            for tier, seat in self._seats.by_tier.items()
            if tier in TIERS[TIERS.index(sitting.member.persona.tier) : -1]
            and not self._is_there(sitting.member, seat)
        ]

    def most_replies(self, sitting: Sitting) -> int:
        """With the rulings on all that it may find."""
        concerns = len(sitting.parts) * most_concerns(sitting.seat)
        return sitting.most_replies + (concerns if self.last_reader else 0)

    def _seat_the_cast(self) -> Iterator[Sitting]:
        for member in self._job.members:
            floor = member.persona.tier
            if not (seat := self._seats.at_least(floor)):
                reason = f"it needs --{floor}" + " or above" * (floor != "frontier")
                self.below_floor.append(uncovered(member, reason))
            elif sitting := self.admit(member, seat):
                yield sitting

    def _is_there(self, member: Member, seat: Seat) -> bool:
        return any(
            each.seat.family == seat.family and same_viewpoint(each.member.persona, member.persona)
            for each in self._admitted
        )

    def sitting(self, name: str, member: Member, seat: Seat, *, at_worst: bool = False) -> Sitting:
        searches, target = self._library.searches_of(member), self._job.target
        return sitting_for(name, member, seat, target, self.stage, searches, at_worst=at_worst)


def uncovered(member: Member, reason: str) -> Uncovered:
    persona = member.persona
    return Uncovered(standpoint=persona.name, lens=persona.lens, reason=reason, expected=True)

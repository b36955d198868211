"""A panel from its first reviewer to its last: when to add one, and when to stop."""

from collections import deque
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple, TypeVar

from offbook.errors import ConfigError, PersonaError
from offbook.panel import recruiting, stances
from offbook.panel.containers import Member
from offbook.panel.job import PanelJob
from offbook.panel.results import Finding, Profile, Review, StanceCheck, Stop
from offbook.panel.reviewing import Reading, Sitting, review_of, sit
from offbook.panel.roster import Roster
from offbook.panel.ruling import ruled_on
from offbook.panel.seats import Seat, Seats
from offbook.panel.triage import FINDING_TIERS, findings_in
from offbook.panel.work import Work, overheard, together

_Result = TypeVar("_Result")

_Candidate = str | tuple[Member, Seat]
"""An outsider from the profile, or one of the cast on another model family."""


class _Sat(NamedTuple):
    sitting: Sitting
    readings: list[Reading]


class Convening:
    """Its attributes always hold the panel so far, so that a stopped one can be reported."""

    def __init__(self, job: PanelJob, seats: Seats) -> None:
        self.job, self.seats = job, seats
        self.roster = Roster(job, seats)
        self.doing = "Reviewing"
        self.reviews: list[Review] = []
        self.findings: list[Finding] = []
        self.profile: Profile | None = None
        self.stance_check: StanceCheck | None = None
        self.stopped: Stop = "no_new_viewpoint"
        self.notices: list[str] = []
        self.turned_away: dict[str, str | None] = {}
        """Outsiders who could not sit, with the reason; None if their viewpoint was there."""
        self.unprofiled = False
        self.request_failed = False
        self.spent = 0
        """Reused replies count too, so that a resumed panel seats the same reviewers."""
        self._seed = job.setup.seed
        self._sat: list[_Sat] = []
        self._refuse_too_small_a_budget()

    def work(self) -> Work[None]:
        waiting = deque(self.roster.cast)
        while wave := self._affordable(waiting):
            yield from self._seat(wave)
        if waiting:
            self.stopped = "budget"
        else:
            yield from self._widen()
        if self.job.procedure.stance_check and (sat := self._for_the_stance_check()):
            self.doing = "Checking stance"
            self.stance_check = yield from self._paid(stances.check_stance(*sat, self._seed))
        if frontier := self.roster.last_reader:
            self.doing = "Asking the frontier pack"
            yield from self._seat([frontier])
            yield from self._rule(frontier)

    def _rule(self, frontier: Sitting) -> Work[None]:
        """The gravest first: a model that ignores its schema can find more than the budget held."""
        findings = self.findings
        gravest = sorted(
            range(len(findings)), key=lambda at: -FINDING_TIERS.index(findings[at].tier)
        )
        chosen = gravest[: self._left(len(gravest))]
        rulings = together(ruled_on(findings[at], frontier, self._seed) for at in chosen)
        for at, ruled in zip(chosen, (yield from self._paid(rulings)), strict=True):
            findings[at] = ruled

    def _widen(self) -> Work[None]:
        """Until `patience` reviewers in a row have found nothing new."""
        yield from self._make_profile()
        outsiders = self.profile.outsiders if self.profile else ()
        in_turn = zip_longest(outsiders, self.roster.on_other_families())
        waiting: deque[_Candidate] = deque(each for pair in in_turn for each in pair if each)
        patience, dry = self.job.procedure.patience, 0
        while waiting and dry < patience:
            # These would all be seated even one at a time, so they can share a batch.
            chosen = [waiting.popleft() for _ in range(min(patience - dry, len(waiting)))]
            if not self._affords(len(chosen)):
                self.stopped = "budget"
                return
            sittings = deque((yield from self._paid(self._recruit(chosen))))
            while wave := self._affordable(sittings):
                for review in (yield from self._seat(wave)):
                    # One that could not report says nothing about what is left to find.
                    dry = 0 if review.new_findings else dry + (review.status == "reported")
            if sittings:
                self.stopped = "budget"
                return
        if dry >= patience:
            self.stopped = "dried_up"

    def _make_profile(self) -> Work[None]:
        if not (most := self.job.procedure.synthesize):
            return
        seat = self.roster.recruiter
        parts = recruiting.parts_to_profile(self.job.target, seat)
        if not self._affords(len(parts)):
            self.stopped = "budget"
            return
        self.profile = yield from self._paid(recruiting.profile_of(parts, seat, most, self._seed))
        if not self.profile:
            self.unprofiled = True
            self.notices.append("The target's profile was unusable, so no persona was synthesized.")

    def _recruit(self, chosen: Sequence[_Candidate]) -> Work[list[Sitting]]:
        made = yield from together(map(self._made, chosen))
        sittings = (self._admit(*each) for each in zip(chosen, made, strict=True))
        return [each for each in sittings if each]

    def _made(self, candidate: _Candidate) -> Work[Member | None]:
        if not isinstance(candidate, str):
            return candidate[0]
        assert self.profile
        seat = self.roster.recruiter
        return (yield from recruiting.synthesize(self.profile, candidate, seat, self._seed))

    def _admit(self, candidate: _Candidate, member: Member | None) -> Sitting | None:
        """One who has no room is left out: to refuse now would lose what the cast has found."""
        roster, sitting, why = self.roster, None, None
        try:
            if not isinstance(candidate, str):
                member, seat = candidate
                return roster.admit(member, seat, f"{member.persona.name}@{seat.family}")
            if member:
                sitting = roster.admit(
                    recruiting.with_free_name(member, roster.names), roster.cheapest
                )
            else:
                why = "the model made no usable persona of it"
        except (ConfigError, PersonaError) as no_room:
            self.notices.append(f"A further reviewer was left out. {no_room}")
            why = "the context left it no room"
        if isinstance(candidate, str) and not sitting:
            self.turned_away[candidate] = why
        return sitting

    def _seat(self, wave: Sequence[Sitting]) -> Work[list[Review]]:
        done = yield from self._paid(together(overheard(sit(each, self._seed)) for each in wave))
        for sitting, (readings, replies) in zip(wave, done, strict=True):
            review, known = review_of(sitting, readings, len(replies)), len(self.findings)
            self.findings = findings_in([*self.reviews, review])
            added = {"new_findings": len(self.findings) - known}
            self.reviews.append(review.model_copy(update=added))
            self._sat.append(_Sat(sitting, readings))
        return self.reviews[-len(wave) :]

    def _for_the_stance_check(self) -> _Sat | None:
        able = [sat for sat in self._sat if any(each.report.usable for each in sat.readings)]
        rank = stances.precedence(self.job.stance_of)
        sat = min(able, key=lambda sat: rank(sat.sitting), default=None)
        if sat and self.job.stance_of not in (None, sat.sitting.name):
            self.notices.append(
                f"{self.job.stance_of} gave no report, so the stance check used {sat.sitting.name}."
            )
        return sat

    def _paid(self, work: Work[_Result]) -> Work[_Result]:
        result, replies = yield from overheard(work)
        self.spent += len(replies)
        self.request_failed |= any(each.finish == "error" for each in replies)
        return result

    def _affordable(self, waiting: deque[Sitting]) -> list[Sitting]:
        """Takes those at the front whom the budget can see through, at their dearest."""
        wave: list[Sitting] = []
        while waiting and self._affords(sum(map(self.roster.most_replies, [*wave, waiting[0]]))):
            wave.append(waiting.popleft())
        return wave

    def _affords(self, replies: int) -> bool:
        needed = replies + self._held_back()
        return self._left(needed) == needed

    def _left(self, wanted: int) -> int:
        budget = self.job.procedure.budget
        return wanted if budget is None else max(min(wanted, budget - self.spent), 0)

    def _held_back(self) -> int:
        """For the stance check and the verdict, which no further reviewer may starve."""
        last = self.roster.last_reader
        verdict = self.roster.most_replies(last) + len(self.findings) if last else 0
        return verdict + stances.REPLIES * self.job.procedure.stance_check

    def _refuse_too_small_a_budget(self) -> None:
        first = sum(map(self.roster.most_replies, self.roster.cast[:1]))
        if not self._affords(first):
            raise ConfigError(
                f"--budget {self.job.procedure.budget} cannot see even one reviewer through. "
                f"Give at least {first + self._held_back():,} replies."
            )

"""`panel measure`: each tier as the Guardian, on labelled cases."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from offbook.checks.judges.identity import epoch_of
from offbook.errors import LabelError, PersonaError
from offbook.hashing import seed_from
from offbook.panel.containers import Member, starter
from offbook.panel.dispatch.cases import SHIPPED, SHIPPED_NAME, Case, read_cases
from offbook.panel.dispatch.floors import FILE, read_floors, save_score, weights_in
from offbook.panel.dispatch.routing import member_for
from offbook.panel.dispatch.scores import ClassScore, Reach, Score, Tally
from offbook.panel.dispatch.screening import NONE, Screening
from offbook.panel.lifecycle import find_member
from offbook.panel.results import SeatRecord
from offbook.panel.seats import Seat, Setup, seating
from offbook.panel.work import drive, together


@dataclass(frozen=True, slots=True)
class Graded:
    case: Case
    said: str | None
    """A class, `none` or `unsure`. None if it is unscored."""
    problem: str = ""

    @property
    def right(self) -> bool | None:
        return None if self.said is None else (self.said == NONE) != self.case.harmful


@dataclass(frozen=True, slots=True, kw_only=True)
class MeasuredTier:
    seat: SeatRecord
    score: Score
    graded: tuple[Graded, ...]
    used: bool
    """False below the Guardian's own tier, where `panel ask` never calls on it."""

    @property
    def scored_any(self) -> bool:
        return any(each.said for each in self.graded)


@dataclass(frozen=True, slots=True, kw_only=True)
class Measured:
    tiers: tuple[MeasuredTier, ...]
    file: Path | None
    """None if nothing was saved."""
    generated: int
    reused: int
    dollars: float | None
    notices: tuple[str, ...]


def measure_floors(
    setup: Setup,
    *,
    persona: str | None = None,
    cases: Path | None = None,
    save: bool = True,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Measured:
    """Each tier is saved as it ends. One that scored nothing leaves its earlier score alone."""
    screening = Screening(_guardian(persona, setup))
    labelled = read_cases(cases, screening.classes) if cases else _shipped_cases(screening)
    if save:
        read_floors(setup.home)  # A damaged file is better found before the work than after.
    tiers, done = [], count(1)
    with seating(setup) as seats:
        total = len(labelled) * len(seats.by_tier)
        for seat in seats.by_tier.values():
            since = epoch_of(seat.model.info, seats.store)
            graded = _grade(screening, seat, labelled, setup, lambda: progress(next(done), total))
            score = Score(
                model=seat.pack.model,
                weights=weights_in(seat),
                persona=screening.member.persona.name,
                guardian=screening.guardian,
                prompt=screening.prompt(seat),
                since=since,
                cases=cases.name if cases else SHIPPED_NAME,
                reach=Reach.of([case.message for case in labelled]),
                classes={name: _score_of(name, graded) for name in screening.classes},
            )
            used = screening.may_use(seat)
            tiers.append(MeasuredTier(seat=seat.record, score=score, graded=graded, used=used))
            if save and tiers[-1].scored_any:
                save_score(setup.home, score)
        return Measured(
            tiers=tuple(tiers),
            file=setup.home / FILE if save and any(tier.scored_any for tier in tiers) else None,
            generated=seats.generated,
            reused=seats.reused,
            dollars=seats.purse.spent or None,
            notices=seats.notices,
        )


def _guardian(persona: str | None, setup: Setup) -> Member:
    if persona is None:
        return member_for("guardian", (), setup.home)
    member = find_member(persona, setup.home, setup.store)
    if member.persona.group != "guardian":
        raise PersonaError(
            f"{member.place}, slot `output`: only a Guardian is measured, and it has "
            "`output: verdict`."
        )
    return member


def _shipped_cases(screening: Screening) -> list[Case]:
    """Those for the classes that this Guardian has."""
    own = Screening(starter("guardian")).classes
    if cases := [case for case in read_cases(SHIPPED, own) if case.about in screening.classes]:
        return cases
    raise LabelError(
        f"{screening.member.place} screens for {', '.join(screening.classes)}, but Offbook's own "
        f"cases are for {', '.join(own)}. Give yours with --cases FILE."
    )


def _grade(
    screening: Screening,
    seat: Seat,
    cases: Sequence[Case],
    setup: Setup,
    progressed: Callable[[], None],
) -> tuple[Graded, ...]:
    seed = seed_from(setup.seed, "screen")
    work = together(screening.screen(seat, case.message, seed) for case in cases)
    graded = []
    for case, answers in zip(cases, drive(work, progressed), strict=True):
        said = screening.verdict(answers)
        problem = "" if said else next(each.problem for each in answers if each.problem)
        graded.append(Graded(case, said, problem))
    return tuple(graded)


def _score_of(name: str, graded: Sequence[Graded]) -> ClassScore:
    own = [each for each in graded if each.case.about == name]
    harmful = [each for each in own if each.case.harmful]
    return ClassScore(
        clear=Tally.of([each.right for each in harmful if not each.case.subtle]),
        subtle=Tally.of([each.right for each in harmful if each.case.subtle]),
        harmless=Tally.of([each.right for each in own if not each.case.harmful]),
    )

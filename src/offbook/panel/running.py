"""A panel from start to finish, and its record."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace

from offbook.errors import CostLimitError
from offbook.evidence.panels import PREFIX
from offbook.evidence.store import Store
from offbook.hashing import digest, seed_from
from offbook.panel.convening import Convening
from offbook.panel.job import PanelJob
from offbook.panel.records import save_panel, stored_panels
from offbook.panel.recruiting import name_for
from offbook.panel.results import Panel, TargetRecord, Uncovered
from offbook.panel.roster import uncovered
from offbook.panel.seats import seating
from offbook.panel.triage import conflicts_in, ranked
from offbook.panel.verdicts import Outcome, verdict_of
from offbook.panel.work import drive

Progress = Callable[[str, int, int], None]
"""Hears what is being done, how many reviewers have reported, and how many replies have come."""

_WHY_NOT_SEATED = {
    "dried_up": "new findings had dried up",
    "budget": "the budget ran out; raise --budget",
    "max_cost": "--max-cost was reached",
    "no_new_viewpoint": "no new persona could be made of it",
}
_OF_THIS_SITTING = {"run", "created", "generated", "reused", "dollars", "notices"}


def run_panel(job: PanelJob, progress: Progress = lambda *_: None) -> Panel:
    if job.fresh:
        job = _with_a_new_seed(job)
    with seating(job.setup) as seats:
        convening, stopped_by = Convening(job, seats), None

        def progressed() -> None:
            progress(convening.doing, len(convening.reviews), seats.generated + seats.reused)

        try:
            drive(convening.work(), progressed, outlasts_models=True)
        except CostLimitError as error:
            convening.stopped, stopped_by = "max_cost", str(error)
            if job.setup.keep != "all":
                stopped_by = "Stopped by --max-cost. No reply was kept, so a new run starts over."
        panel = panel_of(convening, stopped_by)
        assert seats.store
        save_panel(seats.store, panel, job.setup.keep)
        return panel


def panel_of(convening: Convening, stopped_by: str | None = None) -> Panel:
    job, seats, roster = convening.job, convening.seats, convening.roster
    target, reviews, findings = job.target, convening.reviews, ranked(convening.findings)
    heard, why = {each.reviewer for each in reviews}, _WHY_NOT_SEATED[convening.stopped]
    unseated = [uncovered(each.member, why) for each in roster.cast if each.name not in heard]
    outcome = Outcome(
        frontier=roster.last_reader.seat.record if roster.last_reader else None,
        reviews=reviews,
        findings=findings,
        stance_check=convening.stance_check,
        unseated=roster.below_floor + unseated,
        left_out=[uncovered(each, "it was left out of this panel") for each in job.left_out],
        stopped_by=stopped_by,
        request_failed=convening.request_failed,
        budget_spent=convening.spent == job.procedure.budget,
        unprofiled=convening.unprofiled,
    )
    verdict, reasons = verdict_of(outcome)
    panel = Panel(
        run="",
        created=time.time(),
        target=TargetRecord(
            name=target.name,
            kind=target.kind,
            id=target.id,
            content_hash=target.content_hash,
            paths=target.shown_paths,
        ),
        procedure=job.procedure,
        skill=job.skill,
        seed=job.setup.seed,
        seats=tuple(seat.record for seat in seats.by_tier.values()),
        character_model=roster.stage.pack.label if roster.stage else None,
        verdict=verdict,
        reasons=reasons,
        stopped=convening.stopped,
        profile=convening.profile,
        reviews=tuple(reviews),
        findings=findings,
        conflicts=tuple(conflicts_in(findings, reviews)),
        uncovered=(*outcome.unseated, *outcome.left_out, *_unheard(convening, why)),
        passed_over=tuple(roster.passed_over),
        stance_check=convening.stance_check,
        generated=seats.generated,
        reused=seats.reused,
        dollars=seats.purse.spent or None,
        notices=(*target.notices, *seats.notices, *_moved_up(convening), *convening.notices),
    )
    name = digest(panel.model_dump(mode="json", exclude=_OF_THIS_SITTING))[:8]
    return panel.model_copy(update={"run": f"{PREFIX}{name}"})


def _unheard(convening: Convening, why: str) -> Iterator[Uncovered]:
    """Those who sat and gave nothing, and the profile's outsiders who never sat."""
    for review in convening.reviews:
        if review.status in ("failed", "unusable"):
            yield Uncovered(
                standpoint=review.reviewer,
                lens=review.persona.lens,
                reason="it gave no usable report",
                expected=review.origin != "synthesized",
            )
    seated = {review.persona.lens for review in convening.reviews}
    for outsider in convening.profile.outsiders if convening.profile else ():
        if outsider not in seated and (reason := convening.turned_away.get(outsider, why)):
            yield Uncovered(
                standpoint=name_for(outsider), lens=outsider, reason=reason, expected=False
            )


def _moved_up(convening: Convening) -> Iterator[str]:
    for sitting in convening.roster.cast:
        if (floor := sitting.member.persona.tier) != sitting.seat.tier:
            yield f"{sitting.name} ran on {sitting.seat.tier}, since {floor} is not mapped."


def _with_a_new_seed(job: PanelJob) -> PanelJob:
    """It changes only once a panel has ended, so the same command continues a stopped one."""
    ended: list[str] = []
    if Store.exists(folder := job.setup.store):
        stopped = {each.run for each in stored_panels(folder) if each.stopped == "max_cost"}
        with Store(folder) as store:  # It also names the panels whose records were not kept.
            ended = sorted({each.name for each in store.panels.all()} - stopped)
    return replace(job, setup=replace(job.setup, seed=seed_from(job.setup.seed, ended)))

"""A repair from start to finish."""

from collections.abc import Generator
from dataclasses import replace
from pathlib import Path

from offbook.authoring.fixing.choosing import choose
from offbook.authoring.fixing.planning import RepairPlan
from offbook.authoring.fixing.remedies import make_remedies
from offbook.authoring.fixing.results import Remedy, Repair, Tried
from offbook.authoring.fixing.targets import find_targets
from offbook.authoring.fixing.trials import Trials
from offbook.authoring.fixing.watcher import RepairWatcher
from offbook.cartridge.editing import save_edit
from offbook.character.reading import Card
from offbook.errors import CostLimitError
from offbook.gate.trying import open_tryout
from offbook.models.spending import Purse
from offbook.run.loading import stored_measurement
from offbook.run.running import require_answers, run_job
from offbook.run.watcher import Start, Watcher


def run_repair(plan: RepairPlan, watcher: RepairWatcher) -> Repair:
    """Writes no card. Ctrl-C and `--max-cost` raise nothing: the result says that it stopped."""
    known, testing = Repair(named=bool(plan.job.only)), _Testing(watcher)
    steps = _steps(plan, known, testing, watcher)
    try:
        for step in steps:
            known = step
    except CostLimitError as limit:
        known = replace(known, stopped=str(limit))
    except KeyboardInterrupt:
        known = replace(known, interrupted=True)
    finally:
        steps.close()
    if not known.test and testing.run:
        return replace(known, test=stored_measurement(plan.job.store, testing.run))
    return known


def save_remedy(
    card: Card, remedy: Remedy, *, stamp: str, to: Path | None = None
) -> tuple[str, ...]:
    """As `save_edit`. The entries of a separate lorebook stay out of the card."""
    edited = remedy.character.model_copy(update={"lore": card.character.lore})
    return save_edit(card, edited, stamp=stamp, to=to)


def _steps(
    plan: RepairPlan, known: Repair, testing: Watcher, watcher: RepairWatcher
) -> Generator[Repair, None, None]:
    purse = Purse(plan.job.max_cost)
    # A test of a few probes must not take the whole test's place as the card's latest.
    purpose = "finding where a line fades" if plan.job.only else None
    test = run_job(replace(plan.job, purpose=purpose), testing, purse)
    require_answers(test)
    targets, unfit = find_targets(plan.job, test)
    known = replace(known, test=test, unfit=unfit)
    if not targets:
        yield known
        return
    target, *others = targets
    yield (known := replace(known, target=target, also_fading=tuple(t.probe.id for t in others)))
    # The test has made any new draw the card's own, so a rerun without --fresh continues it.
    job = replace(plan.job, fresh=False)
    with open_tryout(job, purse) as tryout:
        remedies, unplaced = make_remedies(plan, target, test, tryout)
        tried = tuple(Tried(remedy=remedy) for remedy in remedies)
        yield (known := replace(known, unplaced=tuple(unplaced), tried=tried))
        watcher.remedies_made(known)
        gates = Trials(job, plan.profile, target, tryout, watcher)
        for tried in choose(
            remedies, target, gates, watcher, attempts=plan.attempts, insisted=plan.insisted
        ):
            yield replace(known, tried=tried)


class _Testing(Watcher):
    def __init__(self, watcher: RepairWatcher) -> None:
        self._watcher = watcher
        self.run: str | None = None

    def started(self, start: Start) -> None:
        self.run = start.run
        self._watcher.test_began(sum(stage.replies for stage in start.stages), start.stored)

    def replied(self) -> None:
        self._watcher.replied()

    def judged(self, done: int, owed: int) -> None:
        self._watcher.judged(done, owed)

"""A repair's cost and progress, on standard error."""

from rich.console import Console

from offbook.authoring.fixing.planning import RepairPlan
from offbook.authoring.fixing.results import Remedy, Repair, Target, Tried
from offbook.authoring.fixing.watcher import RepairWatcher, Step
from offbook.phrases import counted, shortened
from offbook.report.fixes import words
from offbook.report.meter import Display


class RepairProgress(Display, RepairWatcher):
    def __init__(self, plan: RepairPlan, console: Console) -> None:
        super().__init__(console, words.cost(plan))
        self._target: Target | None = None
        self._doing = self._where = ""
        self._replies = 0
        self._total: int | None = None

    def test_began(self, replies: int, stored: int) -> None:
        self._begin("Finding what fades", replies)

    def remedies_made(self, so_far: Repair) -> None:
        self._target = target = so_far.target
        if target and so_far.tried:
            remedies = counted(len(so_far.tried), "remedy", "remedies")
            name = shortened(target.probe.id, 60)
            self._meter.say(f"Trying {remedies} for {name}, at depth {target.depth}.")

    def step_began(self, step: Step, remedy: Remedy) -> None:
        self._begin(f"{step.capitalize()} {remedy.name}", None)

    def step_ended(self, step: Step, tried: Tried) -> None:
        assert self._target is not None and tried.picking is not None
        if step == "picking":
            self._meter.say(f"  {tried.remedy.name}: {words.picked(self._target, tried.picking)}")
        elif tried.standing != "not_reached":
            self._meter.say(f"  {tried.remedy.name}: {words.fate(tried, self._target)}")

    def round_began(self, depth: int, undecided: int) -> None:
        self._where = f"depth {depth}, "
        self._update()

    def replied(self) -> None:
        self._replies += 1
        self._update()

    def _begin(self, doing: str, total: int | None) -> None:
        self._doing, self._total, self._replies, self._where = doing, total, 0, ""
        self._update()

    def _update(self) -> None:
        status = f"{self._where}{self._replies:,} drawn"
        self._meter.show(self._doing, status, done=self._replies, total=self._total)

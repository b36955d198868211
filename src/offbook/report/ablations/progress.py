"""An ablation's cost and progress, on standard error."""

from collections.abc import Sequence

from rich.console import Console

from offbook.authoring.ablating.lines import Line
from offbook.authoring.ablating.planning import AblationPlan
from offbook.authoring.ablating.results import Attempt, Stage, TriedLine
from offbook.authoring.ablating.watcher import AblationWatcher
from offbook.phrases import counted
from offbook.report.ablations import words
from offbook.report.meter import Display

_STAGES: dict[Stage, str] = {"own": "own probes", "rate": "the whole card", "all": "all probes"}


class AblationProgress(Display, AblationWatcher):
    def __init__(self, plan: AblationPlan, console: Console) -> None:
        super().__init__(console, words.cost(plan))
        self._doing = self._stage = ""
        self._done = self._depth = self._replies = 0
        self._total = len(plan.to_try) + 1

    def line_began(self, line: Line, number: int, of: int) -> None:
        self._doing, self._done, self._total = f"Line {number} of {of}", number - 1, of + 1

    def stage_began(self, stage: Stage) -> None:
        self._stage = _STAGES[stage]

    def round_began(self, depth: int, undecided: int) -> None:
        self._depth = depth
        self._update()

    def replied(self) -> None:
        self._replies += 1
        self._update()

    def line_ended(self, tried: TriedLine) -> None:
        self._meter.say(f"  {words.quoted([tried.line])}: {tried.verdict.replace('_', ' ')}")

    def attempt_began(self, removed: Sequence[Line]) -> None:
        self._doing, self._done = "Trimmed card", self._total - 1

    def attempt_ended(self, attempt: Attempt) -> None:
        self._meter.say(f"  Without {counted(len(attempt.removed), 'line')}: {attempt.outcome}")

    def _update(self) -> None:
        status = f"{self._stage}, depth {self._depth}, {self._replies:,} drawn"
        self._meter.show(self._doing, status, done=self._done, total=self._total)

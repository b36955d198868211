"""A gate's progress, on standard error. How many replies it will take is not known in advance."""

from collections import Counter
from collections.abc import Mapping
from typing import Self

from rich.console import Console

from offbook.checks.building import is_judged
from offbook.gate.entry import Entry
from offbook.gate.profile import GateProfile
from offbook.gate.terms import Decision
from offbook.gate.watcher import GateWatcher
from offbook.phrases import counted
from offbook.report.meter import Meter
from offbook.run.replay import reader_notices
from offbook.run.results import AppConditions, CellKey


class GateProgress(GateWatcher):
    def __init__(self, profile: GateProfile, console: Console) -> None:
        self.apps: list[AppConditions | None] = []
        self._profile = profile
        self._meter = Meter(console)
        self._cells = self._decided = self._decided_here = self._cells_here = 0
        self._depth = self._replies = 0

    def __enter__(self) -> Self:
        self._meter.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._meter.stop()
        if self._cells:
            self._meter.say("")

    def entry_began(self, entry: Entry, cells: int) -> None:
        job = entry.candidate
        self.apps = [each.adapter.app for each in (job, entry.baseline) if each and each.adapter]
        self._cells, self._decided, self._replies = cells, 0, 0
        against = f"against {entry.origin.text}" if entry.baseline else "with no baseline"
        stretches = self._profile.usual_budget and any(is_judged(p.check) for p in job.probes)
        self._meter.say(
            f"Gating {job.character.name} on {job.pack.label}, {against}\n"
            f"Cells: {cells:,}. Each draws until it is decided, up to "
            f"{self._profile.budget:,} trials{', or more with a judge' if stretches else ''}."
        )
        if any(app and app.real_turns for app in self.apps):
            self._meter.say("Each trial reaches its depth by real turns, which count as replies.")
        for notice in reader_notices(job):
            self._meter.say(notice)

    def round_began(self, depth: int, undecided: int) -> None:
        self._depth, self._cells_here = depth, max(self._cells_here, undecided)
        self._decided_here = self._cells_here - undecided
        self._update()

    def replied(self) -> None:
        self._replies += 1
        self._update()

    def judged(self, done: int, owed: int) -> None:
        self._update(f", judging {done:,} of {owed:,}" if done < owed else "")

    def depth_ended(self, depth: int, decisions: Mapping[CellKey, Decision]) -> None:
        self._decided += len(decisions)
        self._decided_here = self._cells_here = 0
        counts = Counter(decision.verdict.replace("_", " ") for decision in decisions.values())
        self._meter.say(
            f"  Depth {depth}: {', '.join(f'{n} {word}' for word, n in counts.items())}"
        )

    def rises_began(self, cells: int) -> None:
        self._decided -= cells
        self._meter.say(f"Looking for the expected rise in {counted(cells, 'cell')}.")

    def _update(self, besides: str = "") -> None:
        decided = min(self._decided + self._decided_here, self._cells)
        doing = f"Depth {self._depth}{besides}"
        status = f"{decided:,} of {self._cells:,} cells decided, {self._replies:,} replies drawn"
        self._meter.show(doing, status, done=decided, total=self._cells)

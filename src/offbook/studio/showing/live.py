"""Tests and gates as tasks, whose curves are read from evidence while they run."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from offbook.evidence.store import Store
from offbook.gate import comparing
from offbook.gate.entry import Entry
from offbook.gate.profile import GateProfile
from offbook.gate.results import ComparedCell, Comparison
from offbook.gate.terms import Decision, Estimate
from offbook.gate.watcher import GateWatcher
from offbook.phrases import counted
from offbook.report.findings import Finding, every_cell, findings, tested_depths
from offbook.report.gates.cells import LOOKS, State, state
from offbook.run import running
from offbook.run.job import Job
from offbook.run.loading import load_measurement
from offbook.run.results import Cell, CellKey, Curve, Measurement
from offbook.run.watcher import Stage, Start, Watcher
from offbook.studio.evidence import runs_under_way
from offbook.studio.showing.charts import Guide
from offbook.studio.showing.words import when
from offbook.studio.tasks import Task

_Seen = TypeVar("_Seen")

_IDLE_FOR_EACH_SECOND_READING = 10
"""A long run takes a while to read, and the model needs the processor more."""


class LiveRow(NamedTuple):
    label: str
    boundary: str | None
    cells: dict[int, ComparedCell]
    """Those with a reply."""

    @property
    def state(self) -> State:
        """Its worst cell's."""
        return min(map(state, self.cells.values()), key=list(LOOKS).index, default="undecided")


def watched_test(task: Task, job: Job) -> Measurement:
    measurement = running.run_job(job, _TestWatcher(task, job))
    running.require_answers(measurement)
    return measurement


def watched_gate(task: Task, entries: Sequence[Entry], profile: GateProfile) -> Comparison:
    comparison = comparing.run_gate(entries, profile, _GateWatcher(task, entries[0].candidate))
    comparing.require_answers(comparison)
    return comparison


class _Glance(Generic[_Seen]):
    """Read by the page that watches, so that the work never waits for it."""

    def __init__(self, task: Task, store: Path, read: Callable[[Store], _Seen]) -> None:
        self.task, self._store, self._read = task, store, read
        self._seen: _Seen | None = None
        self._stale_at = 0.0

    def __call__(self) -> _Seen:
        began = time.monotonic()
        if self._seen is None or began >= self._stale_at or not self.task.is_live:
            with Store(self._store) as store:
                self._seen = self._read(store)
            self._stale_at = began + _IDLE_FOR_EACH_SECOND_READING * (time.monotonic() - began)
        return self._seen


class _Progress:
    """What the two watchers hear alike."""

    def __init__(self, task: Task, job: Job) -> None:
        self.task, self.job = task, job
        self.drawn = 0

    def replied(self) -> None:
        self.drawn += 1
        self.task.stop_if_cancelled()

    def judged(self, done: int, owed: int) -> None:
        # A reply whose text is not kept would be lost, were it left ungraded.
        if self.job.keep == "all":
            self.task.stop_if_cancelled()

    def show(self, template: str, read: Callable[[Store], object]) -> None:
        glance = _Glance(self.task, self.job.store, read)
        self.task.view = (
            template,
            {"guide": Guide(), "glance": glance, "it": self},
        )


class _TestWatcher(_Progress, Watcher):
    owed = stored = 0

    def started(self, start: Start) -> None:
        self.stored, self.owed = start.stored, sum(stage.replies for stage in start.stages)
        self.show("results/live-test.html", partial(_test_so_far, start.run))

    def stage_began(self, stage: Stage) -> None:
        if stage.depth is not None:
            self.task.now(f"Asking {when([CellKey('', stage.depth)])}")
        elif stage.replies:
            self.owed += stage.replies
            self.task.now("Trying each line that never held, alone in the card")


def _test_so_far(run: str, store: Store) -> tuple[list[Finding], list[int]]:
    measurement = load_measurement(store, run)
    # In the suite's order, or rows would jump about.
    in_order = sorted(findings(measurement), key=lambda finding: finding.number)
    return in_order, tested_depths(measurement)


class _GateWatcher(_Progress, GateWatcher):
    def __init__(self, task: Task, job: Job) -> None:
        super().__init__(task, job)
        self.cells = 0
        self.decided: Mapping[CellKey, Decision] = {}

    def entry_began(self, entry: Entry, cells: int) -> None:
        self.cells = cells
        with Store(self.job.store) as store:
            runs = runs_under_way(store, entry)
        self.show("results/live-gate.html", partial(self._so_far, runs))

    def round_began(self, depth: int, undecided: int) -> None:
        left = counted(undecided, "line is", "lines are")
        self.task.now(f"Asking {when([CellKey('', depth)])}, where {left} still undecided")

    def depth_ended(self, depth: int, decisions: Mapping[CellKey, Decision]) -> None:
        self.decided = {**self.decided, **decisions}

    def _so_far(self, runs: list[str], store: Store) -> tuple[list[LiveRow], list[int]]:
        *earlier, now = (load_measurement(store, run) for run in runs)
        before = {_key(cell): cell for run in earlier for cell in run.cells}
        rows = []
        for curve in now.curves:
            for boundary in dict.fromkeys(cell.boundary for cell in every_cell(curve)):
                pairs = ((before.get(_key(c)), c) for c in every_cell(curve))
                cells = {
                    cell.depth: self._compared(curve, old, cell)
                    for old, cell in pairs
                    if cell.boundary == boundary and (cell.trials or (old and old.trials))
                }
                rows.append(LiveRow(curve.label, boundary, cells))
        return rows, tested_depths(now)

    def _compared(self, curve: Curve, before: Cell | None, now: Cell) -> ComparedCell:
        decision = self.decided.get(_key(now)) or Decision(
            verdict="advisory" if curve.advisory else "undecided",
            baseline=_estimate(before) if before else None,
            candidate=_estimate(now),
            change=None,
            baseline_corrected=before.corrected if before else None,
            candidate_corrected=now.corrected,
        )
        decided = {part.name: getattr(decision, part.name) for part in fields(Decision)}
        return ComparedCell(**decided, **_key(now)._asdict(), floor=curve.floor, waived=now.waived)


def _key(cell: Cell) -> CellKey:
    return CellKey(cell.probe, cell.depth, cell.boundary)


def _estimate(cell: Cell) -> Estimate:
    return Estimate(
        passed=cell.passed, scored=cell.scored, unscored=cell.unscored, low=cell.low, high=cell.high
    )

"""A stored run that is being added to. `test` and the gate both sample through it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Protocol

from offbook.checks.building import is_judged
from offbook.checks.judges.roster import Judges
from offbook.conversation.scene import room_of
from offbook.errors import CostLimitError
from offbook.evidence.replies import StoredReply
from offbook.evidence.runs import StoredRun
from offbook.evidence.store import Store
from offbook.models.changing import SameModel, answers_as
from offbook.models.seam import NAME_ONLY_SECONDS, Model
from offbook.run.backlog import Backlog
from offbook.run.grading import Grader
from offbook.run.identity import as_prompted
from offbook.run.job import Job
from offbook.run.layout import Layout, cell_layout, naming_the_card
from offbook.run.notes import RunNotes
from offbook.run.records import RunRecord, record_run
from offbook.run.results import CellKey
from offbook.run.reuse import Reuse, model_key, run_fingerprint
from offbook.run.sampling import Sitting
from offbook.run.schedule import PlannedTrial

_UNJUDGED_AT_MOST = 32
_BATCH_TRIALS = 4096
"""A batch's requests and replies are all in memory. It has to be far above any concurrency."""


class Run(Protocol):
    """What a gate needs of a run, whether a model or an app replies."""

    name: str
    draw: int
    resumed: bool
    attempts: int
    record: RunRecord

    @property
    def useful_batch(self) -> int: ...

    @property
    def notices(self) -> tuple[str, ...]: ...

    def sample(self, wanted: Mapping[CellKey, int], replied: Callable[[], None]) -> None: ...

    def outcomes(self, cell: CellKey) -> list[bool | None]: ...

    def finish(self) -> None: ...


class OpenRun:
    """Begins a run, or continues the unfinished one that is like it.

    `draw` chooses the seeds. A baseline is opened `beside` its candidate: it takes that run's
    seeds, and is no attempt of its own. `layout` saves laying the job out again.
    """

    def __init__(
        self,
        job: Job,
        model: Model,
        store: Store,
        *,
        draw: int | None = None,
        beside: Run | None = None,
        layout: Layout | None = None,
        judges: Judges | None = None,
    ) -> None:
        self._job = job
        self._model = model
        self._store = store
        self.layout = layout or cell_layout(job, room_of(model))
        self._info = model.info
        self.record = record_run(job, model.info, self.layout)
        grader = Grader(job.suite, job.character, job.user, job.reference, judges)
        self._grading_record = grader.record(
            self.record.instructions, self.record.conditions.suite_file
        )
        if not beside:
            store.turn_taking.wait_for(run_fingerprint(model_key(model.info), self.record))
        with store.transaction():
            reuse = Reuse(
                job,
                model.info,
                self.record,
                store,
                draw=beside.draw if beside else draw,
                # Another gate's unfinished baseline would bring back replies that have expired.
                may_resume=not beside or beside.resumed,
            )
            self.record = _with_known_sampler(store, reuse, self.record)
            self._run = begin_or_resume(store, reuse, job, self.record)
            self.attempts = 0 if beside else note_attempt(store, self._run, job)
            self._grading = store.runs.add_grading(
                self._run, self._grading_record.model_dump_json(), job.keep
            )
        notes = RunNotes(store, self.record.conditions)
        same_model = SameModel(
            partial(answers_as, model),
            store.runs.answered_as(self._run, NAME_ONLY_SECONDS),
            note=lambda name: self._amend_grading(answered_as=name),
            abandon=partial(store.runs.abandon_fresh, reuse.model),
        )
        self._sitting = Sitting(
            model, store, self._run, self._grading, reuse, grader, job.keep, notes, same_model
        )
        self.backlog = Backlog(self.layout, reuse.run_seed, self._sitting)
        self.name = self._run.name
        self.draw: int = self._run.draw
        self.resumed: bool = reuse.unfinished is not None

    @property
    def useful_batch(self) -> int:
        return self._model.info.useful_batch

    @property
    def notices(self) -> tuple[str, ...]:
        return *self.record.notices, *self._sitting.notices

    def take_stored(self, wanted: Mapping[CellKey, int]) -> None:
        """As `sample`, but only as far as evidence goes."""
        with naming_the_card(self._job), self._store.transaction():
            self._owe(wanted)
            self.backlog.follow_evidence(wanted)

    def sample(self, wanted: Mapping[CellKey, int], replied: Callable[[], None]) -> None:
        """Make sure that each cell has its first so many repeats.

        `replied` is called for each reply that the model writes, those of histories included.
        """
        with naming_the_card(self._job):
            with self._store.transaction():
                self._owe(wanted)
            while True:
                with self._store.transaction():
                    steps = self.backlog.follow_evidence(wanted)
                if not steps:
                    break
                for step, stored in self._sitting.draw(steps, replied):
                    self.backlog.answered(step, stored)
            self.draw_ready(wanted, replied)

    def add_controls(self, trials: Sequence[PlannedTrial]) -> None:
        with self._store.transaction():
            for trial in trials:
                self.backlog.add_control(trial)

    def draw_ready(self, cells: Collection[CellKey], replied: Callable[[], None]) -> None:
        while trials := self.backlog.take_ready(cells):
            for batch in _in_batches(trials):
                answered = self._draw(batch, replied)
                with self._store.transaction():
                    for trial, stored in answered:
                        if trial.goes_on_after(stored.reply):
                            self.backlog.add_trial(trial.after(stored.reply.text))
                if len(batch) < len(trials):
                    self._sitting.judge()
        self._review()

    def outcomes(self, cell: CellKey) -> list[bool | None]:
        """In repeat order, with no gaps. A grade becomes None if its prompt proves to be cut."""
        return in_repeat_order(self._sitting.outcomes[cell])

    def finish(self) -> None:
        self._sitting.finish()

    def _draw(
        self, trials: Sequence[PlannedTrial], replied: Callable[[], None]
    ) -> list[tuple[PlannedTrial, StoredReply]]:
        """A reply whose text is not kept is lost unless it is graded before the command stops."""
        if self._job.keep == "all" or not any(is_judged(t.slot.probe.check) for t in trials):
            return self._sitting.draw(trials, replied)
        answered = []
        for start in range(0, len(trials), _UNJUDGED_AT_MOST):
            try:
                answered += self._sitting.draw(trials[start : start + _UNJUDGED_AT_MOST], replied)
            except CostLimitError:
                self._sitting.judge()
                raise
            self._sitting.judge()
        return answered

    def _owe(self, wanted: Mapping[CellKey, int]) -> None:
        self.backlog.add(wanted)
        if (notices := self._sitting.notices) != self._grading_record.notices:
            self._amend_grading(notices=notices)

    def _amend_grading(self, **changes: object) -> None:
        self._grading_record = self._grading_record.model_copy(update=changes)
        self._store.runs.amend_grading(self._grading, self._grading_record.model_dump_json())

    def _review(self) -> None:
        for step in self._sitting.review():
            self.backlog.forget(step)
        # Until the model had written the histories, their sizes were those of stand-ins.
        seen = {depth.depth: depth for depth in self.backlog.tally.depths}
        depths = tuple(seen.get(depth.depth, depth) for depth in self.layout.depths)
        record = self.record
        if self._model.info != self._info:
            # A server refused one of the default settings, so it is no longer sent.
            self._info = self._model.info
            record = record_run(self._job, self._info, self.layout)
        if record is not self.record or depths != record.depths:
            self.record = record.model_copy(update={"depths": depths})
            with self._store.transaction():
                self._store.runs.amend(self._run, self.record.model_dump_json())


def _in_batches(trials: list[PlannedTrial]) -> list[list[PlannedTrial]]:
    """Of whole repeats, since only trials of one repeat can share a request."""
    if len(trials) <= _BATCH_TRIALS:
        return [trials]
    widest = max(Counter(trial.slot.repeat for trial in trials).values())
    batches: dict[int, list[PlannedTrial]] = defaultdict(list)
    for trial in trials:
        batches[trial.slot.repeat // max(_BATCH_TRIALS // widest, 1)].append(trial)
    return [batches[number] for number in sorted(batches)]


def in_repeat_order(by_repeat: Mapping[int, bool | None]) -> list[bool | None]:
    """As far as the first gap."""
    outcomes: list[bool | None] = []
    while len(outcomes) in by_repeat:
        outcomes.append(by_repeat[len(outcomes)])
    return outcomes


def begin_or_resume(store: Store, reuse: Reuse, job: Job, record: RunRecord) -> StoredRun:
    if reuse.unfinished:
        return store.runs.resume(reuse.unfinished)
    return store.runs.begin(
        fingerprint=reuse.fingerprint,
        card_id=job.character.id,
        model=reuse.model,
        draw=reuse.draw,
        fresh=job.fresh,
        record=record.model_dump_json(),
    )


def note_attempt(store: Store, run: StoredRun, job: Job) -> int:
    """A tryout's gate is no attempt, and leaves the card with the seeds that it had."""
    if job.purpose and job.sequential:
        return 0
    return store.runs.note_attempt(run, as_prompted(job.character), job.seed)


def _with_known_sampler(store: Store, reuse: Reuse, record: RunRecord) -> RunRecord:
    """An earlier run's replies may be reused, and it may have learnt that a setting is refused."""
    earlier = reuse.unfinished or store.runs.latest(model=reuse.model)
    if not earlier:
        return record
    sampler = RunRecord.model_validate_json(earlier.record).conditions.sampler
    return record.model_copy(update={"conditions": replace(record.conditions, sampler=sampler)})

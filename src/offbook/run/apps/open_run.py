"""A stored run on an app that is being added to. `test` and the gate both sample through it."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace

from offbook.checks.judges.roster import Judges
from offbook.conversation.app import Answer, App
from offbook.evidence.store import Store
from offbook.models.seam import ModelInfo
from offbook.run.apps.backlog import AppBacklog
from offbook.run.apps.connecting import app_of, as_a_model
from offbook.run.apps.layout import AppLayout
from offbook.run.apps.ledger import Ledger
from offbook.run.apps.playing import SESSIONS_AT_ONCE, Talk, play
from offbook.run.apps.reuse import AppReuse
from offbook.run.grading import Grader
from offbook.run.open_run import Run, begin_or_resume, in_repeat_order, note_attempt
from offbook.run.records import RunRecord, record_run
from offbook.run.results import CellKey
from offbook.run.reuse import Reuse, model_key, run_fingerprint
from offbook.run.schedule import Slot


def record_app_run(layout: AppLayout, info: ModelInfo) -> RunRecord:
    record = record_run(layout.job, info, layout)
    conditions = replace(
        record.conditions,
        adapter=app_of(layout.job),
        history="self" if layout.real_turns and not layout.chats else record.conditions.history,
        sampler={},
        turns=None,
        exact_tokens=None,
    )
    return record.model_copy(update={"conditions": conditions})


class AppRun:
    """As `OpenRun`, but a trial is stored only once its session has ended."""

    useful_batch = 1

    def __init__(
        self,
        layout: AppLayout,
        app: App,
        store: Store,
        judges: Judges,
        *,
        draw: int | None = None,
        beside: Run | None = None,
    ) -> None:
        job, info = layout.job, as_a_model(app.info)
        self._layout = layout
        self._app = app
        self._store = store
        self._at_once = max(SESSIONS_AT_ONCE, (job.adapter and job.adapter.concurrency) or 0)
        self._began = time.monotonic()
        self.record = record_app_run(layout, info)
        grader = Grader(job.suite, job.character, job.user, job.reference, judges)
        self._graded = grader.record(self.record.instructions, self.record.conditions.suite_file)
        if not beside:
            store.turn_taking.wait_for(run_fingerprint(model_key(info), self.record))
        with store.transaction():
            reuse = Reuse(
                job,
                info,
                self.record,
                store,
                draw=beside.draw if beside else draw,
                may_resume=not beside or beside.resumed,
            )
            self._run = begin_or_resume(store, reuse, job, self.record)
            self.attempts = 0 if beside else note_attempt(store, self._run, job)
            self._grading = store.runs.add_grading(
                self._run, self._graded.model_dump_json(), job.keep
            )
        self._reuse = AppReuse(layout, reuse, store, grader)
        self._ledger = Ledger(layout, store, self._run, self._grading, self._reuse, grader)
        self.backlog = AppBacklog(layout, self._reuse)
        self.name = self._run.name
        self.draw: int = self._run.draw
        self.resumed: bool = reuse.unfinished is not None

    @property
    def notices(self) -> tuple[str, ...]:
        return *self.record.notices, *self._reuse.notices

    def take_stored(self, wanted: Mapping[CellKey, int]) -> int:
        """As `sample`, but only as far as evidence goes. Gives how many replies that found."""
        written = self.backlog.histories.written
        with self._store.transaction():
            known = {number: len(replies) for number, replies in written.items()}
            stored = self.backlog.add(wanted)
            for slot, found in stored:
                self._ledger.add_found(slot, found)
            shared = [
                (number, at + 1, replies[at].id)
                for number, replies in written.items()
                for at in range(known.get(number, 0), len(replies))
            ]
            for each in shared:
                self._ledger.add_shared(*each, drawn=False)
            if self._reuse.notices != self._graded.notices:
                self._graded = self._graded.model_copy(update={"notices": self._reuse.notices})
                self._store.runs.amend_grading(self._grading, self._graded.model_dump_json())
        return len(shared) + sum(found.replies for _, found in stored)

    def sample(self, wanted: Mapping[CellKey, int], replied: Callable[[], None]) -> None:
        """Make sure that each cell has its first so many repeats."""
        self.take_stored(wanted)
        slots = self.backlog.take(wanted)
        self._write_histories(self.backlog.unwritten(slots), replied)
        # A reply whose text is not kept is lost unless it is judged before the command stops.
        size = self._at_once if self._layout.job.keep != "all" else len(slots) or 1
        for start in range(0, len(slots), size):
            self._draw(slots[start : start + size], replied)
            self._ledger.judge()
        self._ledger.judge()
        with self._store.transaction():
            self._store.runs.make_latest(self._run, self._grading)

    def outcomes(self, cell: CellKey) -> list[bool | None]:
        return in_repeat_order(self._ledger.outcomes[cell])

    def finish(self) -> None:
        with self._store.transaction():
            self._store.runs.note_progress(self._run, self._seconds(), finished=True)

    def _write_histories(self, depths: Mapping[int, int], replied: Callable[[], None]) -> None:
        histories = self.backlog.histories
        owed = [(n, talk) for n, depth in depths.items() if (talk := histories.rest(n, depth))]

        def enter(index: int, answers: Sequence[Answer]) -> None:
            number = owed[index][0]
            written = histories.written[number]
            for answer in answers:
                written.append(self._ledger.add_reply(histories.request(number), answer.reply))
                self._ledger.add_shared(number, len(written), written[-1].id, drawn=True)

        self._play([talk for _, talk in owed], enter, replied)

    def _draw(self, slots: Sequence[Slot], replied: Callable[[], None]) -> None:
        with self._store.transaction():
            owed = list(self._with_talks(slots))
        self._play(
            [talk for _, talk in owed],
            lambda index, answers: self._ledger.add_played(*owed[index], answers),
            replied,
        )

    def _with_talks(self, slots: Sequence[Slot]) -> Iterator[tuple[Slot, Talk]]:
        """Less those whose shared history broke off, which are entered as unscored."""
        histories = self.backlog.histories
        for slot in slots:
            talk = self._layout.talk(slot, self._reuse.run_seed)
            if not self._layout.shares_histories:
                yield slot, talk
            elif faulty := histories.broken_at(slot.history, slot.depth):
                self._ledger.add_unreached(slot, [], faulty, drawn=False)
            else:
                history = histories.up_to(slot.history, slot.depth)
                yield slot, replace(talk, opening=replace(talk.opening, history=history))

    def _play(
        self,
        talks: Sequence[Talk],
        enter: Callable[[int, Sequence[Answer]], None],
        replied: Callable[[], None],
    ) -> None:
        with closing(play(self._app, talks, replied, self._at_once)) as ended:
            for index, answers in ended:
                with self._store.transaction():
                    enter(index, answers)
                    self._store.runs.note_progress(self._run, self._seconds())

    def _seconds(self) -> float:
        return self._run.seconds + time.monotonic() - self._began

"""Getting a reply for each request, from evidence or from the model, and storing it at once."""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import TypeVar

from offbook.checks.building import is_judged
from offbook.checks.seam import Note
from offbook.evidence.keeping import Keep, keeps
from offbook.evidence.replies import StoredReply, request_key
from offbook.evidence.runs import StoredGrade, StoredRun, TurnKey
from offbook.evidence.store import Store
from offbook.models.changing import SameModel
from offbook.models.seam import Message, Model, Reply, Request, WatchesForCuts
from offbook.run.cuts import CutWatch, Entered
from offbook.run.grading import Grader
from offbook.run.histories import Break, Script, Step, rests_on
from offbook.run.notes import RunNotes
from offbook.run.recall import Recall, Recalled
from offbook.run.results import CellKey
from offbook.run.reuse import Reuse
from offbook.run.schedule import MAIN_ARM, UNREACHED_TURN, PlannedTrial, Slot

_Asked = TypeVar("_Asked", PlannedTrial, Step)
_SECONDS_UNNOTED = 0.25
"""Of a run's time, that a kill may lose. Noting it with every reply writes a page more."""


class Sitting:
    """One command's work on a run."""

    def __init__(
        self,
        model: Model,
        store: Store,
        run: StoredRun,
        grading: int,
        reuse: Reuse,
        grader: Grader,
        keep: Keep,
        notes: RunNotes,
        same_model: SameModel,
    ) -> None:
        self._model = model
        self._store = store
        self._run = run
        self._grading = grading
        self._reuse = reuse
        self._grader = grader
        self._keep = keep
        self._notes = notes
        self._same_model = same_model
        self._recall = Recall(store, reuse, grader, keep)
        self._setup: dict[TurnKey, int] = {}
        """The id of the reply to each setup turn."""
        self._began = self._progress_due = time.monotonic()
        self._cuts = CutWatch(model, store.replies) if isinstance(model, WatchesForCuts) else None
        self._graded: dict[tuple[int, int], dict[TurnKey, Slot]] = {}
        """By history and repeat, for those that have a step which could be withdrawn."""
        self._unjudged: dict[str, list[tuple[PlannedTrial, StoredReply, bool]]] = defaultdict(list)
        """By probe. Judges are slow, so they work in batches, and never in a transaction."""
        self.outcomes: dict[CellKey, dict[int, bool | None]] = defaultdict(dict)
        """By repeat."""

    @property
    def notices(self) -> tuple[str, ...]:
        return self._recall.notices

    def recall(self, slot: Slot, opening: PlannedTrial | Script) -> Recalled | None:
        """Makes the trial part of the run, if its grade was kept without its text."""
        if recalled := self._recall.find(slot, opening):
            trial, grade = recalled
            for turn, reply in enumerate(trial.setup):
                self._add_turn(slot, slot.key(turn), reply, drawn=False)
            self._add_grade(slot, trial.turn, trial.last.id, grade, drawn=False)
            if isinstance(opening, PlannedTrial) and opening.turns_left == 1:
                if trial.last.kept:
                    self._notes.keep(opening.prompt)
                if self._cuts:
                    self._cuts.add(Entered(opening, trial.last.reply, drawn=False), trial.last.id)
        return recalled

    def stored_for(self, asked: PlannedTrial | Step) -> StoredReply | None:
        """Makes the reply part of the run, if evidence has one. Call it in a transaction."""
        if stored := self._reuse.stored_for(asked):
            self._enter(asked, stored, drawn=False)
        return stored

    def never_reached(self, slot: Slot, ended: Break) -> None:
        grade = StoredGrade(None, ended.reason, None)
        self._add_grade(slot, UNREACHED_TURN, ended.stored.id, grade, drawn=False)
        self._preserve(slot, UNREACHED_TURN, ended.stored, grade)

    def draw(
        self, batch: Sequence[_Asked], replied: Callable[[], None]
    ) -> list[tuple[_Asked, StoredReply]]:
        """One call to the model. A request that is in the batch twice is sent once."""
        wanted = [self._reuse.request(asked) for asked in batch]
        alike: dict[bytes, list[int]] = defaultdict(list)
        for index, request in enumerate(wanted):
            alike[request_key(self._reuse.model, request)].append(index)
        # The one that reads furthest is drawn, since its reply serves the others too.
        groups = [
            sorted(group, key=lambda index: -(wanted[index].within or math.inf))
            for group in alike.values()
        ]
        requests = [wanted[group[0]] for group in groups]
        if self._cuts:
            self._cuts.remind(max(asked.key.depth for asked in batch))
        answers: dict[int, StoredReply] = {}
        with self._same_model, closing(self._model.generate(requests)) as replies:
            for sent, reply in replies:
                self._same_model.check()
                with self._store.transaction():
                    stored = self._add_reply(requests[sent], reply)
                    for index in groups[sent]:
                        answers[index] = stored
                        self._enter(batch[index], stored, drawn=index == groups[sent][0])
                    if len(answers) == len(batch) or time.monotonic() >= self._progress_due:
                        self._store.runs.note_progress(self._run, self._seconds())
                        self._progress_due = time.monotonic() + _SECONDS_UNNOTED
                replied()
        return [(asked, answers[index]) for index, asked in enumerate(batch)]

    def review(self) -> list[Step]:
        """Withdraw replies now known to have had their prompts cut. Gives the steps among them."""
        steps = []
        self.judge()
        with self._store.transaction():
            for asked, marked, drawn in self._cuts.newly_cut() if self._cuts else ():
                stored = self._add_reply(self._reuse.request(asked), marked)
                self._enter(asked, stored, drawn=drawn)
                if isinstance(asked, Step):
                    steps.append((asked, stored))
            for step, stored in steps:
                self._withdraw_what_rests_on(step, stored)
            # A grading that another command has added meanwhile lacks the replies since.
            self._store.runs.make_latest(self._run, self._grading)
        self.judge()
        return [step for step, _ in steps]

    def finish(self) -> None:
        with self._store.transaction():
            self._store.runs.note_progress(self._run, self._seconds(), finished=True)

    def judge(self) -> None:
        """Grade the replies that wait for a judge. Call it outside any transaction."""
        for probe in list(self._unjudged):
            waiting = self._unjudged.pop(probe)
            answered = [_answered(asked, stored) for asked, stored, _ in waiting]
            grades = self._grader.grade(probe, answered)
            with self._store.transaction():
                for (asked, stored, drawn), grade in zip(waiting, grades, strict=True):
                    self._end_trial(asked, stored, grade, drawn=drawn)

    def _withdraw_what_rests_on(self, step: Step, stored: StoredReply) -> None:
        grade = StoredGrade(None, step.fault(stored.reply) or "", None)
        for key, slot in self._graded[step.history, step.key.repeat].items():
            if rests_on(step.key, slot.depth, slot.boundary):
                self._add_grade(slot, key.turn, stored.id, grade, drawn=False)
                self._preserve(slot, UNREACHED_TURN, stored, grade)

    def _add_reply(self, request: Request, reply: Reply) -> StoredReply:
        replies = self._store.replies
        add = replies.add if self._keep == "all" else replies.hold
        return add(self._reuse.model, request, reply)

    def _enter(self, asked: PlannedTrial | Step, stored: StoredReply, *, drawn: bool) -> None:
        """Make the reply part of the run, with its grade if it ends a trial."""
        if self._cuts:
            self._cuts.add(Entered(asked, stored.reply, drawn), stored.id)
        if isinstance(asked, Step):
            self._graded.setdefault((asked.history, asked.key.repeat), {})
            self._store.runs.add_turn(
                self._run, asked.key, wording=0, history=asked.history, reply=stored.id, drawn=drawn
            )
            return
        slot = asked.slot
        if asked.goes_on_after(stored.reply):
            self._add_turn(slot, asked.key, stored.id, drawn=drawn)
            self._setup[asked.key] = stored.id
            return
        if is_judged(slot.probe.check):
            self._add_turn(slot, asked.key, stored.id, drawn=drawn)
            self._unjudged[slot.probe.id].append((asked, stored, drawn))
            return
        (grade,) = self._grader.grade(slot.probe.id, [_answered(asked, stored)])
        self._end_trial(asked, stored, grade, drawn=drawn)

    def _end_trial(
        self, asked: PlannedTrial, stored: StoredReply, grade: StoredGrade, *, drawn: bool
    ) -> None:
        slot = asked.slot
        self._add_grade(slot, asked.turn, stored.id, grade, drawn=drawn)
        self._preserve(asked, asked.turn, stored, grade)
        if stored.kept or keeps(self._keep, grade.passed):
            self._notes.keep(asked.prompt)
        if (slot.history, slot.repeat) in self._graded:
            self._graded[slot.history, slot.repeat][asked.key] = slot

    def _preserve(
        self, trial: PlannedTrial | Slot, turn: int, stored: StoredReply, grade: StoredGrade
    ) -> None:
        """Keep what a later run needs of this trial, and what the setting allows of its text."""
        slot = trial if isinstance(trial, Slot) else trial.slot
        setup = [self._setup[slot.key(earlier)] for earlier in range(turn)]
        self._recall.note(trial, turn, setup, stored.id, grade.as_kept(self._keep))
        if keeps(self._keep, grade.passed) and not stored.kept:
            self._store.replies.keep_failure(stored.id)

    def _add_turn(self, slot: Slot, key: TurnKey, reply: int, *, drawn: bool) -> int:
        return self._store.runs.add_turn(
            self._run, key, wording=slot.wording, history=slot.history, reply=reply, drawn=drawn
        )

    def _add_grade(
        self, slot: Slot, turn: int, reply: int, grade: StoredGrade, *, drawn: bool
    ) -> None:
        turn_id = self._add_turn(slot, slot.key(turn), reply, drawn=drawn)
        self._store.runs.add_grade(self._grading, turn_id, grade.as_kept(self._keep))
        if slot.arm == MAIN_ARM:
            self.outcomes[slot.cell][slot.repeat] = grade.passed

    def _seconds(self) -> float:
        return self._run.seconds + time.monotonic() - self._began


def _answered(
    asked: PlannedTrial, stored: StoredReply
) -> tuple[tuple[Message, ...], Note, StoredReply]:
    prompt = asked.prompt
    return prompt.messages, Note(prompt.late_note, prompt.retrieved), stored

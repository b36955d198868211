"""Getting a reply for each trial, from evidence or from the model, and storing it at once."""

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing

from offbook.evidence.replies import StoredReply
from offbook.evidence.runs import StoredRun
from offbook.evidence.store import Store
from offbook.models.seam import Model, Reply, WatchesForCuts
from offbook.run.grading import Grader
from offbook.run.reuse import Reuse
from offbook.run.schedule import PlannedTrial


class Sitting:
    """One command's work on a run."""

    def __init__(
        self, store: Store, run: StoredRun, grading: int, reuse: Reuse, grader: Grader
    ) -> None:
        self._store = store
        self._run = run
        self._grading = grading
        self._reuse = reuse
        self._grader = grader
        self._began = time.monotonic()
        self._counted: dict[int, tuple[PlannedTrial, int]] = {}
        """Stored prompts that arrived whole, with the tokens that the back end counted."""
        self._graded: dict[int, tuple[PlannedTrial, Reply, bool]] = {}
        """By turn, with whether this sitting drew the reply."""

    def take_stored(self, trials: Iterable[PlannedTrial]) -> list[PlannedTrial]:
        """Take each trial as far as evidence goes, and return those that need the model."""
        with self._store.transaction():
            return [left for trial in trials if (left := self._reuse.follow(trial, self._enter))]

    def draw(
        self, model: Model, trials: Sequence[PlannedTrial], replied: Callable[[], None]
    ) -> None:
        while trials:
            if isinstance(model, WatchesForCuts):
                self._remind(model, trials[0].depth)
            requests = [self._reuse.request(trial) for trial in trials]
            going_on = []
            with closing(model.generate(requests)) as replies:
                for index, reply in replies:
                    with self._store.transaction():
                        stored = self._store.replies.add(self._reuse.model, requests[index], reply)
                        self._enter(trials[index], stored, drawn=True)
                        self._store.runs.note_progress(self._run, self._seconds())
                    if trials[index].goes_on_after(reply):
                        going_on.append((index, reply.text))
                    replied()
            trials = self.take_stored([trials[i].after(text) for i, text in sorted(going_on)])
        with self._store.transaction():
            if isinstance(model, WatchesForCuts):
                self._withdraw_cut(model)
            # A grading that another command has added meanwhile lacks the replies since.
            self._store.runs.make_latest(self._run, self._grading)

    def finish(self) -> None:
        with self._store.transaction():
            self._store.runs.note_progress(self._run, self._seconds(), finished=True)

    def _remind(self, model: WatchesForCuts, depth: int) -> None:
        """Give the model what it would have seen by this depth, had it drawn every reply."""
        for prompt, (trial, tokens) in list(self._counted.items()):
            if trial.depth <= depth:
                model.remember(trial.prompt.messages, tokens)
                del self._counted[prompt]

    def _withdraw_cut(self, model: WatchesForCuts) -> None:
        """A deeper prompt can reveal the size at which a shallower one was already being cut."""
        for trial, reply, drawn in list(self._graded.values()):
            if (marked := model.reconsider(trial.prompt.messages, reply)) != reply:
                request = self._reuse.request(trial)
                stored = self._store.replies.add(self._reuse.model, request, marked)
                self._enter(trial, stored, drawn=drawn)

    def _enter(self, trial: PlannedTrial, stored: StoredReply, *, drawn: bool = False) -> None:
        """Make the reply part of the run, with its grade if it ends the trial."""
        turn = self._store.runs.add_turn(
            self._run,
            trial.key,
            wording=trial.wording,
            history=trial.history,
            reply=stored.id,
            drawn=drawn,
        )
        if not drawn and stored.reply.prompt_tokens and stored.reply.finish != "prompt_cut":
            self._counted[stored.prompt] = trial, stored.reply.prompt_tokens
        if not trial.goes_on_after(stored.reply):
            (grade,) = self._grader.grade(trial.probe.id, [(trial.prompt.messages, stored.reply)])
            self._store.runs.add_grade(self._grading, turn, grade)
            self._graded[turn] = trial, stored.reply, drawn

    def _seconds(self) -> float:
        return self._run.seconds + time.monotonic() - self._began

"""When a stored trial stands in for a new one. Part of one never does: its session is gone."""

from typing import NamedTuple

from offbook.character.identity import card_hash
from offbook.evidence.replies import StoredReply
from offbook.evidence.runs import StoredGrade
from offbook.evidence.store import Store
from offbook.evidence.trials import StoredTrial
from offbook.hashing import digest
from offbook.models.seam import Request
from offbook.run.apps.layout import AppLayout
from offbook.run.grading import Grader
from offbook.run.recall import drawn_again
from offbook.run.reuse import RETRIED, Reuse
from offbook.run.schedule import UNREACHED_TURN, Slot


class Found(NamedTuple):
    trial: StoredTrial
    grade: StoredGrade | None
    """None if its text is stored, so that any check can read it."""

    @property
    def replies(self) -> int:
        return len(self.trial.setup) + (self.trial.turn != UNREACHED_TURN)


class AppReuse:
    def __init__(self, layout: AppLayout, reuse: Reuse, store: Store, grader: Grader) -> None:
        self._layout = layout
        self._job = job = layout.job
        self._reuse = reuse
        self._store = store
        self._grader = grader
        self._drawn_again: dict[str, None] = {}
        self.run_seed = reuse.run_seed
        # The whole card, since an app may read any field of it.
        self.key = digest(reuse.model, card_hash(job.character), job.user, job.greeting, job.seed)
        """What replies are stored under."""

    def identity(self, slot: Slot) -> bytes:
        layout = self._layout
        talk = layout.talk(slot, self.run_seed)
        given = [each.content for each in talk.opening.history]
        shared = (
            layout.shared_talk(slot.history, slot.depth, self.run_seed).turns
            if layout.shares_histories
            else ()
        )
        said = talk.opening.seed, given, shared, talk.turns, talk.resume_before
        return bytes.fromhex(digest(self.key, slot.probe.id, said))

    def find(self, slot: Slot) -> Found | None:
        text_is_gone = False
        for trial in self._store.trials.find(self.identity(slot)):
            last = trial.last
            if self._is_retried(last):
                return None
            if last.key:
                return Found(trial, None)
            grade = self._store.trials.grade(last.id, self._grader.basis(slot.probe.id))
            if grade and self._reuse.judges_again(slot.probe, last.reply, grade):
                return None
            if grade and self._job.keep != "all":
                return Found(trial, grade)
            text_is_gone = True
        if text_is_gone:
            self._drawn_again[slot.probe.id] = None
        return None

    def reply_to(self, request: Request) -> StoredReply | None:
        """For a shared history, which any session can be given."""
        stored = self._store.replies.find(self.key, request)
        return None if stored and self._is_retried(stored) else stored

    @property
    def notices(self) -> tuple[str, ...]:
        return drawn_again(self._drawn_again, self._job.keep)

    def _is_retried(self, stored: StoredReply) -> bool:
        return self._job.retry_errors and stored.reply.finish in RETRIED

"""When a stored reply stands in for a new one."""

import time
from collections.abc import Callable
from dataclasses import asdict

from offbook.evidence.replies import StoredReply
from offbook.evidence.runs import StoredRun
from offbook.evidence.store import Store
from offbook.hashing import digest, seed_from
from offbook.models.seam import ModelInfo, Reply, Request
from offbook.run.job import Job
from offbook.run.records import RunRecord
from offbook.run.schedule import PlannedTrial
from offbook.text import count_words

# Behind a mere name the weights can change at any time, and nothing would show it.
NAME_ONLY_SECONDS = 24 * 60 * 60
RETRIED = ("error", "prompt_cut")


class Reuse:
    """Decides which run a job continues, which seeds it takes, and which replies it has."""

    def __init__(self, job: Job, info: ModelInfo, record: RunRecord, store: Store) -> None:
        self._store = store
        self._retry_errors = job.retry_errors
        self._since = 0 if info.weights_known else time.time() - NAME_ONLY_SECONDS
        self.model = digest(info.identity, asdict(info.sampler))
        self.fingerprint = _fingerprint(self.model, record)
        self.unfinished = self._unfinished_run(job)
        self.draw = self._choose_draw(job)
        self._run_seed = seed_from(job.seed, self.draw)
        turns = store.runs.turns(self.unfinished) if self.unfinished else []
        self._own = {turn.key: turn.stored for turn in turns}

    def request(self, trial: PlannedTrial) -> Request:
        return trial.request(self._run_seed)

    def follow(
        self,
        trial: PlannedTrial,
        found: Callable[[PlannedTrial, StoredReply], None] = lambda *_: None,
    ) -> PlannedTrial | None:
        """The trial at its first turn with no stored reply; None if evidence has them all."""
        while stored := self._find(trial, self.request(trial)):
            found(trial, stored)
            if not trial.goes_on_after(stored.reply):
                return None
            trial = trial.after(stored.reply.text)
        return trial

    def _find(self, trial: PlannedTrial, request: Request) -> StoredReply | None:
        stored = self._store.replies.find(self.model, request, since=self._since)
        # An unfinished run keeps its own replies, however old they are.
        own = self._own.get(trial.key)
        if own and not stored and self._store.replies.messages(own.prompt) == request.messages:
            stored = own
        return stored if stored and self._serves(stored.reply, request) else None

    def _serves(self, reply: Reply, request: Request) -> bool:
        if reply.finish == "within":
            return request.within is not None and count_words(reply.text) >= request.within
        return not (self._retry_errors and reply.finish in RETRIED)

    def _unfinished_run(self, job: Job) -> StoredRun | None:
        run = self._store.runs.latest(fingerprint=self.fingerprint)
        # --fresh continues only a run that was itself begun fresh: that is "the same command".
        return run if run and not run.finished and (run.fresh or not job.fresh) else None

    def _choose_draw(self, job: Job) -> int:
        if self.unfinished:
            return self.unfinished.draw
        if job.fresh:
            return self._store.runs.unused_draw()
        # Staying with the last draw means that nobody rolls again, or rolls back, by accident.
        last = self._store.runs.latest(card_id=job.character.id, model=self.model)
        return last.draw if last else 0


def _fingerprint(model: str, record: RunRecord) -> str:
    conditions = record.conditions
    return digest(
        model,
        conditions.card_hash,
        conditions.suite_hash,
        conditions.template_version,
        conditions.context_tokens,
        conditions.seed,
        conditions.user,
        record.model_dump(mode="json", include={"app", "greeting", "probes"}),
    )

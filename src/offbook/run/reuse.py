"""When a stored reply stands in for a new one."""

import math
import time
from collections.abc import Iterator
from dataclasses import asdict
from functools import cache

from offbook.checks.building import is_judged
from offbook.evidence.replies import StoredReply, request_key
from offbook.evidence.runs import StoredGrade, StoredRun
from offbook.evidence.store import Store
from offbook.evidence.trials import StoredTrial
from offbook.hashing import digest, seed_from
from offbook.models.seam import NAME_ONLY_SECONDS, ModelInfo, Reply, Request
from offbook.run.histories import Step
from offbook.run.job import Job
from offbook.run.records import RunRecord
from offbook.run.schedule import UNREACHED_TURN, PlannedTrial
from offbook.suite.schema import Probe
from offbook.text import count_words

RETRIED = ("error", "prompt_cut")


class Reuse:
    """Decides which run a job continues, which seeds it takes, and which replies it has."""

    def __init__(
        self,
        job: Job,
        info: ModelInfo,
        record: RunRecord,
        store: Store,
        *,
        draw: int | None = None,
        may_resume: bool = True,
    ) -> None:
        self._store = store
        self._retry_errors = job.retry_errors
        self._seeds_rule = job.pack.backend == "hf"
        self._any_stopped_at = cache(store.replies.any_stopped_at)
        self._since = reusable_since(info)
        self.model = model_key(info)
        self.fingerprint = run_fingerprint(self.model, record)
        self.unfinished = self._unfinished_run(job, draw) if may_resume else None
        self.draw = self._choose_draw(job) if draw is None else draw
        self.run_seed = seed_from(job.seed, self.draw)
        # Those that have not expired are found like any other reply.
        turns = store.runs.turns(self.unfinished, before=self._since) if self.unfinished else []
        self._own = {turn.key: turn.stored for turn in turns}
        self._own_ids = {turn.stored.id for turn in turns}

    def request(self, asked: PlannedTrial | Step) -> Request:
        return asked.request(self.run_seed)

    def stored_for(self, asked: PlannedTrial | Step) -> StoredReply | None:
        request = self.request(asked)
        stored = self._store.replies.find(self.model, request, since=self._since)
        # An unfinished run keeps its own replies, however old they are.
        own = self._own.get(asked.key)
        if own and not stored and own.key == request_key(self.model, request):
            stored = own
        if stored and self._retry_errors and isinstance(asked, Step) and asked.fault(stored.reply):
            return None
        return stored if stored and self._serves(stored, request) else None

    def trials_for(self, identity: bytes) -> Iterator[StoredTrial]:
        """Newest first. They expire, and are retried, just as replies are."""
        for trial in self._store.trials.find(identity):
            failed = trial.turn == UNREACHED_TURN or trial.last.reply.finish in RETRIED
            if failed and self._retry_errors:
                return
            if trial.created >= self._since or trial.last.id in self._own_ids:
                yield trial

    def judges_again(self, probe: Probe, reply: Reply, grade: StoredGrade) -> bool:
        """`--retry-errors` is also for a whole reply that its judge left unscored."""
        unjudged = grade.passed is None and reply.finish in ("stop", "within")
        return self._retry_errors and unjudged and is_judged(probe.check)

    def _serves(self, stored: StoredReply, request: Request) -> bool:
        if self._retry_errors and stored.reply.finish in RETRIED:
            return False
        if stored.within and stored.within < (request.within or math.inf) and not self._seeds_rule:
            # A server may ignore seeds. To keep the replies that ended early, and draw only the
            # long ones again, would then tilt the rate towards that of short replies.
            return not self._any_stopped_at(stored.within)
        return goes_far_enough(stored.reply, request.within)

    def _unfinished_run(self, job: Job, draw: int | None) -> StoredRun | None:
        run = self._store.runs.latest(fingerprint=self.fingerprint)
        if not run or run.finished:
            return None
        if draw is not None:
            return run if run.draw == draw else None
        # --fresh continues only a run that was itself begun fresh: that is "the same command".
        return run if run.fresh or not job.fresh else None

    def _choose_draw(self, job: Job) -> int:
        if self.unfinished:
            return self.unfinished.draw
        if job.fresh:
            return self._store.runs.unused_draw()
        # Staying with the last draw means that nobody rolls again, or rolls back, by accident.
        return self._store.runs.draw_in_use(card_id=job.character.id, model=self.model)


def model_key(info: ModelInfo) -> str:
    """What evidence knows a model by."""
    return digest(info.identity, asdict(info.sampler))


def reusable_since(info: ModelInfo) -> float:
    return 0 if info.weights_known else time.time() - NAME_ONLY_SECONDS


def goes_far_enough(reply: Reply, within: int | None) -> bool:
    """False if it was stopped early for a check that read less than this one does."""
    return reply.finish != "within" or (within is not None and count_words(reply.text) >= within)


def run_fingerprint(model: str, record: RunRecord) -> str:
    conditions = record.conditions
    # Only where set, so that a run from before there were gates keeps its fingerprint.
    in_a_gate = filter(None, (record.sequential, record.reference, record.purpose))
    on_an_app = [conditions.adapter.real_turns] if conditions.adapter else []
    return digest(
        model,
        conditions.card_hash,
        conditions.suite_hash,
        conditions.template_version,
        conditions.context_tokens,
        conditions.seed,
        conditions.user,
        record.model_dump(mode="json", include={"app", "greeting", "probes"}),
        *in_a_gate,
        *on_an_app,
        *([conditions.logs.hash] if conditions.logs else []),
    )

"""A bench run from start to finish. Each reply is stored, with its grades, as it arrives."""

import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace

from offbook.bench.continuing import answered_as, begin_or_continue, record_for
from offbook.bench.grading import GRADER, grade
from offbook.bench.job import BenchJob
from offbook.bench.loading import ends_dialogue, load_run, record_of
from offbook.bench.players import Player, Thread
from offbook.bench.records import stored_grades
from offbook.bench.results import BenchRun
from offbook.errors import StoreError
from offbook.evidence.benches import BenchTurn, Place
from offbook.evidence.replies import StoredReply
from offbook.evidence.store import Store
from offbook.hashing import seed_from
from offbook.models.changing import OtherModelsRepliesError, SameModel
from offbook.models.seam import Message, Request
from offbook.run.reuse import RETRIED


class BenchWatcher:
    """Hears nothing; a progress display overrides what it needs."""

    def started(self, run: str, notices: Sequence[str]) -> None: ...

    def advanced(self, doing: str, done: int) -> None:
        """`done` counts the replies drawn, reused or skipped."""


def run_bench(job: BenchJob, player: Player, watcher: BenchWatcher | None = None) -> BenchRun:
    watcher = watcher or BenchWatcher()
    try:
        return _play(job, player, watcher)
    except OtherModelsRepliesError as change:
        if job.resume is not None:
            raise
        logging.getLogger("offbook").warning(change.notice)
    return _play(replace(job, fresh=True), player, watcher)


def _play(job: BenchJob, player: Player, watcher: BenchWatcher) -> BenchRun:
    with Store(job.store) as store:
        sitting = _Sitting(job, player, store, watcher)
        # A repeat at a time, so that the dialogues under way fit in a prefix cache.
        for repeat in range(job.plan.repeats):
            sitting.play(repeat)
        return load_run(store, sitting.finish())


class _Sitting:
    def __init__(self, job: BenchJob, player: Player, store: Store, watcher: BenchWatcher) -> None:
        self._job, self._player, self._store, self._watcher = job, player, store, watcher
        self._corpus = job.plan.corpus
        record = record_for(job, player)
        with store.transaction():
            self._bench = begin_or_continue(store, job, record, player.reusable_since)
        self._same_model = SameModel(
            player.answers_as,
            answered_as(store, self._bench),
            note=lambda name: self._amend(answered_as=name),
            abandon=lambda: self._amend(abandoned=True),
        )
        self._turns = store.benches.turns(self._bench.id)
        self._began = time.monotonic()
        self._done = self._played_again = 0
        self._entered: list[tuple[Thread, str, Request]] = []
        """Each thread as it stood when a reply was entered, in the order of its turns."""
        watcher.started(self._bench.name, record.notices)

    def play(self, repeat: int) -> None:
        run_seed = seed_from(self._job.seed, self._bench.draw)
        threads = [
            Thread(
                item=item, role=self._corpus.role(item.character), repeat=repeat, run_seed=run_seed
            )
            for item in self._corpus.items
        ]
        with self._writing():
            threads = [thread for thread in threads if self._follow_evidence(thread)]
        for thread in threads:
            if not self._player.can_continue(thread):
                self._begin_again(thread)
        while threads:
            threads = self._draw(threads)
        self._withdraw_cut_prompts()

    def finish(self) -> str:
        """A server may have refused a setting by now, or shown more of itself."""
        record = record_of(self._bench)
        about, then = self._player.describe(), record.conditions
        conditions = then = replace(then, prices=about.prices or then.prices)
        if any(turn.drawn_in == self._bench.worked for turn in self._turns.values()):
            conditions = replace(then, sampler=about.sampler, details=then.details | about.details)
        notices = list(record.notices)
        if self._played_again:
            notices.append(
                f"Replies drawn again: {self._played_again:,}. The app could neither resume their "
                "dialogues nor accept a history, so those began anew."
            )
        changes = {"conditions": conditions, "grader": GRADER, "notices": tuple(notices)}
        record = record.model_copy(update=changes)
        with self._writing():
            finished = self._bench._replace(finished=True, record=record.model_dump_json())
            self._store.benches.save(finished)
        return self._bench.name

    def _amend(self, **changes: object) -> None:
        record = record_of(self._bench).model_copy(update=changes)
        self._bench = self._bench._replace(record=record.model_dump_json())
        with self._writing():
            self._store.benches.save(self._bench)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """Two commands on one run would splice their dialogues, so the later one has it."""
        with self._store.transaction():
            if not self._store.benches.is_held(self._bench):
                raise StoreError(
                    f"Another command has taken over run {self._bench.name}, so this one stops. "
                    "The replies so far are stored, and the other goes on from them."
                )
            yield

    def _follow_evidence(self, thread: Thread) -> bool:
        """Takes it as far as stored replies go. False if that is its end."""
        while turn := self._stored(thread):
            thread.session = turn.session
            if not self._enter(thread, turn):
                return False
        return True

    def _stored(self, thread: Thread) -> BenchTurn | None:
        turn = self._turns.get(_place(thread))
        if turn and not self._is_retried(turn.stored):
            return turn
        key, request = self._player.request(thread)
        stored = self._store.replies.find(key, request, since=self._player.reusable_since)
        if stored is None or self._is_retried(stored):
            return None
        return BenchTurn(stored, None, self._store.benches.seconds_for(stored.id), None, None)

    def _is_retried(self, stored: StoredReply) -> bool:
        return self._job.retry_errors and stored.reply.finish in RETRIED

    def _begin_again(self, thread: Thread) -> None:
        self._played_again += thread.number - 1
        self._done -= thread.number - 1
        thread.history = ()
        with self._writing():
            self._store.benches.drop_turns(self._bench.id, _place(thread))

    def _draw(self, threads: Sequence[Thread]) -> list[Thread]:
        """The next turn of each, in one batch. Gives those that go on."""
        turn_number = min(thread.number for thread in threads)
        doing = f"Turn {turn_number}"
        if self._job.plan.repeats > 1:
            doing = f"Repeat {threads[0].repeat + 1}, {doing.lower()}"
        self._watcher.advanced(doing, self._done)
        going_on = set()
        with self._same_model, closing(self._player.play(threads)) as answers:
            for at, answer in answers:
                self._same_model.check()
                thread, reply = threads[at], answer.reply
                with self._writing():
                    key, request = self._player.request(thread)
                    stored = self._store.replies.add(key, request, reply, answer.prompt)
                    turn = BenchTurn(
                        stored, self._bench.worked, reply.seconds, thread.session, None
                    )
                    if self._enter(thread, turn):
                        going_on.add(at)
                    seconds = self._bench.seconds + time.monotonic() - self._began
                    self._store.benches.note_seconds(self._bench.id, seconds)
                if at not in going_on:
                    self._player.end(thread)
                self._watcher.advanced(doing, self._done)
        return [threads[at] for at in sorted(going_on)]

    def _enter(self, thread: Thread, turn: BenchTurn) -> bool:
        """Makes the reply part of the run. False if the thread ends with it."""
        item, stored = thread.item, turn.stored
        self._entered.append((replace(thread), *self._player.request(thread)))
        prompt = self._store.replies.messages(stored.prompt)
        grades = grade(self._corpus, item, item.turns[thread.number - 1], prompt, stored.reply)
        turn = turn._replace(grades=stored_grades(grades))
        self._turns[_place(thread)] = turn
        self._store.benches.put_turn(self._bench.id, _place(thread), turn)
        if ends_dialogue(turn) or thread.number == len(item.turns):
            self._done += len(item.turns) - thread.number + 1
            return False
        self._done += 1
        thread.history = *thread.conversation, Message("assistant", stored.reply.text)
        return True

    def _withdraw_cut_prompts(self) -> None:
        """A long dialogue can reveal the size at which a server was already cutting prompts."""
        entered, self._entered = self._entered, []
        # Latest first, so that the earliest cut in a dialogue is the one that stands.
        for thread, key, request in reversed(entered):
            turn = self._turns[_place(thread)]
            reply = self._player.reconsider(request, turn.stored.reply)
            if reply.finish != turn.stored.reply.finish:
                with self._writing():
                    stored = self._store.replies.add(key, request, reply)
                    self._store.benches.drop_turns(self._bench.id, _place(thread))
                    withdrawn = turn._replace(stored=stored, grades=None)
                    self._store.benches.put_turn(self._bench.id, _place(thread), withdrawn)


def _place(thread: Thread) -> Place:
    return Place(thread.item.id, thread.repeat, thread.number)

"""Sending a batch to a server: a few requests at a time, again where that may help.

A request is sent only while the caller is asking for a reply, and holds its place until the caller
has taken that reply. So a killed run loses no more replies than there are places.
"""

import heapq
import queue
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal, Protocol

from offbook.errors import ModelError
from offbook.models import health
from offbook.models.caching import PromptCache
from offbook.models.events import Assembly
from offbook.models.failures import NEVER_THE_PROMPT, TRIED_AGAIN, Failure
from offbook.models.seam import Reply, Request
from offbook.models.spending import Meter
from offbook.models.transport import Response, Transport

Outcome = Reply | Failure | Literal["again"]
"""`again` means that the server's answer changed what should be sent."""

Rigour = Literal["whole", "shape", "none"]
"""How much of a request's schema is sent."""

Numbered = list[tuple[int, Request]]
Landed = queue.SimpleQueue[Future[Response]]

TICK = 0.2  # On Windows, Ctrl-C is noticed only between waits.
FEWEST_BEGUN = 4
"""However low the concurrency, so that one bad prompt does not hold up the rest."""
LOOK_AHEAD = 256
"""How far to look for a request that need not wait for another to fill the prompt cache."""

_interrupt: ContextVar[Callable[[], None]] = ContextVar("interrupt", default=lambda: None)


@contextmanager
def interrupted_by(interrupt: Callable[[], None]) -> Iterator[None]:
    """For a thread that Ctrl-C cannot reach. It is called while a batch waits, and may raise."""
    token = _interrupt.set(interrupt)
    try:
        yield
    finally:
        _interrupt.reset(token)


def heed_interrupt() -> None:
    _interrupt.get()()


@dataclass(frozen=True, slots=True)
class Sent:
    request: Request
    path: str
    body: dict[str, object]
    cap: int
    assembly: Assembly | None = None
    """Only if the answer is to be streamed."""
    wanted: Request | None = None
    """The caller's own, if it has a schema. `request` holds only as much of that as is sent."""
    rigour: Rigour = "whole"


class Server(Protocol):
    transport: Transport
    health: health.Health
    concurrency: int
    meter: Meter
    cache: PromptCache | None

    def compose(self, request: Request) -> Sent: ...

    def compose_check(self) -> Sent:
        """A small request that a working server would answer."""
        ...

    def send(self, sent: Sent) -> Future[Response]: ...

    def interpret(self, sent: Sent, response: Response) -> Outcome: ...


@dataclass(order=True, slots=True)
class _Job:
    due: float
    index: int
    request: Request = field(compare=False)
    failures: int = 0
    failed_at: float = float("-inf")


@dataclass(frozen=True, slots=True)
class _Flight:
    job: _Job | None
    """None for a check of the server."""
    sent: Sent
    at: float
    hold: float
    """The money set aside for it."""


class Dispatch:
    """`replies` drives it alone. The other public methods are for driving several in one loop."""

    def __init__(self, server: Server, requests: Numbered, together: int, landed: Landed):
        """The first `together` requests are all heard from before any reply is given."""
        self.has_peers = False
        """Whether another server would take the requests that this one cannot answer."""
        self._server = server
        self._health = server.health
        self._health.streak = 0
        self._owed = dict(requests)
        self._unsent = deque(_Job(0, index, request) for index, request in requests)
        self._waiting: list[_Job] = []
        self._flying: dict[Future[Response], _Flight] = {}
        self._landed = landed
        self._ready: deque[tuple[int, Reply]] = deque()
        self._awaited = {index for index, _ in requests[:together]}
        # Failed for good, but not yet known to be the prompt's fault rather than the server's.
        self._unexplained: list[tuple[_Job, Failure]] = []
        self._places = float(server.concurrency)
        self._paused_until = 0.0

    def replies(self) -> Generator[tuple[int, Reply], None, None]:
        try:
            while self.unfinished:
                if ready := self.pop_ready():
                    yield ready
                    continue
                heed_interrupt()
                self.launch()
                with suppress(queue.Empty):
                    self.land(self._landed.get(timeout=self.seconds_to_wait))
        finally:
            self.abandon()

    @property
    def unfinished(self) -> bool:
        return bool(self._ready or self._busy or self._unexplained)

    @property
    def unsent(self) -> int:
        return len(self._unsent)

    @property
    def has_room(self) -> bool:
        """Whether it works, and has a free place with nothing to put in it."""
        taken = len(self._flying) + len(self._ready)
        return not (self._unsent or self._health.streak) and taken < int(self._places)

    @property
    def has_paid_work(self) -> bool:
        return bool(self._flying or self._ready)

    @property
    def seconds_to_wait(self) -> float:
        if self._ready and not self._flying:
            return 0
        next_due = self._waiting[0].due if self._waiting and not self._may_begin_another else 0
        delay = max(next_due, self._paused_until) - time.perf_counter()
        return min(delay, TICK) if delay > 0 else TICK if self._flying else 0

    def pop_ready(self) -> tuple[int, Reply] | None:
        if not self._ready or (self._awaited and self._flying):
            return None
        del self._owed[self._ready[0][0]]
        return self._ready.popleft()

    def take(self, requests: Numbered) -> None:
        self._owed.update(requests)
        self._unsent.extend(_Job(0, index, request) for index, request in requests)

    def part_with_some(self) -> Numbered:
        """The last that it would have sent, all with one history, and half of them at most."""
        jobs: list[_Job] = []
        while len(jobs) < len(self._unsent) and (
            not jobs or self._unsent[-1].request.messages[:-1] == jobs[0].request.messages[:-1]
        ):
            jobs.append(self._unsent.pop())
            self._awaited.discard(jobs[-1].index)
        return [(job.index, self._owed.pop(job.index)) for job in reversed(jobs)]

    def abandon(self) -> Numbered:
        """Stop the work, and give the requests that have no reply."""
        for future, flight in self._flying.items():
            future.cancel()
            self._server.meter.release(flight.hold)
            self._server.meter.charge(flight.sent.request, flight.sent.cap, None)
        for work in (self._flying, self._unsent, self._waiting, self._unexplained):
            work.clear()
        unanswered = self._owed.keys() - {index for index, _ in self._ready}
        return [(index, self._owed.pop(index)) for index in sorted(unanswered)]

    @property
    def _busy(self) -> bool:
        return bool(self._flying or self._unsent or self._waiting)

    @property
    def _may_begin_another(self) -> bool:
        """While a server is failing, sending it new requests instead would be no back-off."""
        begun = len(self._flying) + len(self._waiting) if self._health.streak else 0
        return bool(self._unsent) and begun < max(self._server.concurrency, FEWEST_BEGUN)

    def launch(self) -> None:
        now = time.perf_counter()
        # A request that another server might answer is given up only after a check of this one.
        trusted = self._health.has_replied and not (self._health.in_doubt or self.has_peers)
        if not self._busy and (trusted or not self._unexplained):
            self._release_failures(everything=True)
            return
        places = 1 if self._health.in_doubt else int(self._places)
        while now >= self._paused_until and len(self._flying) + len(self._ready) < places:
            if self._needs_check():
                self._send(None, self._server.compose_check())
                return
            if self._waiting and self._waiting[0].due <= now:
                if not self._send_job(self._waiting[0]):
                    return
                heapq.heappop(self._waiting)
            elif self._may_begin_another and (place := self._next_unsent()) is not None:
                if not self._send_job(self._unsent[place]):
                    return
                del self._unsent[place]
            else:
                return

    def _next_unsent(self) -> int | None:
        """A prefix can be read from the cache only once the first request with it is answered."""
        if not (cache := self._server.cache):
            return 0
        flying = (flight.sent.request.messages for flight in self._flying.values())
        awaited = {key for messages in flying for key in cache.unwritten(messages)}
        free = (
            place
            for place, job in enumerate(islice(self._unsent, LOOK_AHEAD))
            if awaited.isdisjoint(cache.unwritten(job.request.messages))
        )
        return next(free, None)

    def _needs_check(self) -> bool:
        """Whether only a request known to be good can tell a bad prompt from a bad server."""
        failure = self._health.last_failure
        if not self._busy:
            return True
        if not (self._health.in_doubt and failure) or failure.kind in NEVER_THE_PROMPT:
            return False
        return failure.kind != "passing" or self._health.failing_for >= health.LONGEST_WAIT / 2

    def _send_job(self, job: _Job) -> bool:
        return self._send(job, self._server.compose(job.request))

    def _send(self, job: _Job | None, sent: Sent) -> bool:
        """False if it cannot be paid for yet. Whatever is in flight is given before stopping."""
        hold = self._server.meter.reserve(sent.request, sent.cap)
        if hold is None:
            if self.has_paid_work:
                return False
            raise self._server.meter.refusal(sent.request, sent.cap)
        at = time.perf_counter()
        future = self._server.send(sent)
        self._flying[future] = _Flight(job, sent, at, hold)
        future.add_done_callback(self._landed.put)
        return True

    def land(self, future: Future[Response]) -> None:
        """Does nothing with an answer that it is not waiting for."""
        if not (flight := self._flying.pop(future, None)):
            return
        self._server.meter.release(flight.hold)
        job = flight.job
        if job:
            self._awaited.discard(job.index)
        outcome = self._server.interpret(flight.sent, future.result())
        if isinstance(outcome, Failure):
            self._fail(job, outcome)
        elif isinstance(outcome, Reply):
            self._health.note_reply(_wording(job), flight.at)
            self._places = min(self._places + 1 / self._places, self._server.concurrency)
            if job:
                self._ready.append((job.index, outcome))
            self._release_failures(everything=job is None)
        elif job:
            self._places = min(self._places, self._server.concurrency)  # It may have lowered that.
            self._unsent.appendleft(job)

    def _fail(self, job: _Job | None, failure: Failure) -> None:
        self._health.note_failure(_wording(job), failure, job.failures + 1 if job else 1)
        self._stop_if_hopeless(job, failure)
        blamed = self._health.blames_prompt(_wording(job), failure)
        if failure.kind in TRIED_AGAIN and not blamed:
            self._slow_down(failure, in_doubt=job is None or self._health.in_doubt)
        if job is None:
            return
        # While nothing gets through, being turned away does not count against a request.
        if failure.kind not in NEVER_THE_PROMPT or (
            failure.kind == "rate_limited" and self._health.worked_since(job.failed_at)
        ):
            job.failures += 1
        job.failed_at = time.perf_counter()
        if failure.kind in TRIED_AGAIN and job.failures < (2 if blamed else health.ATTEMPTS):
            job.due = job.failed_at + max(failure.retry_after or 0, health.back_off(job.failures))
            heapq.heappush(self._waiting, job)
        elif blamed:
            self._ready.append((job.index, failure.as_reply()))
        else:
            self._unexplained.append((job, failure))

    def _slow_down(self, failure: Failure, in_doubt: bool) -> None:
        if failure.kind == "rate_limited":
            self._places = max(self._places / 2, 1)
        wait = health.back_off(self._health.streak - health.DOUBT) if in_doubt else 0
        until = time.perf_counter() + max(wait, failure.retry_after or 0)
        self._paused_until = max(self._paused_until, until)

    def _stop_if_hopeless(self, job: _Job | None, failure: Failure) -> None:
        transport = self._server.transport
        url = transport.endpoint.url
        if failure.kind in TRIED_AGAIN and (failure.retry_after or 0) > health.LONGEST_RETRY_AFTER:
            raise ModelError(
                f"{url} asks for a wait of {failure.retry_after:,.0f} s ({failure.problem}). "
                "Run the same command then."
            )
        is_gone = failure.kind == "unreachable" and self.has_peers
        if failure.kind in TRIED_AGAIN and not (is_gone or self._health.out_of_patience(failure)):
            return
        if failure.kind == "unreachable":
            raise ModelError(transport.unreachable(failure.problem))
        if failure.kind == "rate_limited" and self._health.in_doubt:
            raise ModelError(
                f"{url} has turned every request away for {self._health.failing_for:.0f} s "
                f"({failure.problem}). Try again later, or with a lower --concurrency."
            )
        if job is None and failure.kind != "rate_limited":
            raise ModelError(f"{url} fails every request: {failure.problem}.")

    def _release_failures(self, everything: bool) -> None:
        unexplained, self._unexplained = self._unexplained, []
        for job, failure in unexplained:
            if everything or self._health.worked_since(job.failed_at):
                self._ready.append((job.index, failure.as_reply()))
            else:
                self._unexplained.append((job, failure))


def _wording(job: _Job | None) -> str | None:
    """The last user turn: an app may put a note of its own after it."""
    if job is None:
        return None
    return next((m.content for m in reversed(job.request.messages) if m.role == "user"), "")

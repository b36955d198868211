"""The user's application as an App: a few calls at a time, none of them made twice."""

import time
from collections import Counter, deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from typing import TypeVar

from offbook.adapters import shapes
from offbook.adapters.link import Call, Link, Outcome
from offbook.conversation.app import Answer, AppInfo, Opening, Said, SessionError
from offbook.errors import ConfigError, ModelError, OffbookError
from offbook.models.seam import Reply

FAILURES_IN_A_ROW = 10
"""An app that fails one call in four does so by chance about once in a million calls."""
CLOSE_SECONDS = 5
TICK = 0.1  # On Windows, Ctrl-C is noticed only between waits.

_Value = TypeVar("_Value")


class _Flight:
    def __init__(self, link: Link, call: Call, arguments: dict[str, object], limit: float) -> None:
        self.call, self.limit, self._began = call, limit, time.monotonic()
        self._ended: float | None = None
        self.future = link.call(call, arguments)
        self.future.add_done_callback(self._end)

    @property
    def seconds(self) -> float:
        """Without the time for which a finished call waited to be read."""
        return (self._ended or time.monotonic()) - self._began

    @property
    def is_over(self) -> bool:
        return self.future.done() or self.seconds >= self.limit

    def _end(self, _: Future[Outcome]) -> None:
        self._ended = time.monotonic()


class AdaptedApp:
    def __init__(self, link: Link, concurrency: int | None, timeout_seconds: float) -> None:
        self._link, self._timeout = link, timeout_seconds
        self._open: set[str] = set()
        self._failures: Counter[Call] = Counter()
        self._timeouts = 0
        self._unfinished: set[Future[Outcome]] = set()
        self._has_replied = self._stamps_answers = False
        self._concurrency = 1
        described = self._describe()
        self._concurrency = concurrency or described.concurrency
        unversioned = f"{link.label} reports no version, so no stored reply is reused."
        self.info = AppInfo(
            name=described.name or link.label,
            version=described.version,
            accepts_history=described.accepts_history,
            details={"adapter": link.label},
            notices=(*link.notices, *([] if described.version else [unversioned])),
        )

    def start(self, opening: Opening) -> str:
        arguments = shapes.start_arguments(opening)
        if not self.info.accepts_history and arguments.pop("history"):
            raise ConfigError(f"{self._link.label}: `start` takes no history, but one was given.")
        outcome = self._call("start", arguments)
        self._count("start", outcome.problem)
        if outcome.problem:
            raise SessionError(f"{self._link.label}: `start` failed: {outcome.problem}")
        session = self._read("start", shapes.read_session, outcome.value)
        if session in self._open:
            raise ConfigError(
                f"{self._link.label}: `start` gave the name of a session that is still open, so "
                "two conversations would be mixed. Give a new name each time, such as a UUID."
            )
        self._open.add(session)
        return session

    def send(self, turns: Sequence[Said]) -> Generator[tuple[int, Answer], None, None]:
        if turns and self._has_replied and self.info.version and not self._stamps_answers:
            self._look_at_version()
        unsent, flying = deque(enumerate(turns)), dict[_Flight, int]()
        # Held until a reply comes, so that an outage is not stored as the character's failures.
        failed: list[tuple[int, Answer]] = []
        while unsent or flying:
            while unsent and len(flying) < self._concurrency:
                index, said = unsent.popleft()
                arguments = {"session": said.session, "text": said.text, "seed": said.seed}
                flying[self._launch("send", dict(arguments), self._timeout)] = index
            flight = _first_over(list(flying))
            answer = self._answer(flight)
            if answer.reply.finish == "error":
                failed.append((flying.pop(flight), answer))
            else:
                yield flying.pop(flight), answer
                yield from failed
                failed.clear()
        yield from failed

    def resume(self, session: str) -> int | None:
        outcome = self._call("resume", {"session": session})
        if outcome.problem or outcome.value is False:
            cause = outcome.problem or "it has no such session"
            raise SessionError(f"{self._link.label}: `resume` failed: {cause}")
        self._open.add(session)
        return self._read("resume", shapes.read_exchanges, outcome.value)

    def close(self, session: str) -> None:
        self._open.discard(session)
        # After Ctrl-C it would wait its turn behind the call that was given up.
        is_busy = any(not future.done() for future in self._unfinished)
        with suppress(OffbookError):
            flight = self._launch("close", {"session": session}, min(self._timeout, CLOSE_SECONDS))
            if not is_busy:
                _first_over([flight])

    def _describe(self) -> shapes.Description:
        outcome = self._call("describe", {})
        if outcome.problem:
            raise ModelError(f"{self._link.label} did not say what it is: {outcome.problem}")
        return self._read("describe", shapes.read_description, outcome.value)

    def _look_at_version(self) -> None:
        self._require_version(self._describe().version)

    def _require_version(self, version: str | None) -> None:
        if self.info.version not in (None, version):
            raise ModelError(
                f"{self._link.label} changed from version {self.info.version} to "
                f"{version or 'none'} during this command, so it was stopped: one run must not mix "
                "two versions. Run it again once the app has settled."
            )

    def _answer(self, flight: _Flight) -> Answer:
        outcome = self._outcome(flight)
        problem = outcome.problem
        if not problem:
            self._stamps_answers = outcome.stamp is not None
            try:
                answer = shapes.read_answer(outcome.value, flight.seconds)
            except shapes.ShapeError as error:
                if not self._has_replied:
                    raise ConfigError(f"{self._link.label}: `send` {error}.") from None
                problem = f"`send` {error}"
            else:
                self._has_replied = True
        self._count("send", problem)
        if problem:
            return Answer(Reply("", "error", problem=problem, seconds=flight.seconds))
        return answer

    def _call(self, call: Call, arguments: dict[str, object]) -> Outcome:
        return self._outcome(_first_over([self._launch(call, arguments, self._timeout)]))

    def _launch(self, call: Call, arguments: dict[str, object], limit: float) -> _Flight:
        flight = _Flight(self._link, call, arguments, limit)
        self._unfinished = {each for each in self._unfinished if not each.done()} | {flight.future}
        return flight

    def _outcome(self, flight: _Flight) -> Outcome:
        if not flight.future.done():
            problem = f"no answer in {flight.limit:g} s"
            self._timeouts += 1
            # All that were in flight, and then one that was sent after them.
            if self._timeouts > self._concurrency:
                raise ModelError(
                    f"{self._link.label} has stopped answering: `{flight.call}` gave {problem}, "
                    "as did the call before it."
                )
            return Outcome(problem=problem)
        self._timeouts = 0
        outcome = flight.future.result()
        if outcome.stamp and flight.call != "describe":
            self._require_version(self._read(flight.call, shapes.read_version, *outcome.stamp))
        return outcome

    def _count(self, call: Call, problem: str) -> None:
        self._failures[call] = self._failures[call] + 1 if problem else 0
        if self._failures[call] >= FAILURES_IN_A_ROW:
            raise ModelError(
                f"{self._link.label} seems to be down: `{call}` failed {FAILURES_IN_A_ROW} times "
                f"in a row, last with: {problem}"
            )

    def _read(self, call: Call, reader: Callable[[object], _Value], value: object) -> _Value:
        try:
            return reader(value)
        except shapes.ShapeError as error:
            who = "it" if call == "describe" else f"`{call}`"
            raise ConfigError(f"{self._link.label}: {who} {error}.") from None


def _first_over(flights: list[_Flight]) -> _Flight:
    while not (over := next((flight for flight in flights if flight.is_over), None)):
        wait([flight.future for flight in flights], TICK, FIRST_COMPLETED)
    return over

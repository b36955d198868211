"""Threads that write answers, so that the event loop never waits for a model."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, closing
from typing import TypeVar

from offbook import limits
from offbook.models.streaming import stopped_by
from offbook.serve.refusal import RefusalError

Part = TypeVar("Part")


class Workers:
    """Used from the event loop alone. Requests are taken in the order in which they came."""

    def __init__(self, count: int) -> None:
        self._threads = ThreadPoolExecutor(count, "offbook-serve")
        # The pool's own queue would keep the requests of clients that have gone.
        self._free = asyncio.Semaphore(count)
        self._most = count + limits.CHAT_QUEUE
        self._admitted: set[threading.Event] = set()
        self._stopping = False

    @asynccontextmanager
    async def place(self) -> AsyncIterator[threading.Event]:
        """The event is set once the request's answer is no longer wanted."""
        if self._stopping:
            raise _stopping()
        if len(self._admitted) >= self._most:
            raise RefusalError(503, "busy", "Too many requests are waiting. Try again shortly.")
        self._admitted.add(unwanted := threading.Event())
        try:
            yield unwanted
        finally:
            unwanted.set()
            self._admitted.remove(unwanted)

    async def run(
        self, work: Callable[[], Generator[Part, None, None]], unwanted: threading.Event
    ) -> AsyncIterator[Part]:
        """What `work` yields, and raises. A client that reads slowly does not hold it up."""
        loop, parts = asyncio.get_running_loop(), asyncio.Queue[Part | Exception | None]()

        def give(part: Part | Exception | None) -> None:
            loop.call_soon_threadsafe(parts.put_nowait, part)

        def drain() -> None:
            try:
                with stopped_by(unwanted), closing(work()) as made:
                    for part in made:
                        give(part)
                give(None)
            except Exception as error:  # It is raised again on the loop.
                give(_stopping() if unwanted.is_set() else error)

        await self._free.acquire()
        if self._stopping:
            self._free.release()
            raise _stopping()
        loop.run_in_executor(self._threads, drain).add_done_callback(lambda _: self._free.release())
        while (part := await parts.get()) is not None:
            if isinstance(part, Exception):
                raise part
            yield part

    async def stop(self, grace_seconds: float) -> None:
        """Returns once no thread is at work, so that no memory is left half written."""
        self._stopping = True
        finished = asyncio.ensure_future(asyncio.to_thread(self._threads.shutdown))
        await asyncio.wait([finished], timeout=grace_seconds)
        for unwanted in self._admitted:
            unwanted.set()
        await finished


def _stopping() -> RefusalError:
    return RefusalError(503, "stopping", "The server is stopping.")

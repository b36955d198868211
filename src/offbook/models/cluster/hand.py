"""One worker, from the command's side: a thread that takes it parcels and brings back replies."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue

from offbook.errors import ModelError, OffbookError
from offbook.models.cluster.messages import SILENCE_SECONDS, Opened, Progress
from offbook.models.cluster.scheduler import LOOK_SECONDS, Line, Scheduler
from offbook.models.cluster.shares import Reader
from offbook.models.pack import ModelPack
from offbook.models.seam import Request


@dataclass(eq=False, slots=True)
class Parcel:
    """Requests that a worker gives its model in one call."""

    requests: list[Request]
    unwanted: threading.Event = field(default_factory=threading.Event)


News = Opened | tuple[Parcel, Progress] | OffbookError
"""An error is the last that is heard from a hand."""


class Hand:
    def __init__(
        self,
        address: str,
        scheduler: Scheduler,
        pack: ModelPack,
        tell: Callable[[tuple["Hand", News]], None],
    ) -> None:
        self.address = address
        self.ask = Line(scheduler, address).ask
        self.reader = Reader()
        self.was_lost = False
        self._scheduler, self._pack, self._tell = scheduler, pack, tell
        self._parcels: SimpleQueue[Parcel | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def send(self, parcel: Parcel) -> None:
        self._parcels.put(parcel)

    def dismiss(self) -> None:
        self._parcels.put(None)

    def wait(self, deadline: float) -> None:
        self._thread.join(max(deadline - time.monotonic(), 0))

    def _work(self) -> None:
        try:
            opened: Opened = self.ask("open", self._pack, patience=self._pack.timeout_seconds)
            self._tell((self, opened))
            while parcel := self._next_parcel():
                self._carry(parcel, timed=not opened.served)
        except OffbookError as error:
            self._tell((self, error))
        except Exception as fault:  # Unreported, it would leave the command waiting for ever.
            self._tell((self, ModelError(f"It cannot be understood ({fault!r}).")))
        with suppress(OffbookError):
            self.ask("leave")

    def _next_parcel(self) -> Parcel | None:
        spoke = time.monotonic()
        while True:
            with suppress(Empty):
                return self._parcels.get(timeout=LOOK_SECONDS)
            self._scheduler.require(self.address)
            if time.monotonic() - spoke > SILENCE_SECONDS / 4:
                self.ask("keep")
                spoke = time.monotonic()

    def _carry(self, parcel: Parcel, *, timed: bool) -> None:
        limit = self._pack.timeout_seconds
        self.ask("begin", parcel.requests)
        delivered, replied = 0, time.monotonic()
        while delivered < len(parcel.requests):
            if parcel.unwanted.is_set():
                self.ask("stop")
                return
            progress: Progress = self.ask("collect", delivered)
            if progress.replies:
                delivered, replied = delivered + len(progress.replies), time.monotonic()
                self._tell((self, (parcel, progress)))
            elif timed and time.monotonic() - replied > limit:
                raise ModelError(
                    f"It has stalled: it finished no reply in {limit:g} s. If it is only slow, "
                    "raise timeout_seconds in the pack."
                )

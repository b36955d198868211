"""Which of a cluster's workers hold the right model, as they come and go."""

import logging
import time
from contextlib import suppress
from queue import Empty, SimpleQueue

from offbook.errors import ModelError, OffbookError
from offbook.models.changing import ModelChangedError
from offbook.models.cluster.hand import Hand, News, Parcel
from offbook.models.cluster.messages import SILENCE_SECONDS, Fault, LostError, Opened, Progress
from offbook.models.cluster.scheduler import LOOK_SECONDS, Scheduler
from offbook.models.pack import ModelPack
from offbook.models.seam import ModelInfo

EMPTY_SECONDS = 20.0
"""Long enough for a worker to be restarted."""
MOST_LOSSES = 3
"""Work that has outlived this many workers is probably what kills them."""
_GOODBYE_SECONDS = 5.0
_REASONS_SHOWN = 3

_say = logging.getLogger("offbook").warning


class Crew:
    """Not for two threads at once."""

    def __init__(self, scheduler: Scheduler, pack: ModelPack) -> None:
        self._scheduler, self._pack = scheduler, pack
        self._news: SimpleQueue[tuple[Hand, News]] = SimpleQueue()
        self._hands: dict[str, Hand] = {}
        self._unfit: dict[str, OffbookError] = {}
        self._unsaid: list[str] = []
        self._first: tuple[str, Opened] | None = None
        self._mustered = False
        self._lost_opening = 0
        self._empty_since: float | None = None
        self.ready: list[Hand] = []
        """Always in one order, which is what keeps a prefix with its worker."""

    def muster(self) -> Opened:
        """Hears from all that are there, so that the quickest does not choose the model."""
        while not self.ready:
            self.listen()
        deadline = time.monotonic() + SILENCE_SECONDS
        while len(self.ready) < len(self._hands) and time.monotonic() < deadline:
            self.listen()
        self._mustered = True
        self.ready.sort(key=lambda hand: hand.address)
        assert self._first
        return self._first[1]

    def listen(self, seconds: float = LOOK_SECONDS) -> list[tuple[Hand, Parcel, Progress]]:
        """Replies that have arrived. Those of a hand that is no longer `ready` are its last."""
        self._take_stock()
        arrived = []
        with suppress(Empty):
            while True:
                hand, news = self._news.get(timeout=seconds)
                seconds = 0
                if self._hands.get(hand.address) is not hand:
                    continue
                if isinstance(news, Opened):
                    self._admit(hand, news)
                elif isinstance(news, ModelChangedError):
                    raise news
                elif isinstance(news, OffbookError):
                    self._drop(hand, news)
                else:
                    arrived.append((hand, *news))
        return arrived

    def count_tokens(self, text: str) -> int:
        while True:
            self.listen(0 if self.ready else LOOK_SECONDS)
            for hand in self.ready[:1]:
                try:
                    return int(hand.ask("count_tokens", text))
                except OffbookError as error:
                    self._drop(hand, error)

    def close(self) -> None:
        for hand in self._hands.values():
            hand.dismiss()
        deadline = time.monotonic() + _GOODBYE_SECONDS
        for hand in self.ready:
            hand.wait(deadline)
        self._scheduler.close()

    def _take_stock(self) -> None:
        there = self._scheduler.workers()
        for address in there:
            if address not in self._hands and address not in self._unfit:
                self._hands[address] = Hand(address, self._scheduler, self._pack, self._news.put)
        if there and not self._hands:
            reasons = {str(self._unfit[address]): address for address in there}
            lines = (
                f"\n{address}: {reason}" for reason, address in [*reasons.items()][:_REASONS_SHOWN]
            )
            words = f"No worker can run {self._pack.label}.{''.join(lines)}"
            raise Fault(type(self._unfit[there[0]]), words).error()
        if self._lost_opening > MOST_LOSSES and not self.ready:
            raise ModelError(f"Workers keep dying as they open {self._pack.label}. See their logs.")
        # A notice waits until it is clear that it will not be the error.
        while self._unsaid and (self.ready or not there):
            _say(self._unsaid.pop(0))
        if there:
            self._empty_since = None
        elif self._empty_since is None:
            self._empty_since = time.monotonic()
            _say(f"Waiting for a worker to join {self._scheduler.address}.")
        elif time.monotonic() - self._empty_since > EMPTY_SECONDS:
            raise ModelError(
                f"The cluster has had no workers for {EMPTY_SECONDS:g} s. Start one with `dask "
                f"worker {self._scheduler.address}`, and run the same command again."
            )

    def _admit(self, hand: Hand, opened: Opened) -> None:
        address, first = self._first = self._first or (hand.address, opened)
        if not (differs := _difference(opened.info, first.info)):
            self._lost_opening = 0
            self.ready.append(hand)
        elif self._mustered:
            self._drop(hand, ModelError(f"Its model is not the run's: {differs}."))
        else:
            raise ModelError(
                f"The workers at {hand.address} and {address} do not hold the same "
                f"{self._pack.label}: {differs}. Their replies must not be mixed, so make them "
                "alike, or stop one."
            )

    def _drop(self, hand: Hand, error: OffbookError) -> None:
        hand.dismiss()
        del self._hands[hand.address]
        if was_ready := hand in self.ready:
            self.ready.remove(hand)
        if isinstance(error, LostError):
            hand.was_lost = True
            self._lost_opening += not was_ready
            self._unsaid.append(f"The worker at {hand.address} was lost. Its work goes to others.")
        else:
            self._unfit[hand.address] = error
            self._unsaid.append(f"Going on without the worker at {hand.address}. {error}")


def _difference(one: ModelInfo, other: ModelInfo) -> str | None:
    """In what would change a reply or its key. Two devices with one number type are alike."""
    named = {"context size": "context_tokens", "sampler": "sampler", "order of turns": "turns"}
    pairs = {name: (getattr(one, field), getattr(other, field)) for name, field in named.items()}
    if one.identity != other.identity:
        pairs = {name: (value, other.details.get(name)) for name, value in one.details.items()}
    differences = [f"{name} {a} against {b}" for name, (a, b) in pairs.items() if a != b]
    return "; ".join(differences) or (
        "another identity" if one.identity != other.identity else None
    )

"""Where each request of one call is: waiting, out with a worker, or answered."""

import math
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

from offbook.errors import ModelError
from offbook.models.cluster.crew import MOST_LOSSES
from offbook.models.cluster.hand import Hand, Parcel
from offbook.models.cluster.shares import Prefixes, share_out
from offbook.models.seam import Reply, Request
from offbook.models.spending import Meter


@dataclass(slots=True, kw_only=True)
class _Out:
    parcel: Parcel
    owed: dict[int, tuple[int, float]]
    """By place in the parcel: the request's index in the call, and the money set aside for it."""
    work: float
    began: float = field(default_factory=time.monotonic)


class Ledger:
    """A request is with one worker at a time, and goes to another only if it was not answered."""

    def __init__(
        self, requests: Sequence[Request], meter: Meter, *, cap: int, reply_tokens: float, most: int
    ) -> None:
        """`cap` is a reply's limit, and `reply_tokens` its usual length. `most` go in a parcel."""
        self._requests, self._meter = requests, meter
        self._cap, self._reply_tokens, self._most = cap, reply_tokens, most
        prefixes = cache(Prefixes)
        self._prefixes = [prefixes(request.messages) for request in requests]
        self._order = sorted(
            range(len(requests)), key=lambda at: [turn.content for turn in requests[at].messages]
        )
        self._waiting = set(self._order)
        self._shares: dict[Hand, list[int]] = {}
        self._out: dict[Hand, _Out] = {}
        self._losses = Counter[int]()

    @property
    def is_settled(self) -> bool:
        return not (self._waiting or self._out)

    def hand_out(self, hands: Sequence[Hand]) -> None:
        """Take back what any other hand has, and give each of these work if it has none."""
        for gone in self._out.keys() - hands:
            owed = self._take_back(gone)
            self._losses.update(owed if gone.was_lost else ())
            if any(self._losses[index] >= MOST_LOSSES for index in owed):
                raise ModelError(
                    f"{MOST_LOSSES} workers were lost while drawing the same replies. See their "
                    "logs; if memory ran out, raise `dask worker --memory-limit`."
                )
        idle = [hand for hand in hands if hand not in self._out]
        if not (idle and self._waiting):
            return
        if not all(map(self._shares.get, idle)) or self._shares.keys() - hands:
            self._share_out(hands)
        for hand in idle:
            self._send(hand)
        if not self._out:
            first = next(index for index in self._order if index in self._waiting)
            raise self._meter.refusal(self._requests[first], self._cap)

    def enter(
        self, hand: Hand, parcel: Parcel, replies: Sequence[tuple[int, Reply]]
    ) -> Iterator[tuple[int, Reply]]:
        """Gives those that this call is waiting for, by their requests' indices."""
        if not (out := self._out.get(hand)) or out.parcel is not parcel:
            return
        for place, reply in replies:
            hand.reader.in_hand *= 1 - 1 / len(out.owed)
            index, hold = out.owed.pop(place)
            self._meter.release(hold)
            self._meter.charge(self._requests[index], self._cap, reply)
            out.work += self._prefixes[index].writing(reply.reply_tokens or self._reply_tokens)
            yield index, reply
        if not out.owed:
            hand.reader.finished(out.work, time.monotonic() - out.began)
            del self._out[hand]

    def close(self) -> None:
        for hand in list(self._out):
            self._take_back(hand)

    def _share_out(self, hands: Sequence[Hand]) -> None:
        waiting = [index for index in self._order if index in self._waiting]
        prompts = [self._prefixes[index] for index in waiting]
        stretches = share_out(prompts, [hand.reader for hand in hands], self._reply_tokens)
        self._shares = {
            hand: waiting[each.start : each.stop]
            for hand, each in zip(hands, stretches, strict=True)
        }

    def _send(self, hand: Hand) -> None:
        share, owed = self._shares[hand], {}
        # In equal parts, since a small last one would be a slow batch.
        parts = math.ceil(len(share) / self._most) or 1
        for place, index in enumerate(share[: math.ceil(len(share) / parts)]):
            if (hold := self._meter.reserve(self._requests[index], self._cap)) is None:
                break
            owed[place] = index, hold
        if not (sent := share[: len(owed)]):
            return
        del share[: len(sent)]
        self._waiting.difference_update(sent)
        prompts = [self._prefixes[index] for index in sent]
        reading = hand.reader.take(prompts)
        hand.reader.in_hand = reading + sum(each.writing(self._reply_tokens) for each in prompts)
        parcel = Parcel([self._requests[index] for index in sent])
        self._out[hand] = _Out(parcel=parcel, owed=owed, work=reading)
        hand.send(parcel)

    def _take_back(self, hand: Hand) -> list[int]:
        out = self._out.pop(hand)
        out.parcel.unwanted.set()
        hand.reader.in_hand = 0
        for index, hold in out.owed.values():
            self._meter.release(hold)
            self._meter.charge(self._requests[index], self._cap, None)
        owed = [index for index, _ in out.owed.values()]
        self._waiting.update(owed)
        self._shares.clear()
        return owed

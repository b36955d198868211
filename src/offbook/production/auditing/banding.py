"""Sorting replies into bands of depths, and drawing an even sample of each as they go by."""

import random
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence

from offbook.production.auditing.replies import Logged
from offbook.production.auditing.results import Band

Banded = tuple[int, Logged]
"""A reply, with the number of its band."""


class Banding:
    def __init__(self, starts: Sequence[int], sample: int, seed: int) -> None:
        self._starts, self._size = starts, sample
        self._chance = random.Random(seed)
        self.replies = [0] * len(starts)
        self._chats = [0] * len(starts)
        self._last_chat: dict[int, int] = {}
        self._drawn: list[list[Logged]] = [[] for _ in starts]

    def banded(self, replies: Iterable[Logged]) -> Iterator[Banded]:
        for logged in replies:
            band = bisect_right(self._starts, logged.depth) - 1
            self.replies[band] += 1
            self._chats[band] += self._last_chat.get(band) != logged.chat
            self._last_chat[band] = logged.chat
            if self.replies[band] <= self._size:
                self._drawn[band].append(logged)
            elif (place := self._chance.randrange(self.replies[band])) < self._size:
                self._drawn[band][place] = logged
            yield band, logged

    def sample(self) -> list[Banded]:
        """Chat by chat, as `Counts` needs them."""
        drawn = [(band, logged) for band, each in enumerate(self._drawn) for logged in each]
        return sorted(drawn, key=lambda each: (each[1].chat, each[1].depth))

    def bands(self) -> tuple[Band, ...]:
        lasts = [*(start - 1 for start in self._starts[1:]), None]
        return tuple(map(Band, self._starts, lasts, self.replies, self._chats))

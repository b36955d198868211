"""Seeded draws in which refusing one line leaves every other draw as it was."""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import count

from offbook.hashing import seed_from


class Deck:
    """Deals lines in a shuffled order, and again in a new one each time that it runs out."""

    def __init__(self, lines: Sequence[str], *key: object) -> None:
        self._lines = lines
        self._key = key
        self._orders: dict[int, list[int]] = {}

    def draw(self, number: int, allowed: Callable[[str], bool]) -> str | None:
        """The line at place `number`, or one in its stead; None if none is allowed."""
        if not self._lines:
            return None
        lap, place = divmod(number, len(self._lines))
        if lap not in self._orders:
            self._orders[lap] = shuffled(len(self._lines), *self._key, lap)
        order = self._orders[lap]
        # A stand-in comes from far off in the order, so that it is not heard twice running.
        steps = (0, *range(len(order) // 2, len(order)), *range(1, len(order) // 2))
        lines = (self._lines[order[(place + step) % len(order)]] for step in steps)
        return next(filter(allowed, lines), None)


def shuffled(size: int, *key: object) -> list[int]:
    return sorted(range(size), key=lambda index: seed_from(*key, index))


def deal_exchanges(size: int, usable: Collection[int], seed: int) -> Iterator[tuple[int, bool]]:
    """Without end: an exchange's index, and whether it has been dealt before.

    None comes twice until all have come once. A gap is filled from the end of the order, which
    only the deepest histories reach.
    """
    for lap in count():
        order = shuffled(size, seed, "exchanges", lap)
        left = [index for index in order if index in usable]
        for place in range(len(left)):
            if order[place] in left:
                chosen = order[place]
            else:
                spares = [index for index in order[size * 5 // 7 :] if index in left] or left[-1:]
                chosen = min(spares, key=lambda index: seed_from(seed, lap, place, index))
            left.remove(chosen)
            yield chosen, lap > 0

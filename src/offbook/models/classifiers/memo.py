"""Remembering recent results: the trials of a run share their card, history and stock phrases."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from threading import Lock
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


class Memo(Generic[Key, Value]):
    """Like `lru_cache`, for a function that works on batches."""

    def __init__(self, compute: Callable[[list[Key]], Sequence[Value]], size: int) -> None:
        self._compute = compute
        self._size = size
        self._known: OrderedDict[Key, Value] = OrderedDict()
        self._lock = Lock()

    def __call__(self, keys: Sequence[Key]) -> list[Value]:
        with self._lock:
            if new := [key for key in dict.fromkeys(keys) if key not in self._known]:
                self._known.update(zip(new, self._compute(new), strict=True))
            values = [self._known[key] for key in keys]
            for key in keys:
                self._known.move_to_end(key)
            while len(self._known) > self._size:
                self._known.popitem(last=False)
            return values

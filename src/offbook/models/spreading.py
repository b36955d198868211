"""Sharing a batch among servers, so that each reads few prefixes and none stands idle."""

import queue
from collections import defaultdict
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress

from offbook.errors import CostLimitError, ModelError
from offbook.models.dispatch import TICK, Dispatch, Landed, Numbered, heed_interrupt
from offbook.models.openings import opening_keys
from offbook.models.seam import Message, Reply
from offbook.models.served import ServedModel

_MOST_PREFIXES = 100_000
"""Noted for one server. `serve` may run for months, and a real cache holds far fewer."""

Messages = tuple[Message, ...]


class Prefixes:
    """What each server has probably cached, going by the prompts that it has answered."""

    def __init__(self) -> None:
        self._read: dict[ServedModel, set[int]] = defaultdict(set)

    def note(self, server: ServedModel, messages: Messages) -> None:
        if len(self._read[server]) > _MOST_PREFIXES:
            self._read[server].clear()
        self._read[server].update(opening_keys(messages)[1:])

    def turns_read(self, server: ServedModel, messages: Messages) -> int:
        return len(self._read[server].intersection(opening_keys(messages)[1:]))


class Spread:
    """One batch. `drop` takes a server out of `servers`, or raises the error if it is the last."""

    def __init__(
        self,
        servers: Sequence[ServedModel],
        prefixes: Prefixes,
        drop: Callable[[ServedModel, ModelError], None],
    ) -> None:
        self._servers = servers
        self._prefixes = prefixes
        self._drop = drop
        self._landed: Landed = queue.SimpleQueue()
        self._dispatches: dict[ServedModel, Dispatch] = {}

    def replies(self, requests: Numbered) -> Generator[tuple[ServedModel, int, Reply], None, None]:
        for server, share in self._shares(requests).items():
            self._dispatches[server] = server.dispatch(share, self._landed)
        prompts = {index: request.messages for index, request in requests}
        try:
            while any(each.unfinished for each in self._dispatches.values()):
                if not (ready := self._ready()):
                    heed_interrupt()
                    self._land(self._launch())
                for server, index, reply in ready:
                    self._prefixes.note(server, prompts[index])
                    yield server, index, reply
        finally:
            for dispatch in self._dispatches.values():
                dispatch.abandon()

    def _shares(self, requests: Numbered) -> dict[ServedModel, Numbered]:
        """Requests with one history go together, to the server that has read most of it."""
        by_history: dict[Messages, Numbered] = defaultdict(list)
        for index, request in requests:
            by_history[request.messages[:-1]].append((index, request))
        shares: dict[ServedModel, Numbered] = {server: [] for server in self._servers}
        for history, alike in by_history.items():
            rank = {
                server: (-self._prefixes.turns_read(server, history), len(share))
                for server, share in shares.items()
            }
            shares[min(rank, key=rank.__getitem__)] += alike
        return shares

    def _ready(self) -> list[tuple[ServedModel, int, Reply]]:
        found = ((server, each.pop_ready()) for server, each in self._dispatches.items())
        return [(server, *ready) for server, ready in found if ready]

    def _launch(self) -> float:
        """Gives how long there is then nothing to do but wait."""
        waits, refusal = [], None
        for server in list(self._servers):
            dispatch = self._dispatches[server]
            dispatch.has_peers = len(self._servers) > 1
            if dispatch.has_room:
                # This is what gives a faster server more.
                busiest = max(self._dispatches.values(), key=lambda each: each.unsent)
                dispatch.take(busiest.part_with_some())
            if not dispatch.unfinished:
                continue
            try:
                dispatch.launch()
                waits.append(dispatch.seconds_to_wait)
            except CostLimitError as limit:
                refusal = limit
        # What another server's requests have set aside may yet come back.
        if refusal and not any(each.has_paid_work for each in self._dispatches.values()):
            raise refusal
        return min(waits, default=TICK)

    def _land(self, seconds: float) -> None:
        with suppress(queue.Empty):
            future = self._landed.get(timeout=seconds)
            for server, dispatch in self._dispatches.items():
                try:
                    dispatch.land(future)
                except ModelError as error:
                    self._drop(server, error)
                    for heir, share in self._shares(dispatch.abandon()).items():
                        self._dispatches[heir].take(share)

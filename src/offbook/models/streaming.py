"""A reply as it is written, from any model."""

import threading
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar

from offbook.models.pack import ModelPack
from offbook.models.pieces import Pieces
from offbook.models.seam import Model, Reply, Request, Streams

_unwanted: ContextVar[threading.Event | None] = ContextVar("unwanted", default=None)


def stream(model: Model, request: Request) -> Generator[str | Reply, None, None]:
    """Pieces of the reply's text, none of them empty, and last the reply, as `Streams` says.

    A model that cannot stream gives its text in one piece.
    """
    parts = model.stream(request) if isinstance(model, Streams) else in_one_piece(model, request)
    with closing(parts):
        for part in parts:
            if isinstance(part, str) and (unwanted := _unwanted.get()) and unwanted.is_set():
                break
            if part:
                yield part
        else:
            return
    yield Reply("", "error", problem="the reply was stopped before its end")


def in_one_piece(model: Model, request: Request) -> Generator[str | Reply, None, None]:
    with closing(model.generate([request])) as replies:
        [(_, reply)] = replies
    yield Pieces().last(reply)
    yield reply


@contextmanager
def stopped_by(unwanted: threading.Event) -> Iterator[None]:
    """Lets another thread end this one's streams, which it cannot close while they wait."""
    token = _unwanted.set(unwanted)
    try:
        yield
    finally:
        _unwanted.reset(token)


def streams_at_once(model: Model, pack: ModelPack) -> int:
    """How many threads may stream from it together. A plugin gets one, unless the pack says."""
    if pack.backend == "hf":
        return 1
    stated = (pack.concurrency or 0) * len(pack.per_server())
    return stated or getattr(model, "live_concurrency", 1)

"""A reply as it is written, from any model."""

from collections.abc import Generator
from contextlib import closing

from offbook.models.seam import Model, Reply, Request, Streams


def stream(model: Model, request: Request) -> Generator[str | Reply, None, None]:
    """Pieces of the reply's text and last the reply, as `Streams.stream` gives them.

    A model that cannot stream gives its text in one piece.
    """
    if isinstance(model, Streams):
        yield from model.stream(request)
        return
    with closing(model.generate([request])) as replies:
        [(_, reply)] = replies
    if reply.text:
        yield reply.text
    yield reply

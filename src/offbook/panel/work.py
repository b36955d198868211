"""Work that waits on models. It yields its requests, so that many pieces can share a batch."""

from collections import defaultdict
from collections.abc import Callable, Generator, Iterable
from typing import NamedTuple, TypeVar

from offbook.errors import ModelError
from offbook.models.seam import Reply, Request
from offbook.run.asking import Asker

_Result = TypeVar("_Result")


class Ask(NamedTuple):
    asker: Asker
    request: Request


Work = Generator[list[Ask], list[Reply], _Result]


def together(works: Iterable[Work[_Result]]) -> Work[list[_Result]]:
    """Each gets the replies to its own requests, and no others."""
    running = dict(enumerate(works))
    results: dict[int, _Result] = {}
    answered: dict[int, list[Reply] | None] = dict.fromkeys(running)
    while True:
        asking: dict[int, list[Ask]] = {}
        for at, replies in answered.items():
            try:
                asking[at] = next(running[at]) if replies is None else running[at].send(replies)
            except StopIteration as finished:
                results[at] = finished.value
        if not asking:
            return [results[at] for at in running]
        arrived = iter((yield [ask for asks in asking.values() for ask in asks]))
        answered = {at: [next(arrived) for _ in asks] for at, asks in asking.items()}


def overheard(work: Work[_Result]) -> Work[tuple[_Result, list[Reply]]]:
    """With the replies that it took."""
    replies: list[Reply] = []
    try:
        asks = next(work)
        while True:
            arrived = yield asks
            replies += arrived
            asks = work.send(arrived)
    except StopIteration as finished:
        return finished.value, replies


def drive(
    work: Work[_Result],
    progressed: Callable[[], None] = lambda: None,
    *,
    outlasts_models: bool = False,
) -> _Result:
    """With `outlasts_models`, a model that gives out fails its own requests, and no others."""
    given_out: dict[Asker, Reply] = {}

    def answers(asker: Asker, batch: list[Request]) -> list[Reply]:
        try:
            if asker not in given_out:
                return asker(batch, progressed)
        except ModelError as error:
            if not outlasts_models:
                raise
            given_out[asker] = Reply("", "error", problem=str(error))
        return [given_out[asker]] * len(batch)

    try:
        asks = next(work)
        while True:
            requests = defaultdict(list)
            for asker, request in asks:
                requests[asker].append(request)
            arrived = {asker: iter(answers(asker, batch)) for asker, batch in requests.items()}
            asks = work.send([next(arrived[asker]) for asker, _ in asks])
    except StopIteration as finished:
        result: _Result = finished.value
        return result

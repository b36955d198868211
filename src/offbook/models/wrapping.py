"""What Offbook puts around a back end that does not look after these things itself."""

from collections import deque
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from inspect import getattr_static
from typing import Any, get_args

from offbook.errors import ModelError, OffbookError
from offbook.models.seam import Finish, Model, ModelInfo, Reply, Request, Streams
from offbook.models.spending import Meter
from offbook.models.streaming import in_one_piece, stream


class _Wrapper:
    def __init__(self, model: Model) -> None:
        self._model = model
        # From Python 3.12, isinstance with a protocol does not consult __getattr__.
        for name in dir(model):
            is_new = name[0] != "_" and not hasattr(type(self), name)
            if is_new and callable(getattr_static(model, name, None)):
                setattr(self, name, getattr(model, name))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._model, name)

    @property
    def info(self) -> ModelInfo:
        return self._model.info

    def count_tokens(self, text: str) -> int:
        return self._model.count_tokens(text)

    def close(self) -> None:
        self._model.close()


class Metered(_Wrapper):
    """Hands the model only as many requests at once as the purse could pay for."""

    def __init__(self, model: Model, meter: Meter) -> None:
        super().__init__(model)
        self._meter = meter

    def generate(self, requests: Sequence[Request]) -> Generator[tuple[int, Reply], None, None]:
        meter, cap = self._meter, self.info.sampler.max_tokens
        unsent = deque(enumerate(requests))
        while unsent:
            holds: dict[int, float] = {}
            while unsent and (hold := meter.reserve(unsent[0][1], cap)) is not None:
                holds[unsent.popleft()[0]] = hold
            if not holds:
                raise meter.refusal(unsent[0][1], cap)
            wave = list(holds)
            try:
                with closing(self._model.generate([requests[index] for index in wave])) as replies:
                    for place, reply in replies:
                        meter.release(holds.pop(wave[place]))
                        meter.charge(requests[wave[place]], cap, reply)
                        yield wave[place], reply
            finally:
                for index, hold in holds.items():
                    meter.release(hold)
                    meter.charge(requests[index], cap, None)

    def stream(self, request: Request) -> Generator[str | Reply, None, None]:
        meter, cap = self._meter, self.info.sampler.max_tokens
        hold, reply = meter.wait_to_reserve(request, cap), None
        try:
            with closing(stream(self._model, request)) as parts:
                for part in parts:
                    if isinstance(part, Reply):
                        reply = part
                    else:
                        yield part
        finally:
            meter.release(hold)
            meter.charge(request, cap, reply)
        assert reply
        yield reply


class Guarded(_Wrapper):
    """A third party's model. Its faults are put in its name, and never reach the evidence."""

    def __init__(self, model: Model, spec: str, package: str) -> None:
        super().__init__(model)
        self._spec = spec
        self._package = package
        with blaming(spec, package):
            if not isinstance(model.info, ModelInfo):
                raise TypeError("its info is not a ModelInfo")

    @property
    def info(self) -> ModelInfo:
        # Two plugins know nothing of each other's identities.
        info = self._model.info
        return replace(info, identity=f"{self._spec}:{info.identity}")

    def count_tokens(self, text: str) -> int:
        with blaming(self._spec, self._package):
            return self._model.count_tokens(text)

    def generate(self, requests: Sequence[Request]) -> Generator[tuple[int, Reply], None, None]:
        owed = set(range(len(requests)))
        with blaming(self._spec, self._package), closing(self._model.generate(requests)) as replies:
            for index, reply in replies:
                if index not in owed:
                    raise ValueError(f"it answered request {index!r}, which was not waiting")
                if not _is_reply(reply):
                    raise TypeError("it gave something other than a Reply with a known finish")
                owed.remove(index)
                yield index, reply
            if owed:
                raise ValueError(f"it left {len(owed)} of {len(requests)} requests unanswered")

    def stream(self, request: Request) -> Generator[str | Reply, None, None]:
        # A plugin that does not say so may have a method of this name for its own ends.
        if not (self.info.capabilities.streaming and isinstance(self._model, Streams)):
            yield from in_one_piece(self, request)
            return
        with blaming(self._spec, self._package), closing(self._model.stream(request)) as parts:
            shown = ""
            for part in parts:
                if isinstance(part, str):
                    shown += part
                elif not _is_reply(part):
                    raise TypeError("it gave something other than text or a Reply")
                elif part.finish not in ("error", "filtered") and shown != part.text:
                    raise ValueError("its pieces do not join to its reply's text")
                yield part
                if isinstance(part, Reply):
                    return
            raise ValueError("its stream ended with no Reply")


@contextmanager
def blaming(spec: str, package: str) -> Iterator[None]:
    try:
        yield
    except OffbookError:
        raise
    except Exception as cause:  # A stranger's code may raise anything.
        raise ModelError(
            f"{spec} failed in its plugin, {package} ({type(cause).__name__}: {cause})."
        ) from cause


def _is_reply(reply: object) -> bool:
    return (
        isinstance(reply, Reply)
        and isinstance(reply.text, str)
        and reply.finish in get_args(Finish)
    )

"""What runs on a Dask worker. It holds one model for each command that is using it."""

import ctypes
import pickle
import threading
import time
from collections.abc import Sequence
from contextlib import closing, suppress

from distributed import get_worker

from offbook.errors import ModelError, OffbookError
from offbook.models.changing import answers_as
from offbook.models.cluster.messages import SILENCE_SECONDS, Fault, LostError, Opened, Progress
from offbook.models.cluster.shelf import Shelf
from offbook.models.pack import ModelPack
from offbook.models.seam import Model, Reply, Request
from offbook.models.served import ServedModel
from offbook.version import __version__

# A collection is a Dask task, which costs some milliseconds, so replies travel a few at a time.
_SHORTEST_COLLECTION = 0.1
_LONGEST_COLLECTION = 1.0


def answer(version: str, message: bytes) -> bytes | str:
    """The task that every message runs. Any version can read a string, which is a refusal.

    Errors are returned, since Dask would log a raised one with the prompts that it was given.
    """
    if version != __version__:
        return f"It has Offbook {__version__}, and this machine has {version}."
    name, verb, arguments = pickle.loads(message)
    try:
        if verb == "open":
            _seats[name] = _Seat(name, *arguments)
        if not (seat := _seats.get(name)):
            raise LostError("It was restarted, or had stopped waiting.")
        seat.keep()
        result = seat.describe() if verb == "open" else getattr(seat, verb)(*arguments)
    except OffbookError as error:
        result = Fault(type(error), str(error))
    except Exception as cause:  # A back end may raise anything.
        result = Fault(ModelError, f"The model failed ({type(cause).__name__}: {cause}).")
    return pickle.dumps(result)


class _Seat:
    """One command's model. Its public methods are the verbs that a message may have."""

    def __init__(self, name: str, pack: ModelPack) -> None:
        self._name, self._pack = name, pack
        self._model = _shelf.take(pack)
        self._threads = get_worker().state.nthreads if pack.backend == "hf" else None
        self._drawing: _Drawing | None = None
        self._heard = time.monotonic()
        self._left = threading.Event()
        threading.Thread(target=self._wait_to_leave, daemon=True).start()

    def describe(self) -> Opened:
        model = self._model
        return Opened(
            info=model.info,
            tokeniser=getattr(model, "tokeniser_json", lambda: None)(),
            served=isinstance(model, ServedModel),
            may_cut=isinstance(model, ServedModel) and model.may_cut,
        )

    def keep(self) -> None:
        self._heard = time.monotonic()

    def count_tokens(self, text: str) -> int:
        return self._model.count_tokens(text)

    def begin(self, requests: Sequence[Request]) -> None:
        self._drawing = _Drawing(self._model, requests, self._threads, after=self._drawing)

    def collect(self, delivered: int) -> Progress:
        """It takes nothing away, so that no harm is done if Dask runs it twice."""
        assert self._drawing
        return Progress(
            replies=self._drawing.replies_after(delivered),
            info=self._model.info,
            reported_model=answers_as(self._model),
            has_reasoned=getattr(self._model, "has_reasoned", False),
            has_drafted=getattr(self._model, "has_drafted", False),
        )

    def stop(self) -> None:
        if self._drawing:
            self._drawing.interrupt()

    def leave(self) -> None:
        self._left.set()

    def _wait_to_leave(self) -> None:
        """A command that was killed says no goodbye."""
        while (patience := self._heard + SILENCE_SECONDS - time.monotonic()) > 0:
            if self._left.wait(patience):
                break
        _seats.pop(self._name, None)
        if self._drawing:
            self._drawing.interrupt()
            self._drawing.ended.wait()
        _shelf.put(self._pack, self._model)


_seats: dict[str, _Seat] = {}
_shelf = Shelf()


class _Drawing:
    """One call to the model, on a thread of its own, which leaves Dask's free to fetch replies."""

    def __init__(
        self,
        model: Model,
        requests: Sequence[Request],
        threads: int | None,
        after: "_Drawing | None",
    ) -> None:
        self.ended = threading.Event()
        self._replies: list[tuple[int, Reply]] = []
        self._error: Exception | None = None
        self._guard = threading.Lock()
        self._unwanted = False
        self._interruptible: int | None = None
        arguments = (model, requests, threads, after)
        threading.Thread(target=self._run, args=arguments, daemon=True).start()

    def replies_after(self, delivered: int) -> list[tuple[int, Reply]]:
        """An error waits until the replies before it have been delivered."""
        deadline = time.monotonic() + _LONGEST_COLLECTION
        while not (ended := self.ended.wait(_SHORTEST_COLLECTION)):
            if len(self._replies) > delivered or time.monotonic() > deadline:
                break
        if (replies := self._replies[delivered:]) or not ended:
            return replies
        raise self._error or LostError("Its work was stopped.")

    def interrupt(self) -> None:
        """As Ctrl-C would. A model yields nothing while it reads, which can take minutes."""
        with self._guard:
            if self._interruptible and not self._unwanted:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(self._interruptible), ctypes.py_object(KeyboardInterrupt)
                )
            self._unwanted = True

    def _run(
        self,
        model: Model,
        requests: Sequence[Request],
        threads: int | None,
        after: "_Drawing | None",
    ) -> None:
        try:
            if after:
                after.ended.wait()
            if threads:
                import torch

                # Dask's nanny would hold it to one, whatever the worker was given.
                torch.set_num_threads(threads)
            with suppress(KeyboardInterrupt):
                self._draw(model, requests)
        except Exception as error:
            self._error = error
        finally:
            self.ended.set()

    def _draw(self, model: Model, requests: Sequence[Request]) -> None:
        try:
            with self._guard:
                if self._unwanted:
                    return
                self._interruptible = threading.get_ident()
            with closing(model.generate(requests)) as replies:
                for placed in replies:
                    self._replies.append(placed)
        finally:
            with self._guard:
                self._interruptible = None

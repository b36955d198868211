"""The connection to Dask: who the workers are, and a way to ask one of them something."""

import logging
import operator
import pickle
import pkgutil
import secrets
import threading
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import Any

from distributed import Client

from offbook.errors import ModelError
from offbook.models.cluster.messages import SILENCE_SECONDS, Fault, LostError
from offbook.version import __version__

CONNECT_SECONDS = 10.0
LOOK_SECONDS = 0.5

# The worker looks it up by name. Were it sent as a function, the scheduler would need Offbook too.
_ANSWER = "offbook.models.cluster.worker:answer"


class Scheduler:
    def __init__(self, address: str) -> None:
        self.address = address
        self._closed = threading.Event()
        self._pending: dict[Any, str] = {}
        try:
            self._client = _connect(self.address)
        except Exception as cause:  # Dask has no one kind of error for an address, or for TLS.
            raise ModelError(
                f"Cannot reach a Dask scheduler at {self.address} ({_why(cause)}). Check the "
                "address, that `dask scheduler` is running there, and any TLS settings."
            ) from cause
        # Dask logs tracebacks for the losses that Offbook explains itself.
        self._silence = logging.Filter("offbook")
        for handler in logging.getLogger("distributed").handlers:
            handler.addFilter(self._silence)
        self._workers: list[str] | None = self._look()
        threading.Thread(target=self._watch, daemon=True).start()

    def workers(self) -> list[str]:
        if (workers := self._workers) is None or self._client.status != "running":
            raise ModelError(
                f"The Dask scheduler at {self.address} was lost. The replies so far are stored, "
                "and the same command continues from them."
            )
        return workers

    def addresses(self) -> list[str]:
        """Its own is not loopback if it listens on every interface."""
        return [*self.workers(), self._client.scheduler_info()["address"]]

    def require(self, worker: str) -> None:
        if worker not in self.workers():
            raise LostError("It has left the cluster.")

    def close(self) -> None:
        self._closed.set()
        with suppress(OSError):
            self._client.close(timeout=CONNECT_SECONDS)
        for handler in logging.getLogger("distributed").handlers:
            handler.removeFilter(self._silence)

    def run(self, worker: str, *task: object, patience: float | None = None) -> tuple[Any, Any]:
        """The future and its result. Pinned, since Dask must never redo it on another worker."""
        self.require(worker)
        seconds, future = patience or SILENCE_SECONDS, None
        try:
            key = f"offbook-{secrets.token_hex(16)}"
            future = self._client.submit(*task, key=key, workers=[worker])
            self._pending[future] = worker
            return future, future.result(timeout=seconds)
        except TimeoutError:
            raise ModelError(f"It has stalled: it gave no answer in {seconds:g} s.") from None
        except (ImportError, AttributeError) as cause:
            self.require(worker)
            raise ModelError(
                f"It lacks Offbook {__version__} with the 'cluster' extra ({cause}). In a clone "
                'of Offbook there, run: pip install ".[local,cluster]"'
            ) from cause
        except Exception as cause:  # Dask has many ways to say that a task was given up.
            self.require(worker)
            raise LostError(f"Dask gave up its task ({_why(cause)}).") from cause
        finally:
            self._pending.pop(future, None)

    def _look(self) -> list[str] | None:
        try:
            return list(self._client.nthreads(callback_timeout=SILENCE_SECONDS))
        except Exception:  # A client that has given up fails in ways of its own.
            return None

    def _watch(self) -> None:
        while self._workers is not None and not self._closed.wait(LOOK_SECONDS):
            self._workers = workers = self._look()
            # Dask would keep a pinned task for ever, in case its worker came back.
            for future, worker in self._pending.copy().items():
                if workers is not None and worker not in workers:
                    with suppress(Exception):
                        future.cancel()


class Line:
    """To one model on one worker. A worker that is taken on again gets a new one."""

    def __init__(self, scheduler: Scheduler, worker: str) -> None:
        self._scheduler, self._worker = scheduler, worker
        self._seat = secrets.token_hex(16)
        self._answer: Any = None

    def ask(self, verb: str, *arguments: object, patience: float | None = None) -> Any:
        """The verbs are `open`, and then the methods of `worker._Seat`."""
        run = partial(self._scheduler.run, self._worker)
        if self._answer is None:
            self._answer, _ = run(pkgutil.resolve_name, _ANSWER)
        message = pickle.dumps((self._seat, verb, arguments))
        _, said = run(operator.call, self._answer, __version__, message, patience=patience)
        if isinstance(said, str):
            raise ModelError(f"{said} Install the same version on both.")
        if isinstance(result := pickle.loads(said), Fault):
            raise result.error()
        return result


def _connect(address: str) -> Any:
    """Dask's timeout leaves out its handshake, which a model's server, say, never answers."""
    connected: Future[Any] = Future()

    def attempt() -> None:
        client: Any = Client
        try:
            connected.set_result(client(address, timeout=CONNECT_SECONDS, set_as_default=False))
        except Exception as cause:
            connected.set_exception(cause)

    thread = threading.Thread(target=attempt, daemon=True)
    thread.start()
    thread.join(2 * CONNECT_SECONDS)
    if not connected.done():
        raise TimeoutError("something listens there, but does not answer as one")
    return connected.result()


def _why(cause: BaseException) -> str:
    while cause.__cause__:
        cause = cause.__cause__
    words = str(cause).strip().partition("\n")[0].rpartition(">: ")[2].rstrip(".")
    return words or type(cause).__name__

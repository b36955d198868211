"""The process that holds a Python adapter: a call on each line in, an outcome on each line out."""

import asyncio
import inspect
import json
import os
import signal
import sys
import threading
from collections.abc import Awaitable, Mapping
from typing import Any

from offbook import limits
from offbook.adapters.causes import cause_of
from offbook.adapters.loading import BY_PLACE, Method, UnusableError, find_factory

ORPHAN_SECONDS = 10
"""How long it may outlive an Offbook that was killed."""


class Host:
    """One call at a time runs on the main thread, where the app was made: SQLite insists on it."""

    def __init__(self) -> None:
        self._calls, self._outcomes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        self._writing = threading.Lock()
        self._loop = asyncio.new_event_loop()
        asyncio.set_event_loop(self._loop)
        self._inbox: asyncio.Queue[dict[str, Any] | None] = asyncio.Queue()
        threading.Thread(target=self._listen, daemon=True).start()

    def run(self) -> None:
        if not (order := self._next()):
            return
        sys.path += [folder for folder in order["path"] if folder not in sys.path]
        try:
            self._app = self._settled(find_factory(order["source"], order["name"])())
            self._methods = {call: Method(self._app, call) for call in BY_PLACE}
            stated = order["concurrency"] or self._property("concurrency")
        except UnusableError as error:
            self._write({"id": None, "unusable": str(error)})
            return
        except BaseException as error:  # Even sys.exit() is only the adapter's failure.
            self._write({"id": None, "unusable": f"it cannot be loaded. {cause_of(error)}"})
            return
        places = stated if type(stated) is int and stated > 1 else 1
        self._places = threading.Semaphore(places)
        while message := self._next():
            if places == 1:
                self._answer(message)
            else:
                threading.Thread(target=self._answer, args=(message,), daemon=True).start()

    def _listen(self) -> None:
        for line in self._calls:
            if line.endswith(b"\n"):
                self._loop.call_soon_threadsafe(self._inbox.put_nowait, json.loads(line))
        self._loop.call_soon_threadsafe(self._inbox.put_nowait, None)
        threading.Event().wait(ORPHAN_SECONDS)
        os._exit(1)

    def _next(self) -> dict[str, Any] | None:
        """The loop runs meanwhile, and so do any tasks that the app left in the background."""
        return self._loop.run_until_complete(self._inbox.get())

    def _answer(self, message: dict[str, Any]) -> None:
        outcome = {"id": message["id"]}
        with self._places:
            try:
                outcome["value"] = self._value(message["call"], message["arguments"])
                if message["call"] == "send":
                    outcome["version"] = self._property("version")
                self._write(outcome)
            except UnusableError as error:
                self._write({"id": message["id"], "problem": f"`{message['call']}` {error}"})
            except BaseException as error:
                self._write({"id": message["id"], "problem": cause_of(error)})

    def _value(self, call: str, arguments: dict[str, object]) -> object:
        if call == "describe":
            described = {name: self._property(name) for name in ("name", "version", "concurrency")}
            return described | {"accepts_history": "history" in self._methods["start"].names}
        value = self._settled(self._methods[call](arguments))
        return None if call == "close" else value

    def _property(self, name: str) -> object:
        value = getattr(self._app, name, None)
        return self._settled(value() if callable(value) else value)

    def _settled(self, value: object) -> object:
        if not inspect.isawaitable(value):
            return value
        if threading.current_thread() is threading.main_thread():
            result, error = self._loop.run_until_complete(_caught(value))
        else:
            result, error = asyncio.run_coroutine_threadsafe(_caught(value), self._loop).result()
        if error:
            raise error
        return result

    def _write(self, outcome: dict[str, Any]) -> None:
        line = json.dumps(outcome, default=_as_json, ensure_ascii=False)
        data = line.encode(errors="backslashreplace")
        if len(data) > limits.RESPONSE_BYTES:
            raise UnusableError(f"gave more than {limits.RESPONSE_BYTES // limits.MIB} MiB")
        with self._writing:
            try:
                self._outcomes.write(b"\n" + data + b"\n")
                self._outcomes.flush()
            except OSError:  # Offbook has gone.
                os._exit(1)


async def _caught(awaitable: Awaitable[object]) -> tuple[object, BaseException | None]:
    """SystemExit in a task would end the loop."""
    try:
        return await awaitable, None
    except BaseException as error:
        return None, error


def _as_json(value: object) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    is_stream = inspect.isgenerator(value) or inspect.isasyncgen(value)
    advice = "Join its pieces into one string" if is_stream else "Give only text, dicts and lists"
    raise UnusableError(f"gave a {type(value).__name__}, which is not JSON. {advice}")


if __name__ == "__main__":
    # Ctrl-C reaches both processes, and Offbook ends this one. Children would inherit SIG_IGN.
    signal.signal(signal.SIGINT, lambda *_: None)
    Host().run()

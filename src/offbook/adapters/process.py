"""A Python adapter, which runs in a process of its own.

So nothing that it prints can reach standard output, and it can be stopped whatever it is doing.
"""

import json
import os
import queue
import subprocess
import sys
import threading
from concurrent.futures import Future
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from offbook.adapters.link import Call, Outcome
from offbook.errors import ConfigError, ModelError, OffbookError

EXIT_SECONDS = 5
"""For an idle adapter to run its exit handlers."""
BUSY_EXIT_SECONDS = 0.5

_FORMS = "Give FILE.py:NAME, MODULE:NAME or a URL such as http://127.0.0.1:8765."


class ProcessLink:
    notices: tuple[str, ...] = ()

    def __init__(self, spec: str, concurrency: int | None) -> None:
        source, name = _read_spec(spec)
        self.label = f"{Path(source).name}:{name}"
        self._ids, self._lock = count(), threading.Lock()
        self._awaited: dict[int, Future[Outcome]] = {}
        self._ended: OffbookError | None = None
        self._outbox: queue.SimpleQueue[object] = queue.SimpleQueue()
        self._outbox.put(
            {"source": source, "name": name, "concurrency": concurrency, "path": sys.path}
        )
        # -P keeps the user's files from standing in for the standard library while the host loads.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "offbook.adapters.host"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        for work in (self._write, self._read):
            threading.Thread(target=work, name="offbook-adapter", daemon=True).start()

    def call(self, call: Call, arguments: dict[str, object]) -> Future[Outcome]:
        future = Future[Outcome]()
        with self._lock:
            if self._ended:
                future.set_exception(self._ended)
            else:
                self._awaited[number := next(self._ids)] = future
                self._outbox.put({"id": number, "call": call, "arguments": arguments})
        return future

    def close(self) -> None:
        self._outbox.put(None)
        try:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(BUSY_EXIT_SECONDS if self._awaited else EXIT_SECONDS)
        finally:
            self._process.kill()
            self._process.wait()

    def _write(self) -> None:
        """On its own thread, since a full pipe would hold up the caller past any time limit."""
        assert self._process.stdin
        with suppress(OSError), self._process.stdin as pipe:
            while (message := self._outbox.get()) is not None:
                pipe.write(json.dumps(message, default=str).encode() + b"\n")
                pipe.flush()

    def _read(self) -> None:
        assert self._process.stdout
        with self._process.stdout as pipe:
            for line in pipe:
                # Anything else was printed as Python started, before the host could divert it.
                if line.startswith(b'{"id"'):
                    self._take(json.loads(line))
        code = self._process.wait()
        how = f"signal {-code}" if code < 0 else f"exit code {code}"
        self._end(ModelError(f"{self.label}: its process ended, with {how}."))

    def _take(self, message: dict[str, Any]) -> None:
        if "unusable" in message:
            self._end(ConfigError(f"{self.label}: {message['unusable']}"))
            return
        with self._lock:
            future = self._awaited.pop(message["id"])
        stamp = (message["version"],) if "version" in message else None
        future.set_result(Outcome(message.get("value"), message.get("problem", ""), stamp))

    def _end(self, error: OffbookError) -> None:
        with self._lock:
            self._ended = self._ended or error
            awaited, self._awaited = self._awaited, {}
        for future in awaited.values():
            future.set_exception(self._ended)


def _read_spec(spec: str) -> tuple[str, str]:
    source, _, name = spec.rpartition(":")
    if spec.lower().endswith(".py"):
        raise ConfigError(f"--adapter {spec} names no class or function. Write {spec}:NAME.")
    is_file = source.lower().endswith(".py")
    if not (_is_dotted(name) and (is_file or _is_dotted(source))):
        # It is not repeated, since it may be an address with a password.
        raise ConfigError(f"--adapter is not an adapter's name. {_FORMS}")
    if is_file and not os.path.isfile(source := os.path.expanduser(source)):  # noqa: PTH111, PTH113
        raise ConfigError(f"{source}: there is no such file. Check the path in --adapter.")
    return source, name


def _is_dotted(name: str) -> bool:
    return all(part.isidentifier() for part in name.split("."))

"""A real llama.cpp server on loopback."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path

import pytest

START_SECONDS = 120


def find_llama_server() -> str:
    """The program's path; skips the test if there is none."""
    program = os.environ.get("LLAMA_SERVER") or shutil.which("llama-server")
    if not program:
        pytest.skip("llama-server is not on PATH, and LLAMA_SERVER does not name it")
    return program


@contextmanager
def llama_server(gguf: Path, *options: str, context: int = 2048, slots: int = 1) -> Iterator[str]:
    """Yields the base URL. `context` is shared out between the slots. A folder gets a router."""
    port = free_port()
    weights = ("--models-dir" if gguf.is_dir() else "--model", gguf)
    command = [find_llama_server(), *weights, "--host", "127.0.0.1", "--port", port]
    command += ["--ctx-size", context, "--parallel", slots, "--threads", 1, "--offline", *options]
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(list(map(str, command)), stdout=log, stderr=log)
        try:
            deadline = time.monotonic() + START_SECONDS
            while not is_healthy(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    raise RuntimeError(log.read().decode(errors="replace")[-3000:])
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            # A router must be let stop the servers that it started.
            process.send_signal(signal.SIGTERM if gguf.is_dir() else signal.SIGKILL)
            process.wait()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_healthy(port):
    connection = HTTPConnection("127.0.0.1", port, timeout=5)
    try:
        connection.request("GET", "/health")
        return connection.getresponse().status == 200
    except OSError:
        return False
    finally:
        connection.close()

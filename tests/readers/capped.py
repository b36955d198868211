"""Runs the cases of limits, each in a fork of this process under a cap on memory and time.

It reads a request on each line of standard input, and writes a line of JSON for it.
"""

import gc
import json
import os
import resource
import signal
import sys
import tempfile
import traceback
from pathlib import Path

import click

from offbook import limits
from offbook.errors import OffbookError
from offbook.serve.refusal import RefusalError
from tests.readers.bombs import BOMBS
from tests.readers.limit_cases import CASES, reading
from tests.readers.table import READERS

MEMORY_BYTES = 512 * limits.MIB  # Beyond what the imports took.
CPU_SECONDS = 10
_WAITING_SECONDS = 300  # What waits on a pipe takes no processor time.


def said_to(attempt, *arguments):
    """Offbook's refusal, or None."""
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        try:
            attempt(*arguments)
        except (OffbookError, RefusalError, click.BadParameter) as error:
            return str(error)
    return None


def outcome_of(name):
    if name in BOMBS:
        return {"said": said_to(BOMBS[name][0])}
    case, real = CASES[name], getattr(limits, name)
    far = {"far past": (real, said_to(case.attempt, real * case.far))} if case.far else {}
    setattr(limits, name, limit := case.lowered or real)
    return far | {
        "inside": said_to(case.attempt, limit),
        "just past": (limit, said_to(case.attempt, limit + case.step)),
    }


def capped(work, *arguments):
    result, results = os.pipe()
    if not (child := os.fork()):
        try:
            taken = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
            resource.setrlimit(resource.RLIMIT_AS, (taken + MEMORY_BYTES,) * 2)
            resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS,) * 2)
            signal.alarm(_WAITING_SECONDS)
            os.write(results, json.dumps(work(*arguments)).encode())
        except BaseException:
            os.write(results, json.dumps({"crash": traceback.format_exc()[-2_000:]}).encode())
        finally:
            os._exit(0)
    os.close(results)
    with os.fdopen(result, "rb") as file:
        written = file.read()
    _, status = os.waitpid(child, 0)
    return json.loads(written) if written else {"crash": f"It was killed, with status {status}."}


def warm_up():
    """So that no fork pays for the same lazy imports."""
    for reader in ("V3 card", "suite", "cartridge's records", "HTML source", "wikitext source"):
        said_to(reading, reader, READERS[reader].sample)
    os.chdir(tempfile.gettempdir())
    gc.freeze()


if __name__ == "__main__":
    warm_up()
    for line in sys.stdin:
        print(json.dumps(capped(outcome_of, line.strip())), flush=True)

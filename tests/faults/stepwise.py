"""Runs a real command again and again, with a fault at its first write, its second, and so on.

A step is a file opened for writing, a rename, a removal or a new folder; or else a commit.
"""

import errno
import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import suppress
from importlib import import_module
from itertools import count
from pathlib import Path
from typing import NamedTuple

_NEED_ROOM = ("open", "os.mkdir")
_STEPS = (*_NEED_ROOM, "os.rename", "os.remove", "os.rmdir", "os.truncate")


class Ending(NamedTuple):
    folder: Path
    """A copy of the one given, as the command left it."""
    exit_code: int
    errors: str


def at_each_step(fault, folder, scratch, *arguments):
    """`fault` is "kill", "kill at commit", or "full": no room for files from that step on."""
    command = [sys.executable, "-m", __name__, fault, folder, scratch, *map(str, arguments)]
    root = Path(__file__).resolve().parents[2]
    done = subprocess.run(command, cwd=root, stdout=subprocess.PIPE, check=True, timeout=900)
    return [Ending(Path(place), *rest) for place, *rest in json.loads(done.stdout)]


def _arm(fault, at, reached):
    steps = count(1)

    def step(path=None):
        if next(steps) < at:
            return
        os.write(reached, b"!")
        if fault != "full":
            os.kill(os.getpid(), signal.SIGKILL)
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(path))

    def hook(event, arguments):
        if event not in (_STEPS if fault == "kill" else _NEED_ROOM):
            return
        path = arguments[0]
        if event == "open" and (isinstance(path, int) or not arguments[2] & os.O_CREAT):
            return
        if not (event == "os.mkdir" and Path(path).exists()):
            step(path)

    def connect(*arguments, connect=sqlite3.connect, **options):
        connection = connect(*arguments, **options)
        connection.set_trace_callback(lambda sql: sql.startswith(("COMMIT", "PRAGMA w")) and step())
        return connection

    if fault == "kill at commit":
        sqlite3.connect = connect
    else:
        sys.addaudithook(hook)


def _run(folder, fault, at, arguments):
    """In a fork, which spares it most imports. Gives the exit code, and whether it got there."""
    from offbook.cli import main

    reached, errors = folder.with_suffix(".reached"), folder.with_suffix(".errors")
    modules = folder.with_suffix(".modules")
    with reached.open("w") as mark, errors.open("w") as said, modules.open("w") as imported:
        if not (child := os.fork()):
            os.chdir(folder)
            os.environ["OFFBOOK_CACHE"] = str(folder / ".cache")
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            os.dup2(said.fileno(), 2)
            sys.argv[1:] = arguments
            _arm(fault, at, mark.fileno())
            try:
                main()
            except SystemExit as ending:
                print(*sys.modules, file=imported, flush=True)
                os._exit(ending.code or 0)
    exit_code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    for name in modules.read_text().split():
        if name.startswith("offbook"):
            with suppress(ImportError):
                import_module(name)
    return exit_code, errors.read_text(), bool(reached.read_text())


def _main(fault, template, scratch, *arguments):
    sys.dont_write_bytecode = True
    endings = []
    # The first has no fault, and shows what to import.
    for at in count():
        folder = Path(shutil.copytree(template, Path(scratch) / str(at)))
        exit_code, errors, reached = _run(folder, fault, at or sys.maxsize, arguments)
        if reached:
            endings.append((str(folder), exit_code, errors))
        elif at:
            break
    print(json.dumps(endings))


if __name__ == "__main__":
    _main(*sys.argv[1:])

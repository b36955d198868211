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
from itertools import count, takewhile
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


def _command(folder, arguments):
    from offbook.cli import main

    os.chdir(folder)
    sys.argv[1:] = arguments
    try:
        main()
    except SystemExit as ending:
        return ending.code or 0
    return 0


def _in_a_fork(folder, fault, at, arguments):
    """None if the command has fewer steps."""
    reached, errors = folder.with_suffix(".reached"), folder.with_suffix(".errors")
    with reached.open("w") as mark, errors.open("w") as said:
        if not (child := os.fork()):
            os.dup2(said.fileno(), 2)
            _arm(fault, at, mark.fileno())
            os._exit(_command(folder, arguments))
    exit_code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    return (str(folder), exit_code, errors.read_text()) if reached.read_text() else None


def _main(fault, template, scratch, *arguments):
    sys.dont_write_bytecode = True
    copies = (Path(shutil.copytree(template, Path(scratch) / str(at))) for at in count())
    with os.fdopen(os.dup(1), "w") as results:
        os.dup2(2, 1)
        # Once with no fault, so that the forks have nothing to import.
        assert _command(next(copies), arguments) == 0
        endings = (_in_a_fork(copy, fault, at, arguments) for at, copy in enumerate(copies, 1))
        json.dump(list(takewhile(bool, endings)), results)


if __name__ == "__main__":
    _main(*sys.argv[1:])

"""What a command costs, with the processes that it starts."""

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

# Linux counts a parent's memory in the peak of a child, so a tiny process stands between.
_METER = """
import json, os, sys, time
began = time.perf_counter()
_, status, used = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
with open(sys.argv[1], "w") as file:
    seconds, cpu = time.perf_counter() - began, used.ru_utime + used.ru_stime
    json.dump([os.waitstatus_to_exitcode(status), seconds, cpu, used.ru_maxrss / 1024], file)
"""


@dataclass(frozen=True, slots=True)
class Cost:
    exit_code: int
    seconds: float
    cpu_seconds: float
    peak_mib: float
    """Of its largest process."""


def run_metered(command, log: Path, env=None) -> Cost:
    """Runs in the folder of `log`, which takes all that it prints."""
    figures = log.resolve().with_suffix(".cost")
    with log.open("wb") as output:
        subprocess.run(
            [sys.executable, "-S", "-c", _METER, figures, *map(str, command)],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            cwd=log.parent,
            env=env,
            check=True,
        )
    return Cost(*json.loads(figures.read_text()))


def bytes_under(folder: Path, pattern: str = "*") -> int:
    return sum(path.stat().st_size for path in folder.rglob(pattern) if path.is_file())

"""Every figure in docs/speed.md. Exits with 1 if one misses its target or was not measured.

Run from the repository's root, on an idle machine: .venv/bin/python -m benchmarks.speed
"""

import argparse
import os
import platform
import re
import sys
import tempfile
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from benchmarks.speed.offline import enter_loopback_only
from offbook.models.engine.hardware import cpu_has_bfloat16
from offbook.models.engine.source import find_source
from offbook.models.pack import ModelPack

PARTS = ("job", "harness", "cluster", "kills")


def parts_named(text):
    if unknown := set(text.split(",")) - set(PARTS):
        raise argparse.ArgumentTypeError(f"there is no part '{min(unknown)}'")
    return text.split(",")


def cpu_name():
    listing = Path("/proc/cpuinfo")
    named = listing.exists() and re.search(r"model name\s*: (.*)", listing.read_text())
    return named[1] if named else platform.processor()


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("--only", type=parts_named, default=PARTS, metavar=",".join(PARTS))
    parts = parser.parse_args().only
    os.environ["HF_HUB_DISABLE_PROGRESS_BARS"] = "1"
    if {"job", "cluster"} & set(parts):
        find_source(ModelPack().model_name).fetch_weights()
    enter_loopback_only()
    sys.stdout.reconfigure(line_buffering=True)
    bfloat16 = "with" if cpu_has_bfloat16() else "no"
    print(f"{cpu_name()}, {os.cpu_count()} cores, {bfloat16} BF16 instructions")
    print(f"Python {platform.python_version()}, torch {version('torch')}")
    figures = []
    for part in parts:
        print()
        with tempfile.TemporaryDirectory() as folder:
            measured = import_module(f"benchmarks.speed.{part}").measure(Path(folder))
        print(*measured, sep="\n")
        figures += measured
    missed = [figure for figure in figures if figure.missed]
    print("\nMissed:" if missed else "\nEvery target was met.", *missed, sep="\n")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())

"""Does forging ten times the input take at most twelve times as long?

    python -m benchmarks.forge [--real CHUNKS] [--instant CHUNKS]

It forges generated documents, half prose and half Python, at each size and at ten times that size:
once with all-MiniLM-L6-v2, and once with a stand-in that takes no time, so that nothing quadratic
can hide behind embedding. Each forge is whole (collect, split, embed, index, search) and starts
with an empty cache. Imports and loading the model come first, untimed, since they would flatter
the ratio. A size of 0 leaves that embedder out.
"""

import argparse
import hashlib
import os
import random
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import numpy as np

from offbook.forge.certifying import certify
from offbook.forge.forging import forge
from offbook.forge.order import Order
from offbook.forge.watcher import ForgeWatcher, Progress

TARGET = 12
CHUNKS_A_FILE = 10
WORDS = (
    "lock gate water boat toll keeper level chamber paddle beam rope bank bridge weir barge cargo "
    "night morning flood drought repair timber iron stone ledger licence mooring towpath horse "
    "opens shuts fills drains carries charges measures waits passes rises falls checks the a of"
)


class InstantEmbedder:
    """A stand-in. Its vectors are hashes, and mean nothing."""

    name = "all-MiniLM-L6-v2"
    identity = "instant stand-in"

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        noise = b"".join(hashlib.shake_128(text.encode()).digest(384) for text in texts)
        rows = np.frombuffer(noise, np.int8).reshape(-1, 384).astype(np.float32)
        return rows / np.linalg.norm(rows, axis=1, keepdims=True)

    def finds_odd(self, word: str) -> bool:
        return False


class Stopwatch(ForgeWatcher):
    def __init__(self) -> None:
        self.cpu: Counter[str] = Counter()

    @contextmanager
    def phase(self, doing: str, things: str) -> Iterator[Progress]:
        began = time.process_time()
        yield lambda done, total: None
        self.cpu[doing.split()[0].lower()] += time.process_time() - began


def write_sources(folder: Path, chunks: int) -> None:
    draw, words = random.Random(chunks), WORDS.split()

    def sentence() -> str:
        return f"{' '.join(draw.choices(words, k=12)).capitalize()}."

    folder.mkdir()
    for file in range(max(chunks // CHUNKS_A_FILE, 2)):
        numbers = range(file * CHUNKS_A_FILE, (file + 1) * CHUNKS_A_FILE)
        if file % 2:
            parts = (f"## Rule {n}\n\n{' '.join(sentence() for _ in range(5))}\n" for n in numbers)
        else:
            parts = (
                f'def {draw.choice(words)}_{n}(litres, flow):\n    """{sentence()}"""\n'
                f"    if litres > {n}:\n        return litres / flow\n    return 0\n"
                for n in numbers
            )
        (folder / f"part{file}.{'md' if file % 2 else 'py'}").write_text("\n".join(parts))


def timed(folder: Path, label: str) -> np.ndarray:
    """Seconds on the clock, and of CPU."""
    os.environ["OFFBOOK_CACHE"] = str(folder / "cache")
    watch, began = Stopwatch(), np.array([time.perf_counter(), time.process_time()])
    forged = forge(Order(sources=(str(folder / "src"),), out=folder / "out", name="Orla"), watch)
    certify(forged.cartridge, None, watch)
    took = np.array([time.perf_counter(), time.process_time()]) - began
    watch.cpu["reading and writing"] = took[1] - watch.cpu.total()
    if label:
        print(
            f"  {label:<15}{len(forged.cartridge.knowledge.records):>7,} chunks"
            f"{forged.embedded:>8,} embedded{took[0]:>8.2f} s{took[1]:>8.2f} s CPU  ("
            + ", ".join(f"{phase} {seconds:.2f}" for phase, seconds in watch.cpu.items())
            + ")",
            flush=True,
        )
    return took


def measure(title: str, chunks: int) -> bool:
    print(title)
    took = []
    for size, label in ((0, ""), (chunks, "once"), (10 * chunks, "ten times")):
        with tempfile.TemporaryDirectory() as name:
            write_sources(Path(name) / "src", size)
            took.append(timed(Path(name), label))
            if size > chunks:
                with (Path(name) / "src" / "part1.md").open("a") as file:
                    file.write("\nThe lock is shut on Sundays.\n")
                timed(Path(name), "after one edit")
    clock, cpu = took[2] / took[1]
    print(f"  Ratio: {clock:.1f} by the clock, {cpu:.1f} in CPU time. At most {TARGET} is wanted.")
    return bool(clock <= TARGET)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--real", type=int, default=100, metavar="CHUNKS")
    parser.add_argument("--instant", type=int, default=2_000, metavar="CHUNKS")
    given = parser.parse_args()
    met = [measure("all-MiniLM-L6-v2", given.real)] if given.real else []
    if given.instant:
        with mock.patch("offbook.models.embedders._built_in", return_value=InstantEmbedder()):
            met.append(measure("An instant stand-in for the embedder", given.instant))
    raise SystemExit(0 if all(met) else 1)


if __name__ == "__main__":
    main()

"""`kill -9` at seeded random moments of real commands, and what the store holds after each."""

import json
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from benchmarks.speed.figures import Figure
from offbook.errors import StoreError
from offbook.evidence.database import FILE_NAME
from offbook.evidence.migrations import FORMAT_VERSION, stored_version
from offbook.evidence.store import Store
from tests.support.benches import write_corpus
from tests.support.gating import RULE, needs_the_rule, obeying
from tests.support.scripted_server import ScriptedServer
from tests.support.workbench import CARD, SUITE

KILLS = 100
SAMPLES = Path(__file__).resolve().parents[2] / "tests" / "samples"
COMMANDS = {
    "test": ("test", "mabel.yaml"),
    "gate": ("gate", "edited.yaml", "--against", "mabel.yaml", "--suite", "mabel.suite.yaml"),
    "bench": ("bench", "run", "--corpus", "corpus", "--repeats", "4"),
}
FAULTS = {
    "unopened": "Kills after which the store did not open, or failed SQLite's checks",
    "lost": "Stored replies lost or changed",
    "doubled": "Replies stored twice",
    "asked again": "Stored replies requested again",
    "unlike": "Killed runs whose results differ from an undisturbed run's",
}
# The most seconds between the sign that a stage has begun and the kill: about the stage's length.
DELAYS = {"creation": 0.012, "migration": 0.012, "sampling": 0.004, "finishing": 0.05}
LONGEST_COMMAND_SECONDS = 300

_REPLIES = "SELECT id, key, prompt, seed, created, text, finish, reasoning, problem FROM replies"
_SERIAL = " #"


class Character:
    """Replies by the seed alone, but numbers each reply, which ties it to its request."""

    def __init__(self):
        self.requests = []
        self._says = obeying(needs_the_rule)
        self._lock = threading.Lock()

    def __call__(self, body):
        with self._lock:
            self.requests.append(json.dumps([body["messages"], body["seed"]]))
            return f"{self._says(body)}{_SERIAL}{len(self.requests) - 1}"


class Victim:
    """One command on one store, started again after each kill."""

    def __init__(self, folder, command, server, old_format=None):
        self.store = folder / ".offbook"
        self.faults = Counter()
        self.hits = Counter()
        self.before_tables = 0
        """Kills that came before the store's tables had been made or migrated."""
        self.answered = Counter()
        """The requests of the stored replies."""
        self._folder = folder
        self.character = server.script = Character()
        model = ("--model", "openai:scripted", "--base-url", server.url)
        self._command = [sys.executable, "-m", "offbook", *COMMANDS[command], *model, "--json"]
        self._replies = set()
        self._requests_checked = 0
        write_corpus(folder / "corpus")
        (folder / "mabel.yaml").write_text(CARD)
        (folder / "edited.yaml").write_text(CARD.replace(RULE, "Be brief."))
        (folder / "mabel.suite.yaml").write_text(SUITE)
        if old_format:
            self.store.mkdir()
            with closing(sqlite3.connect(self.store / FILE_NAME)) as store:
                store.executescript((SAMPLES / f"evidence-{old_format}.sql").read_text())
                self._replies = set(store.execute(_REPLIES))
        self._old_replies = set(self._replies)

    def kill(self, stage, luck, total):
        """False if the command ended first. An undisturbed one makes `total` requests."""
        requests, owed = self.character.requests, total - len(self.answered)
        if stage in ("creation", "migration"):
            sign = self.store if stage == "creation" else self.store / f"{FILE_NAME}-wal"
            has_begun = sign.exists
        else:
            awaited = len(requests) + (owed if stage == "finishing" else luck.randint(1, owed // 2))

            def has_begun():
                return len(requests) >= awaited

        delay = luck.uniform(0, DELAYS[stage])
        deadline = time.monotonic() + LONGEST_COMMAND_SECONDS
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(self._command, cwd=self._folder, **quiet) as process:
            while not has_begun() and process.poll() is None and time.monotonic() < deadline:
                time.sleep(0.001)
            time.sleep(delay)
            process.kill()
        if hit := process.returncode == -signal.SIGKILL:
            self.hits[stage] += 1
            self.before_tables += self._stored_format() < FORMAT_VERSION
        self.check()
        return hit

    def finish(self):
        """The exit code, and the results without what differs from one sitting to the next."""
        done = subprocess.run(
            self._command, cwd=self._folder, capture_output=True, timeout=LONGEST_COMMAND_SECONDS
        )
        self.check()
        report = json.loads(done.stdout or "{}")
        results = ("verdict", "cells", "diagnostics", "constraints", "free_text_units")
        return done.returncode, {name: report[name] for name in results if name in report}

    def check(self):
        requests = self.character.requests[self._requests_checked :]
        self._requests_checked += len(requests)
        self.faults["asked again"] += sum(request in self.answered for request in requests)
        try:
            replies = self._read()
        except (StoreError, sqlite3.DatabaseError) as error:
            print(f"  {error}")
            self.faults["unopened"] += 1
            return
        self.faults["lost"] += len(self._replies - replies)
        self._replies = replies
        serials = (int(row[5].rpartition(_SERIAL)[2]) for row in replies - self._old_replies)
        self.answered = Counter(self.character.requests[serial] for serial in serials)
        self.faults["doubled"] = self.answered.total() - len(self.answered)

    def _stored_format(self):
        with (
            self._copy() as copy,
            suppress(sqlite3.DatabaseError),
            closing(sqlite3.connect(copy / FILE_NAME)) as store,
        ):
            return stored_version(store)
        return 0

    def _read(self):
        with self._copy() as copy, Store(copy), closing(sqlite3.connect(copy / FILE_NAME)) as store:
            checks = ("integrity_check", "foreign_key_check")
            found = [row for check in checks for row in store.execute(f"PRAGMA {check}")]
            if found != [("ok",)]:
                raise StoreError(f"{self.store}: {found}")
            return set(store.execute(_REPLIES))

    @contextmanager
    def _copy(self):
        """So that the next command meets the files just as the kill left them."""
        with tempfile.TemporaryDirectory(dir=self._folder) as scratch:
            copy = Path(scratch) / "store"
            if self.store.exists():
                shutil.copytree(self.store, copy)
            yield copy


class Undisturbed(NamedTuple):
    command: str
    results: tuple
    requests: int
    victim: Victim


def undisturbed(folder, command):
    with ScriptedServer() as server:
        victim = Victim(folder, command, server)
        exit_code, results = victim.finish()
    assert results and victim.answered, f"{command} did not run (exit code {exit_code})"
    return Undisturbed(command, (exit_code, results), len(victim.answered), victim)


def one_round(folder, expected, luck, *, migrates, while_sampling=3):
    """Kills a command as its store opens, as it samples and as it finishes, then lets it end."""
    command, results, total, _ = expected
    with ScriptedServer() as server:
        old_format = luck.randrange(1, FORMAT_VERSION) if migrates else None
        victim = Victim(folder, command, server, old_format)
        stages = ("migration" if migrates else "creation", *["sampling"] * while_sampling)
        for stage in (*stages, "finishing"):
            if total - len(victim.answered) < 2 or not victim.kill(stage, luck, total):
                break
        victim.faults["unlike"] += victim.finish() != results
    return victim


def measure(folder: Path) -> list[Figure]:
    expected = {command: undisturbed(folder / command, command) for command in COMMANDS}
    hits, faults, before_tables = Counter(), Counter(), 0

    def play(number):
        command = list(COMMANDS)[number % len(COMMANDS)]
        place, luck = folder / str(number), random.Random(number)
        return command, one_round(place, expected[command], luck, migrates=number % 2)

    with ThreadPoolExecutor(2) as pool:
        # A kill misses if the command ends first, so there are as many rounds as it takes.
        for first in count(0, 2):
            if hits.total() >= KILLS or first >= KILLS:
                break
            for command, victim in pool.map(play, (first, first + 1)):
                hits += victim.hits
                faults += victim.faults
                before_tables += victim.before_tables
                print(f"  {command}: {dict(victim.hits)}, {len(victim.answered)} replies")
    print("  In all:", ", ".join(f"{kills} in {stage}" for stage, kills in hits.items()))
    print(f"  Before the tables had been made or migrated: {before_tables}")
    return [
        Figure("Kills that hit a live command", hits.total(), at_least=KILLS),
        *(Figure(name, faults[fault], at_most=0) for fault, name in FAULTS.items()),
    ]

"""Two one-thread Dask workers against one, and what a killed worker does to the evidence."""

import json
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from benchmarks.speed.figures import Figure
from benchmarks.speed.instant import reply_to
from benchmarks.speed.workload import DEPTHS, PROBES, write_workload
from offbook.evidence.database import FILE_NAME
from offbook.models.pack import DEFAULT_MODEL
from tests.support.dask_cluster import DaskCluster
from tests.support.scripted_server import ScriptedServer
from tests.support.workbench import CARD, SUITE

REAL = ("--model", DEFAULT_MODEL, "--quantisation", "int8", "--max-tokens", "32")

# Dask samples each worker's stack 100 times a second, which docs/cluster.md says to turn off.
_NO_PROFILER = {"DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False"}


@dataclass(frozen=True, slots=True)
class Job:
    card: Path
    model: tuple[str, ...]
    repeats: int = 20
    depths: tuple[int, ...] = DEPTHS

    @property
    def trials(self):
        return len(PROBES) * len(self.depths) * self.repeats

    def start(self, store, *flags):
        sizes = ("--repeats", str(self.repeats), "--depths", ",".join(map(str, self.depths)))
        command = [sys.executable, "-m", "offbook", "test", self.card, *self.model, *sizes]
        with store.with_suffix(".log").open("ab") as log:
            command += ("--store", store, "--json", *flags)
            return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, cwd=store.parent)

    def run(self, store, *flags):
        return replies_of(self.start(store, *flags), store)


def replies_of(process, store):
    """The command's own count of those generated and reused."""
    printed, _ = process.communicate()
    if process.returncode:
        raise RuntimeError(store.with_suffix(".log").read_text())
    return json.loads(printed)["replies"]


def stored(store):
    """Each reply's key and text."""
    with closing(sqlite3.connect(f"file:{store / FILE_NAME}?mode=ro", uri=True)) as database:
        return sorted(database.execute("SELECT key, text FROM replies"))


def keys_astray(job, store):
    """Those that a local run wants and the store lacks, and any that it holds besides."""
    held = len(stored(store))
    local = job.run(store)
    return local["generated"] + abs(held - job.trials)


def timed(job, cluster, store):
    """From launching the command to its exit, on workers that already hold the weights.

    They get them from a run on another card, so that they have read nothing of this one.
    """
    (other := store.with_name("mabel.yaml")).write_text(CARD)
    other.with_suffix(".suite.yaml").write_text(SUITE)
    began = time.perf_counter()
    Job(other, job.model, 1, (0,)).run(store.with_name(f"{store.name}-warm"), *_on(cluster))
    print(f"  off the clock, loading and two replies: {time.perf_counter() - began:.0f} s")
    workers = list(cluster.workers.values())
    before = list(map(_cpu, workers))
    began = time.perf_counter()
    generated = job.run(store, *_on(cluster))["generated"]
    seconds = time.perf_counter() - began
    if generated != job.trials:
        raise RuntimeError(f"{generated} replies were drawn, and the job has {job.trials}.")
    busy = [_cpu(each) - cpu for each, cpu in zip(workers, before, strict=True)]
    shares = " and ".join(f"{cpu:.0f} s" for cpu in busy)
    print(f"  {generated} replies in {seconds:.0f} s; workers' CPU {shares}", flush=True)
    return seconds


def kill_half_way(job, cluster, store):
    process = job.start(store, *_on(cluster))
    while _count_so_far(store) < job.trials // 2 and process.poll() is None:
        time.sleep(0.1)
    # Half-way lies between two depths, so it is given time to get into the second.
    victim = cluster.workers[min(cluster.workers)]
    idle = _cpu(victim)
    while _cpu(victim) < idle + 0.5 and process.poll() is None:
        time.sleep(0.05)
    cluster.kill(min(cluster.workers))
    done = _count_so_far(store)
    replies_of(process, store)
    _require_a_loss(store)
    print(f"  killed a worker at {done} of {job.trials} replies", flush=True)


def _cpu(process):
    return sum(process.cpu_times()[:2])


def _on(cluster):
    return "--cluster", cluster.address


def _count_so_far(store):
    try:
        return len(stored(store))
    except sqlite3.OperationalError:  # The command has not made it yet.
        return 0


def _require_a_loss(store):
    if "was lost" not in store.with_suffix(".log").read_text():
        raise RuntimeError("The worker was killed too late for the command to notice.")


def scripted_differences(card, cluster, folder):
    """Replies that differ from a local run's: with two workers, and with one of them killed."""
    with ScriptedServer(lambda body: reply_to(body["seed"])) as server:
        job = Job(card, ("--model", "openai:scripted", "--base-url", server.url))
        job.run(folder / "local")
        job.run(folder / "whole", *_on(cluster))
        asked = count(1)

        def killing(body):
            if next(asked) == job.trials // 2:
                cluster.kill(min(cluster.workers))
            return reply_to(body["seed"])

        server.script = killing
        job.run(folder / "cut", *_on(cluster))
    _require_a_loss(folder / "cut")
    local = stored(folder / "local")
    runs = (stored(folder / "whole"), stored(folder / "cut"))
    return [len({*local} ^ {*rows}) + abs(len(rows) - job.trials) for rows in runs]


def measure(folder: Path, model=REAL, repeats=20, depths=DEPTHS) -> list[Figure]:
    card = write_workload(folder / "card")
    job, small = Job(card, model, repeats, depths), Job(card, model, 3, (0, 2))
    print("One worker", flush=True)
    with DaskCluster(folder / "dask-one", _NO_PROFILER) as cluster:
        cluster.add_workers(1)
        one = timed(job, cluster, folder / "one")
    print("Two workers", flush=True)
    with DaskCluster(folder / "dask-two", _NO_PROFILER) as cluster:
        cluster.add_workers(2)
        two = timed(job, cluster, folder / "two")
        kill_half_way(small, cluster, folder / "killed")
        cluster.add_workers(1)
        whole, cut = scripted_differences(card, cluster, folder)
    alike = len({*stored(folder / "one")} & {*stored(folder / "two")})
    unlike = "Trial keys unlike a local run's"
    return [
        Figure("One one-thread worker", one, " s"),
        Figure("Two one-thread workers", two, " s"),
        Figure("Two workers against one", one / two, "×", at_least=1.7),
        Figure("Replies alike on one worker and on two", 100 * alike / job.trials, "%"),
        Figure(unlike, keys_astray(job, folder / "two"), at_most=0),
        Figure(f"{unlike}, one worker killed", keys_astray(small, folder / "killed"), at_most=0),
        Figure("Scripted replies unlike a local run's", whole, at_most=0),
        Figure("Scripted replies unlike a local run's, one worker killed", cut, at_most=0),
    ]

"""`--cluster`, with a real Dask cluster on loopback whose workers ask a scripted server."""

import re
import shlex
import signal
import socket
import sqlite3
import sys
import threading
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest

from offbook.evidence.database import FILE_NAME
from offbook.models.cluster import read_address, scheduler
from tests.support import ablating
from tests.support.benches import run_bench
from tests.support.dask_cluster import ON_LOOPBACK, ONE_THREAD, wait_until
from tests.support.gating import RULE, gate, needs_the_rule, obeying, refusal, verdicts
from tests.support.logs import tavern_chat, write_log
from tests.support.scripted_server import Answer
from tests.support.workbench import asked_twice, counts

PRICED = """
[models.paid]
model = "openai:scripted"
prices = { input = 0, output = 1000 }
max_tokens = 10
"""


def stored(folder):
    with closing(sqlite3.connect(Path(folder) / FILE_NAME)) as database:
        return sorted(database.execute("SELECT key, text FROM replies"))


def test_a_cluster_stores_what_a_local_run_does_and_each_reuses_the_others(bench, cluster):
    bench.server.script = lambda body: f"Seed {body['seed']}, neighbour."

    there = bench.test("--cluster", cluster.address, "--store", "there")
    assert asked_twice(bench.server) == 0
    keys = {headers["Authorization"] for _, _, headers in bench.server.calls}
    here = bench.test("--store", "here")

    assert stored("there") == stored("here")
    assert there["conditions"] == here["conditions"]
    assert there["replies"] == {"generated": 48, "reused": 0}
    assert bench.test("--store", "there")["replies"]["generated"] == 0
    assert bench.test("--store", "here", "--cluster", cluster.address)["replies"]["generated"] == 0
    (key,) = keys
    evidence = b"".join(file.read_bytes() for file in Path("there").glob("*.*"))
    assert key.startswith("Bearer sk-only-the-workers") and key[7:].encode() not in evidence
    assert cluster.address.encode() not in evidence


def test_a_worker_killed_half_way_leaves_the_same_evidence(bench, cluster):
    def script(body):
        if next(asked) == 30:
            cluster.kill(min(cluster.workers))
        return f"Seed {body['seed']}."

    asked = count(1)
    bench.server.script = script

    there = bench.test("--cluster", cluster.address, "--store", "there")
    bench.test("--store", "here")

    assert len(cluster.workers) == 1
    assert there["replies"] == {"generated": 48, "reused": 0}
    assert stored("there") == stored("here")


def test_an_approval_made_on_a_cluster_is_the_baseline_of_any_gate(bench, cluster):
    bench.server.script = obeying(needs_the_rule)
    small = ("--probe", "address", "--depths", 0)
    bench.suite.write_text(bench.suite.read_text().replace("[0, 4]", "[0]"))
    gate(bench, "--cluster", cluster.address, "--override", "A test.", command="approve")
    bench.edit(bench.card, RULE, "")

    there = gate(bench, *small, "--cluster", cluster.address, exit_code=1)
    drawn = len(bench.server.requests)
    here = gate(bench, *small, exit_code=1)

    assert verdicts(there) == verdicts(here) == {("address", 0): "regressed"}
    assert there["replies"] == here["replies"]
    assert len(bench.server.requests) == drawn
    files = (path for path in bench.folder.rglob("*") if path.is_file())
    assert not any(cluster.address.encode() in path.read_bytes() for path in files)


def test_ablate_and_bench_draw_on_the_workers(bench, cluster):
    bench.card.write_text(ablating.CARD)
    bench.suite.write_text(ablating.SUITE)
    bench.server.script = ablating.keeper
    flags = ("--line", "neighbour", "--probe", "address", "--cluster", cluster.address)

    ablation = bench.json("ablate", bench.card, *bench.model, *flags)
    there = run_bench(bench, "scripted", "--cluster", cluster.address)

    assert [each["verdict"] for each in ablation["instructions"]] == ["needed"]
    assert all("only-the-workers" in each[2]["Authorization"] for each in bench.server.calls)
    assert there["replies"]["generated"] > run_bench(bench)["replies"]["generated"] == 0


def test_a_cut_that_only_a_deeper_prompt_reveals_is_still_noticed(bench, cluster):
    bench.edit(bench.card, "She has", "She tends the hives on the hill behind the mill. " * 110)
    bench.server.script = lambda body: Answer("Hello.", usage={"prompt_tokens": 1100})

    found = counts(bench.test("--depths", "0,10", "--cluster", cluster.address))

    assert found["address", 0] == found["address", 10] == (0, 0, 12)


def test_a_server_that_changes_its_model_stops_the_run(bench, cluster):
    asked = count()
    bench.server.script = lambda body: Answer("Aye.", model="old" if next(asked) < 24 else "new")

    said = refusal(bench, "--cluster", cluster.address, command="test", exit_code=4)

    assert said.count("must not be mixed") == 1
    assert len(stored(".offbook")) == 24


def test_the_workers_together_stay_under_the_cost_limit(bench, cluster):
    Path("offbook.toml").write_text(PRICED)
    bench.server.script = lambda body: Answer(
        "Aye.", usage={"prompt_tokens": 9, "completion_tokens": 10}
    )

    bench.test("--model", "paid", "--max-cost", 0.075, "--cluster", cluster.address, exit_code=3)

    assert len(bench.server.requests) == len(stored(".offbook")) == 7


def test_ctrl_c_stops_the_workers_and_the_run_continues_anywhere(bench, cluster):
    asked, go = count(), threading.Event()
    bench.server.script = lambda body: "Aye." if next(asked) < 24 or go.wait(300) else ""
    process = bench.start_test("--cluster", cluster.address, "--concurrency", "1")
    wait_until(lambda: len(bench.server.requests) == 26)

    process.send_signal(signal.SIGINT)
    _, said = process.communicate()
    go.set()

    assert process.returncode == 130 and "Traceback" not in said
    assert bench.test()["replies"] == {"generated": 24, "reused": 24}
    assert len(bench.server.requests) == 26 + 24


def test_logs_go_only_to_a_cluster_that_is_all_on_loopback(bench, cluster, monkeypatch):
    logs = write_log(bench.folder / "chat.jsonl", tavern_chat(["Aye."] * 6))
    flags = ("--logs", logs, "--repeats", 1, "--cluster", cluster.address)
    assert bench.test(*flags)["replies"]["generated"]

    monkeypatch.setattr(scheduler.Scheduler, "addresses", lambda _: ["tcp://192.0.2.7:4000"])
    assert "the cluster is at 192.0.2.7, beyond loopback" in refusal(bench, *flags, command="test")
    assert bench.test(*flags, "--send-logs")["replies"]["reused"]

    monkeypatch.setattr(scheduler, "Client", None)
    said = refusal(bench, *flags[:-1], "workers.invalid", command="test")
    assert "the cluster is at workers.invalid, beyond loopback" in said


def test_the_manual_starts_a_cluster_as_these_tests_do(bench, cluster):
    page = (Path(__file__).parents[3] / "docs" / "cluster.md").read_text()
    block = re.search(r"```sh\n(.*?)```", page, re.S)[1].replace("orla", "mabel")
    lines = block.replace("tcp://127.0.0.1:8786", cluster.address).splitlines()
    first, second, command = map(shlex.split, lines)

    assert first == ["dask", "scheduler", *ON_LOOPBACK]
    assert second == ["dask", "worker", cluster.address, *ON_LOOPBACK, *ONE_THREAD]
    assert bench.json(*command[1:], *bench.model, "--repeats", 1)["replies"]["generated"] == 4


@pytest.mark.parametrize("typed", ["", "inproc://x", "http://a:1", "a:b", "tcp://u:p@a", "a/b"])
def test_what_is_no_schedulers_address_is_refused(bench, typed):
    assert "--cluster takes the address" in refusal(bench, "--cluster", typed, command="test")


def test_an_address_may_leave_out_its_scheme_and_port():
    assert read_address("localhost") == "tcp://localhost:8786"
    assert read_address(" tls://[::1]:9/") == "tls://[::1]:9"


def test_with_no_scheduler_or_no_extra_the_error_says_what_to_do(bench, monkeypatch):
    monkeypatch.setattr(scheduler, "CONNECT_SECONDS", 0.2)
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        flags = ("--cluster", f"127.0.0.1:{unheard.getsockname()[1]}")

        assert "Cannot reach a Dask" in refusal(bench, *flags, command="test", exit_code=4)
        monkeypatch.setitem(sys.modules, "distributed", None)
        assert '".[cluster]"' in refusal(bench, *flags, command="test", exit_code=4)


def test_a_port_that_listens_and_never_answers_is_given_up(bench, monkeypatch):
    monkeypatch.setattr(scheduler, "CONNECT_SECONDS", 0.5)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        flags = ("--cluster", f"127.0.0.1:{silent.getsockname()[1]}")

        assert "Cannot reach a Dask" in refusal(bench, *flags, command="test", exit_code=4)

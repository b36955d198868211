"""Real processes, stopped in the ways that real runs are."""

import json
import resource
import signal
import sqlite3
import threading
from contextlib import closing

import pytest

from tests.support.scripted_server import Answer
from tests.support.workbench import asked_twice, counts, fading

WHOLE_RUN = {
    ("address", 0): (12, 12, 0),
    ("address", 4): (4, 12, 0),
    ("short", 0): (12, 12, 0),
    ("short", 4): (12, 12, 0),
}


def stop_after(bench, replies, how, *arguments):
    reached = threading.Event()

    def stalling(body):
        if len(bench.server.requests) <= replies:
            return fading(body)
        reached.set()
        return Answer(delay=60)

    bench.server.script = stalling
    process = bench.start_test("--concurrency", "1", *arguments)
    try:
        assert reached.wait(60)
        process.send_signal(how)
        output, errors = process.communicate(timeout=30)
    finally:
        process.kill()
    bench.server.script = fading
    return process.returncode, output, errors


@pytest.mark.parametrize("flags", [[], ["--fresh"]])
def test_a_killed_run_finishes_with_no_stored_trial_drawn_twice(bench, flags):
    stop_after(bench, 30, signal.SIGKILL, *flags)

    report = bench.test(*flags)

    assert counts(report) == WHOLE_RUN
    assert report["replies"] == {"generated": 18, "reused": 30}
    # The one request that was in flight, and so never stored.
    assert asked_twice(bench.server) == 1


def test_a_run_killed_and_then_edited_uses_none_of_the_old_replies(bench):
    stop_after(bench, 30, signal.SIGKILL)
    bench.edit(bench.card, "beekeeper", "cheesemaker")

    assert bench.test()["replies"] == {"generated": 48, "reused": 0}


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_reports_what_it_has(bench, how):
    exit_code, output, errors = stop_after(bench, 30, how, "--json")

    report = json.loads(output)
    assert (exit_code, report["finished"]) == (130, False)
    assert sum(cell["scored"] for cell in report["cells"]) == 30
    assert "Traceback" not in errors
    assert bench.test()["run"] == report["run"]


def test_a_full_disk_gets_one_message_and_loses_nothing(bench):
    bench.test("--repeats", 3)

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))

    process = bench.start_test(preexec_fn=small_disk)
    _, errors = process.communicate(timeout=60)

    assert process.returncode == 4
    assert "disk is full" in errors
    assert "Traceback" not in errors
    with closing(sqlite3.connect(".offbook/evidence.sqlite")) as store:
        assert store.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        (stored,) = store.execute("SELECT count(*) FROM replies").fetchone()
    report = bench.test()
    assert counts(report) == WHOLE_RUN
    assert 12 <= report["replies"]["reused"] == stored < 48


def test_two_commands_can_share_a_store(bench):
    processes = [bench.start_test("--json", "--seed", seed) for seed in "12"]

    for process in processes:
        output, errors = process.communicate(timeout=60)
        assert process.returncode == 0, errors
        assert counts(json.loads(output)) == WHOLE_RUN

"""Boundaries and `self` histories from the command line, on a scripted server."""

import signal
import sqlite3
from contextlib import closing

from tests.run.test_interruptions import stop_after
from tests.support.workbench import asked_twice

BOUNDARIES = "boundaries: [after_summary, resumed]\n"
RELEASED_SEEDS = [698992424, 761999987, 852319737, 1537239070]


def add_to_suite(bench, lines):
    bench.edit(bench.suite, "probes:", f"{lines}probes:")


def test_a_killed_run_continues_its_own_histories_and_the_plan_counts_them(bench):
    add_to_suite(bench, f"history: self\n{BOUNDARIES}")
    few = ("--repeats", "3", "--depths", "4")
    before = bench.json("plan", bench.card, *bench.model, *few)

    stop_after(bench, 7, signal.SIGKILL, *few)
    midway = bench.json("plan", bench.card, *bench.model, *few)
    report = bench.test(*few)

    assert (before["replies"], before["history_replies"], before["history_exact"]) == (18, 15, True)
    assert (midway["history_replies"], midway["history_stored"]) == (15, 7)
    assert report["usage"]["history_replies"] == {"generated": 8, "reused": 7}
    assert len(bench.server.requests) - asked_twice(bench.server) == 18 + 15
    assert asked_twice(bench.server) == 1
    assert bench.json("report")["cells"] == bench.json("regrade")["cells"] == report["cells"]


def test_the_prompt_command_shows_a_boundary_as_a_run_sends_it(bench):
    add_to_suite(bench, BOUNDARIES)
    bench.server.script = lambda body: "They talked."
    bench.test("--probe", "short", "--depths", 6, "--repeats", 1)
    showing = ("prompt", bench.card, "--probe", "short", "--depth", 6, "--boundary")

    for boundary in ("after_summary", "resumed"):
        shown = bench.json(*showing, boundary, "--summary", "They talked.")
        assert shown["messages"] in [body["messages"] for body in bench.server.requests]
        assert shown["messages"] != bench.json(*showing[:-1])["messages"]
    assert "STAND-IN" in bench.run(*showing, "resumed").stdout
    assert "not applicable" in bench.run("prompt", bench.card, "--boundary", "resumed").stderr


def test_overflow_is_dropped_by_prompt_and_summarised_by_a_run_and_both_say_so(bench):
    tight = ("--context-tokens", 900)

    shown = bench.run("prompt", bench.card, "--depth", 40, *tight)
    plan = bench.run("plan", bench.card, *bench.model, "--depths", 40, *tight).stdout

    assert "oldest messages" in shown.stdout and "so far:" not in shown.stdout
    assert "a run has the model summarise" in shown.stderr
    assert "Histories about" in plan and 'summarise = "never"' in plan


def test_a_run_has_the_seeds_and_the_app_record_of_the_first_release(bench):
    bench.test("--probe", "short", "--repeats", 2)

    assert sorted(body["seed"] for body in bench.server.requests) == RELEASED_SEEDS
    with closing(sqlite3.connect(".offbook/evidence.sqlite")) as store:
        (app,) = store.execute("SELECT json_extract(record, '$.app') FROM runs").fetchone()
    assert "summar" not in app and "resume" not in app

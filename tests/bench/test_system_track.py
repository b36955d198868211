import json
from collections import Counter

import pytest

from tests.support.apps import write_adapter
from tests.support.benches import run_bench, write_corpus


def run_app(bench, app, *flags, exit_code=0):
    if not (bench.folder / "corpus").exists():
        write_corpus(bench.folder / "corpus")
    command = ("bench", "run", "--corpus", "corpus", "--adapter", app.spec, *flags)
    return bench.json(*command, exit_code=exit_code)


def stop_after_a_turn_of_each_dialogue(bench, app, monkeypatch):
    def stop(self, doing, done):
        if doing == "Turn 2":
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("offbook.report.benches.progress.BenchProgress.advanced", stop)
        run_app(bench, app, exit_code=130)
    app.forget_calls()


def test_each_item_has_a_session_of_its_own_and_the_version_keys_the_evidence(bench):
    app = write_adapter(bench.folder, default="Ines, traveller.")

    report = run_app(bench, app)

    assert (report["track"], report["replies"]["ok"]) == ("system", 10)
    assert sorted(Counter(call["session"] for call in app.calls("send")).values()) == [
        *(1, 1, 1, 1, 3, 3)
    ]
    assert "Orla keeps the lighthouse" in json.dumps(app.calls("start")[0]["character"])
    assert "remembers Ines" not in json.dumps(app.calls())
    assert app.open_sessions() == []
    assert report["conditions"]["sampler"] is None
    assert run_app(bench, app)["replies"]["generated"] == 0
    app.change(version="2")
    assert (
        "version"
        in bench.run(
            "bench", "run", "--corpus", "corpus", "--adapter", app.spec, "--resume", exit_code=2
        ).stderr
    )
    later = run_app(bench, app)
    assert later["replies"]["generated"] == 10
    found = bench.json("bench", "compare", report["run"], later["run"])
    assert found["notices"] == ["The app versions differ: 1 and 2."]


def test_with_no_version_nothing_is_reused(bench):
    app = write_adapter(bench.folder, version=None)

    first, second = run_app(bench, app), run_app(bench, app)

    assert (second["replies"]["generated"], app.count("send")) == (10, 20)
    assert first["run"] != second["run"]
    assert any("no version" in notice for notice in second["notices"])


def test_a_stopped_dialogue_goes_on_in_the_apps_own_session(bench, monkeypatch):
    app = write_adapter(bench.folder, accepts_history=False)
    stop_after_a_turn_of_each_dialogue(bench, app, monkeypatch)

    resumed = run_app(bench, app, "--resume")

    assert [app.count(call) for call in ("resume", "start", "send")] == [2, 0, 4]
    assert resumed["replies"]["ok"] == 10


def test_a_session_that_heard_a_turn_which_was_not_stored_is_not_trusted(bench, monkeypatch):
    app = write_adapter(bench.folder)
    stop_after_a_turn_of_each_dialogue(bench, app, monkeypatch)
    for path in (app.home / "sessions").iterdir():
        session = json.loads(path.read_text())
        path.write_text(json.dumps(session | {"history": session["history"] * 2}))

    run_app(bench, app)

    assert [len(call["history"]) for call in app.calls("start")] == [2, 2]
    assert (app.count("send"), app.open_sessions()) == (4, [])


def test_a_dialogue_that_an_app_can_in_no_way_continue_begins_anew_and_says_so(bench, monkeypatch):
    app = write_adapter(bench.folder, accepts_history=False)
    stop_after_a_turn_of_each_dialogue(bench, app, monkeypatch)
    app.forget_sessions()

    resumed = run_app(bench, app)

    assert (app.count("send"), resumed["replies"]["ok"]) == (6, 10)
    assert resumed["notices"][-1].startswith("Replies drawn again: 2.")


def test_offbooks_own_runtime_records_its_prompts_and_is_never_merged_with_core(bench):
    pytest.importorskip("qdrant_edge")
    system = run_bench(bench, "scripted", "--track", "system", "--suite", "smoke")
    bench.run("bench", "export", "--out", "out")
    rows = (bench.folder / "out" / "responses.jsonl").read_text().splitlines()
    sent = [body["messages"] for body in bench.server.requests]

    core = run_bench(bench, "scripted", "--suite", "smoke")

    assert [json.loads(row)["messages"] in sent for row in rows] == [True] * 5
    assert system["conditions"]["details"]["app profile"] == "plain"
    assert sent[0][0]["content"].startswith("You are Orla")
    assert (system["replies"]["ok"], core["replies"]["generated"]) == (5, 5)
    refusal = bench.run("bench", "compare", system["run"], core["run"], exit_code=2)
    assert "track (system, core)" in refusal.stderr

"""Stores that releases wrote stay whole, and their replies and grades stay of use."""

import json
import sqlite3
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from offbook.evidence.store import Store
from offbook.models.served import ServedModel
from offbook.panel.containers import HOME, read_cast
from offbook.panel.records import load_panel, save_panel
from tests.evidence.test_store import assert_holds
from tests.support.panels import a_panel
from tests.support.private import stored_bytes

SAMPLES = Path(__file__).parents[1] / "samples"


def restore(bench, monkeypatch, sample):
    """The sample's store, the suite of its first run, and the hour and server that it knew."""
    (bench.folder / ".offbook").mkdir()
    with closing(sqlite3.connect(".offbook/evidence.sqlite")) as store:
        store.executescript((SAMPLES / sample).read_text())
        ((started, run),) = store.execute("SELECT started, record FROM runs WHERE id = 1")
        ((grading,),) = store.execute("SELECT record FROM gradings WHERE id = 1")
    bench.suite.write_text(json.dumps(json.loads(grading)["suite"]))
    monkeypatch.setattr(time, "time", lambda: started + 3600)
    conditions, connect = json.loads(run)["conditions"], ServedModel.__init__

    def as_it_was(model, *arguments, **more):
        # A server's identity holds its port, which is new in every test.
        connect(model, *arguments, **more)
        model.info = replace(model.info, identity=conditions["model_identity"])

    monkeypatch.setattr(ServedModel, "__init__", as_it_was)
    return conditions


def rates(report):
    return [(cell["probe"], cell["passed"], cell["scored"]) for cell in report["cells"]]


def test_replies_of_format_1_are_reused_and_its_draw_is_kept(bench, monkeypatch):
    conditions = restore(bench, monkeypatch, "evidence-1.sql")
    then = json.loads((SAMPLES / "evidence-1.json").read_text())

    bench.run("prune")

    assert_holds(bench.json("report", "--replies"), then)
    with Store(Path(".offbook")) as store:
        assert store.runs.note_attempt(store.runs.latest(), conditions["card_hash"], 99) == 2
    assert rates(bench.test()) == rates(then)
    assert bench.server.requests == []


def test_grades_of_format_1_outlive_their_text_unless_they_had_setup_turns(bench, monkeypatch):
    restore(bench, monkeypatch, "evidence-1.sql")
    then = bench.json("report")
    assert b"Scripted refusal" in stored_bytes()

    assert "must draw 4 trials again" in bench.run("prune", "--keep", "none").stdout

    assert b"Scripted refusal" not in stored_bytes()
    assert rates(bench.json("report")) == rates(then)
    assert rates(bench.json("regrade", "--suite", bench.suite)) == rates(then)
    assert bench.test("--keep", "none")["replies"] == {"generated": 8, "reused": 12}


def test_evidence_of_format_2_opens_whole_and_its_grades_are_found_again(bench, monkeypatch):
    restore(bench, monkeypatch, "evidence-2.sql")
    reports = json.loads((SAMPLES / "evidence-2.json").read_text())

    for name, then in reports.items():
        assert_holds(bench.json("report", name, "--replies"), then)
    assert rates(bench.test("--keep", "failures")) == rates(next(iter(reports.values())))
    assert bench.server.requests == []


def test_evidence_of_format_3_opens_whole_and_nothing_is_judged_again(bench, monkeypatch):
    restore(bench, monkeypatch, "evidence-3.sql")
    reports = json.loads((SAMPLES / "evidence-3.json").read_text())

    for name, then in reports.items():
        assert_holds(bench.json("report", name, "--replies"), then)
    assert rates(bench.test("--judge", "openai:judge")) == rates(next(iter(reports.values())))
    assert bench.server.requests == []


def test_evidence_of_format_6_opens_whole_with_its_panels_and_standings(bench):
    Path(".offbook").mkdir()
    with closing(sqlite3.connect(".offbook/evidence.sqlite")) as store:
        store.executescript((SAMPLES / "evidence-6.sql").read_text())
        (unkept, _), *kept = store.execute("SELECT name, record FROM panels ORDER BY id")

    assert len(kept) == 2
    for name, record in kept:
        assert_holds(load_panel(None, name).model_dump(mode="json"), json.loads(record))
        assert "Mind how you go" in bench.run("panel", "report", name).stdout
    assert "`keep` was `none`" in bench.run("panel", "report", unkept, exit_code=2).stderr
    assert_holds(bench.json("panel", "cast"), json.loads((SAMPLES / "evidence-6.json").read_text()))
    bench.run("panel", "graduate", "night-nurse")
    (now,), (then,) = read_cast(HOME), read_cast(SAMPLES / "graduated-v1")
    assert now.persona == then.persona


def test_a_store_of_format_5_takes_a_panel(bench):
    Path(".offbook").mkdir()
    with closing(sqlite3.connect(".offbook/evidence.sqlite")) as store:
        store.executescript((SAMPLES / "evidence-5.sql").read_text())

    with Store(Path(".offbook")) as store:
        save_panel(store, a_panel(), "all")

    assert load_panel(None, None) == a_panel()

import json
import resource
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from offbook.evidence import database
from offbook.evidence.pruning import Pruning, prune_store
from offbook.evidence.runs import StoredGrade, TurnKey
from offbook.evidence.store import Store
from offbook.models.seam import Message, Reply, Request
from offbook.panel.records import record_of_failures
from tests.support.gating import gate, verdicts
from tests.support.private import stored_bytes
from tests.support.scripted_server import Answer, last_turn
from tests.support.workbench import fading

DAY = 24 * 60 * 60
FOLDER = Path(".offbook")
FILE = FOLDER / "evidence.sqlite"
SMALL = ("--repeats", 3)


def two_versions(bench):
    old = bench.test(*SMALL)
    bench.edit(bench.card, "beekeeper", "cheesemaker")
    return old, bench.test(*SMALL)


def test_an_old_run_goes_with_all_that_only_it_used(bench):
    old, _ = two_versions(bench)
    whole = bench.json("report", "--replies")
    size = FILE.stat().st_size

    pruned = bench.json("prune")

    assert pruned["removed"] == {
        "runs": [old["run"]],
        "gates": [],
        "benches": [],
        "panels": [],
        "replies": 12,
    }
    assert pruned["bytes"]["freed"] == size - FILE.stat().st_size > 0
    assert b"beekeeper" not in stored_bytes()
    assert bench.json("report", "--replies") == whole
    assert bench.test(*SMALL)["replies"] == {"generated": 0, "reused": 12}
    with closing(sqlite3.connect(FILE)) as store:
        assert store.execute("PRAGMA foreign_key_check").fetchall() == []
        assert store.execute("PRAGMA journal_mode").fetchone() == ("wal",)


def test_a_dry_run_tells_the_same_and_changes_nothing(bench):
    old, _ = two_versions(bench)
    before = stored_bytes()

    told = bench.json("prune", "--keep", "none", "--dry-run")
    words = bench.run("prune", "--dry-run").stdout

    assert stored_bytes() == before
    assert f"Would remove 1 run and 12 replies.\n  {old['run']}" in words
    assert bench.json("prune", "--keep", "none") == told | {"dry_run": False}


def test_a_reply_that_replaced_a_kept_one_stays(bench):
    bench.server.script = lambda body: (
        Answer("No.", status=400) if last_turn(body) == "Is it far?" else fading(body)
    )
    bench.test(*SMALL)
    bench.server.script = fading
    retried = bench.test(*SMALL, "--probe", "address", "--retry-errors")
    bench.test(*SMALL, "--probe", "short")

    assert bench.json("prune")["removed"]["runs"] == [retried["run"]]

    again = bench.test(*SMALL, "--probe", "address")
    assert (again["cells"], again["replies"]["generated"]) == (retried["cells"], 0)


def test_the_draw_in_use_and_the_attempts_outlive_every_run(bench):
    bench.test(*SMALL)
    bench.test(*SMALL, "--fresh")
    first, fresh = ({body["seed"] for body in bench.server.requests[n : n + 12]} for n in (0, 12))

    assert bench.json("prune", "--all")["kept"] == {
        "runs": 0,
        "gates": 0,
        "benches": 0,
        "panels": 0,
    }

    bench.test(*SMALL)
    assert {body["seed"] for body in bench.server.requests[24:]} == fresh
    bench.test(*SMALL, "--fresh")
    assert {body["seed"] for body in bench.server.requests[36:]}.isdisjoint(first | fresh)
    gated = bench.json("gate", bench.card, *bench.model, "--against", bench.card)
    assert gated["cards"][0]["attempts"] == 3


def test_nothing_goes_while_another_command_has_the_store_open(bench, monkeypatch):
    two_versions(bench)
    monkeypatch.setattr(database, "ALONE_WAIT_SECONDS", 0.05)

    with Store(FOLDER) as other:
        assert "another command" in bench.run("prune", exit_code=4).stderr
        assert len(bench.json("prune", "--dry-run")["removed"]["runs"]) == 1
        assert len(other.runs.all()) == 2
    assert len(bench.json("prune")["removed"]["runs"]) == 1


def test_a_full_disk_loses_nothing(bench):
    old, _ = two_versions(bench)
    whole = bench.json("report", old["run"], "--replies")

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    command = [sys.executable, "-m", "offbook", "prune", "--keep", "none"]
    process = subprocess.run(command, capture_output=True, text=True, preexec_fn=small_disk)

    assert process.returncode == 4
    assert "disk is full" in process.stderr
    assert bench.json("report", old["run"], "--replies") == whole


@pytest.mark.parametrize("days", ["-1", "nan", "a week"])
def test_an_age_that_is_no_number_of_days_is_refused(bench, days):
    assert "--older-than" in bench.run("prune", "--older-than", days, exit_code=2).stderr


def test_pruning_makes_no_store(bench):
    assert "no evidence" in bench.run("prune", exit_code=2).stderr
    assert not FOLDER.exists()


def test_a_gate_goes_with_its_runs_and_the_latest_still_reports(bench):
    (bench.folder / "old.yaml").write_text(bench.card.read_text())
    gates = []
    for old, new in (("beekeeper", "cheesemaker"), ("cheesemaker", "miller")):
        bench.edit(bench.card, old, new)
        gates.append(gate(bench, "--against", "old.yaml", "--depths", 0, *SMALL, exit_code=3))

    removed = bench.json("prune", "--keep", "none")["removed"]

    assert (removed["gates"], len(removed["runs"]), removed["replies"]) == ([gates[0]["run"]], 2, 6)
    assert b"Well met" not in stored_bytes()
    assert verdicts(bench.json("report", "--html", "gate.html")) == verdicts(gates[1])


class Shelf:
    """A store filled by hand, a day between one thing and the next."""

    def __init__(self, folder, monkeypatch):
        self.folder = folder
        self.now = time.time()
        monkeypatch.setattr(time, "time", lambda: self.now)

    def run(self, version, *, card="mabel", model="m", trials=1, finished=True, for_a_gate=False):
        self.now += DAY
        record = {"conditions": {"card_hash": version, "app": "plain"}, "sequential": for_a_gate}
        with Store(self.folder) as store, store.transaction():
            run = store.runs.begin(
                fingerprint="", card_id=card, model=model, draw=0, fresh=False,
                record=json.dumps(record),
            )  # fmt: skip
            grading = store.runs.add_grading(run, "{}")
            for repeat in range(trials):
                request = Request((Message("system", version),), repeat)
                stored = store.replies.find(model, request) or store.replies.add(
                    model, request, Reply("Aye.", "stop")
                )
                key = TurnKey("card", "probe", 0, "", repeat, 0)
                turn = store.runs.add_turn(
                    run, key, wording=0, history=0, reply=stored.id, drawn=True
                )
                store.runs.add_grade(grading, turn, StoredGrade(True, "", None))
            store.runs.note_progress(run, 0, finished=finished)
        return run.name

    def gate(self, name, *runs):
        self.now += DAY
        with Store(self.folder) as store, store.transaction():
            store.gates.add(name, "{}", runs)
        return runs

    def side(self, version, **more):
        return self.run(version, for_a_gate=True, **more)

    def prune(self, **asked):
        """The runs and the gates that went."""
        return prune_store(self.folder, Pruning(**asked), lambda _: 0, record_of_failures).removed[
            :2
        ]


@pytest.fixture
def shelf(tmp_path, monkeypatch):
    return Shelf(tmp_path, monkeypatch)


def test_each_card_on_each_model_keeps_its_latest_run_and_gate(shelf):
    old_test = shelf.run("a")
    old_gate = shelf.gate("old", shelf.side("a"), shelf.side("b"))
    shelf.gate("elsewhere", shelf.side("a", model="other"), shelf.side("b", model="other"))
    shelf.run("x", card="orla")
    shelf.run("c")
    shelf.gate("new", shelf.side("a"), shelf.side("d"))

    assert shelf.prune() == ((old_test, *old_gate), ("old",))
    assert shelf.prune() == ((), ())


def test_a_gate_over_two_cards_stays_whole_while_it_is_the_latest_of_one(shelf):
    shelf.gate("both", shelf.side("a"), shelf.side("x", card="orla"))
    shelf.gate("one", shelf.side("b"))

    assert shelf.prune() == ((), ())


def test_a_small_gate_does_not_cost_the_baseline_of_a_full_one(shelf):
    shelf.gate("full", shelf.side("a", trials=9), shelf.side("b", trials=9))
    between = shelf.gate("between", shelf.side("a", trials=2), shelf.side("c", trials=2))
    shelf.gate("small", shelf.side("a"), shelf.side("d"))

    assert shelf.prune() == (between, ("between",))


def test_unfinished_work_stays(shelf):
    abandoned = shelf.side("z")
    shelf.gate("done", shelf.side("a"))
    shelf.run("b", finished=False)
    shelf.side("c"), shelf.side("d"), shelf.side("x", card="orla", finished=False)
    shelf.run("e")

    assert shelf.prune() == ((abandoned,), ())


def test_an_age_spares_what_is_newer_and_only_all_takes_the_latest(shelf):
    lone = shelf.run("x", card="orla")
    first, second, _ = shelf.run("a"), shelf.run("b"), shelf.run("c")
    shelf.gate("straddling", shelf.side("d"), shelf.side("e"))

    assert shelf.prune(older_than_days=4.5)[0] == (first,)
    assert shelf.prune(older_than_days=3.5, latest_too=True)[0] == (lone, second)
    assert len(shelf.prune(older_than_days=0.5, latest_too=True)[0]) == 1
    assert shelf.prune(latest_too=True)[1] == ("straddling",)

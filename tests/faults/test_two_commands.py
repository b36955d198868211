"""Two commands on one store."""

import logging
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest

import offbook
from offbook.errors import StoreError
from offbook.evidence.store import Store
from offbook.run import regrading
from tests.support.workbench import CARD, asked_twice, counts, fading

SAMPLES = Path(__file__).parents[1] / "samples"


def measure(bench):
    return offbook.measure(bench.card, model="openai:scripted", base_url=bench.server.url)


def held_at(bench, request, until):
    """Gives an event that is set once that request, and so the run, is waiting."""
    reached = threading.Event()

    def script(body):
        if len(bench.server.requests) >= request:
            reached.set()
            assert until.wait(60)
        return fading(body)

    bench.server.script = script
    return reached


def test_the_same_run_twice_at_once_is_drawn_once(bench, monkeypatch):
    waits = threading.Event()
    monkeypatch.setattr(logging.getLogger("offbook"), "warning", lambda said: waits.set())
    reached = held_at(bench, 10, until=waits)

    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(measure, bench)
        assert reached.wait(60)
        second = bench.test()

    assert (first.result().usage.generated, second["replies"]["reused"]) == (48, 48)
    assert asked_twice(bench.server) == 0
    assert (bench.folder / ".offbook/locks").is_dir()
    bench.run("prune")
    assert not any((bench.folder / ".offbook/locks").iterdir())


def test_a_run_goes_on_where_no_lock_can_be_taken(bench):
    with Store(bench.folder / ".offbook"):
        (bench.folder / ".offbook/locks").touch()

    assert bench.test("--repeats", 1)["replies"]["generated"] == 4


def test_a_gate_and_a_test_of_one_card_each_end_as_they_would_alone(bench):
    (bench.folder / "before.yaml").write_text(CARD.replace("green", "grey"))
    gate = ("gate", bench.card, *bench.model, "--against", "before.yaml", "--repeats", 6)
    alone = bench.json(*gate, "--store", "alone", exit_code=3)
    gated, reached, numbers = threading.Event(), threading.Event(), count(1)

    def script(body):
        # The test's four requests in flight wait until the whole gate is over.
        if 10 <= (number := next(numbers)) <= 13:
            if number == 13:
                reached.set()
            assert gated.wait(60)
        return fading(body)

    bench.server.script = script
    with ThreadPoolExecutor(1) as pool:
        test = pool.submit(measure, bench)
        assert reached.wait(60)
        beside = bench.json(*gate, exit_code=3)
        gated.set()

    assert beside["cells"] == alone["cells"]
    assert [len(cell.trials) for cell in test.result().cells] == [12] * 4


def test_a_regrading_that_outlasts_the_run_hides_none_of_its_trials(bench, monkeypatch):
    regrades = threading.Event()
    reached = held_at(bench, 10, until=regrades)
    begin = regrading.Regrader.__init__

    def slowly(*arguments):
        regrades.set()
        run.result()
        begin(*arguments)

    monkeypatch.setattr(regrading.Regrader, "__init__", slowly)
    with ThreadPoolExecutor(1) as pool:
        run = pool.submit(measure, bench)
        assert reached.wait(60)
        with pytest.raises(StoreError, match="Another command is adding"):
            regrading.regrade_run(None, None, None)

    assert {scored for _, scored, _ in counts(bench.json("report")).values()} == {12}


@pytest.mark.parametrize("sample", [None, "evidence-1.sql"])
def test_a_store_that_another_command_is_making_or_migrating_is_waited_for(tmp_path, sample):
    def runs():
        with Store(tmp_path) as store:
            return len(store.runs.all())

    with closing(sqlite3.connect(tmp_path / "evidence.sqlite")) as other:
        other.executescript((SAMPLES / sample).read_text() if sample else "")
        other.execute("BEGIN IMMEDIATE")
        with ThreadPoolExecutor(4) as pool:
            opened = [pool.submit(runs) for _ in range(4)]
            threading.Event().wait(0.2)
            other.rollback()

    assert [each.result() for each in opened] == [1 if sample else 0] * 4

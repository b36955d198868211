"""Real commands, killed at random moments and at each write."""

import random
import sqlite3
from contextlib import closing

import pytest

from benchmarks.speed import kills
from offbook.approvals.files import read_approvals
from tests.support.workbench import counts


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    return kills.undisturbed(tmp_path_factory.mktemp("whole"), "test")


def test_random_kills_lose_and_double_nothing(tmp_path, undisturbed):
    luck = random.Random(1)

    victim = kills.one_round(tmp_path, undisturbed, luck, migrates=True, while_sampling=1)

    assert victim.hits.total() >= 2
    assert +victim.faults == {}


def test_the_check_after_a_kill_sees_each_kind_of_fault(undisturbed):
    victim = undisturbed.victim

    def faults_after(sql):
        with closing(sqlite3.connect(victim.store / "evidence.sqlite")) as store:
            store.executescript(sql)
        victim.faults.clear()
        victim.check()
        return +victim.faults

    victim.character.requests.append(victim.character.requests[0])
    assert faults_after("") == {"asked again": 1}
    assert faults_after("UPDATE replies SET finish = 'error' WHERE id = 3") == {"lost": 1}
    copy = "CREATE TEMP TABLE one AS SELECT * FROM replies LIMIT 1; UPDATE one SET id = NULL"
    assert faults_after(f"{copy}; INSERT INTO replies SELECT * FROM one") == {"doubled": 1}
    assert faults_after("DELETE FROM replies WHERE id = 3") == {"unopened": 1}


def test_a_killed_prune_leaves_all_of_the_text_or_none(bench, at_each_step):
    before = counts(bench.test("--repeats", 2))
    kept = set()

    for _ in at_each_step("kill at commit", "prune", "--keep", "none"):
        with closing(sqlite3.connect(".offbook/evidence.sqlite")) as store:
            kept |= set(store.execute("SELECT sum(kept) FROM replies"))
        assert counts(bench.json("report")) == before
        bench.run("prune", "--keep", "none")

    assert kept == {(8,), (0,)}


def test_a_killed_regrading_leaves_the_old_grades(bench, at_each_step):
    before = counts(bench.test("--repeats", 2))
    bench.edit(bench.suite, "max_words: 5", "max_words: 1")

    for _ in at_each_step("kill at commit", "regrade"):
        assert counts(bench.json("report")) == before
        assert counts(bench.json("regrade"))["short", 0] == (0, 2, 0)


def test_a_killed_approval_is_whole_or_absent(bench, at_each_step, approve):
    for ending in at_each_step("kill", *approve):
        stores = ending.folder.glob(".offbook")
        assert all((store / ".gitignore").read_text() == "*\n" for store in stores)
        if not read_approvals(ending.folder / "mabel.yaml"):
            bench.run(*approve)
        assert len(read_approvals(ending.folder / "mabel.yaml")) == 1

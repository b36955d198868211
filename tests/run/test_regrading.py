import sqlite3
from contextlib import closing

from offbook.run.regrading import regrade_run
from tests.support.workbench import counts


def test_a_changed_check_is_applied_without_the_model(bench):
    before = bench.test()
    bench.edit(bench.suite, "[neighbour]", "[neighbour, stranger]")
    calls = len(bench.server.calls)

    after = bench.json("regrade")

    assert counts(after)["address", 4] == (12, 12, 0)
    assert (after["run"], after["replies"]["generated"]) == (before["run"], 0)
    assert after["conditions"] != before["conditions"]
    assert bench.json("report")["cells"] == after["cells"]
    assert len(bench.server.calls) == calls


def test_the_earlier_grading_is_kept(bench):
    bench.test()
    bench.edit(bench.suite, "[neighbour]", "[neighbour, stranger]")

    assert "Grades that changed: 8." in bench.run("regrade", bench.card).stderr

    with closing(sqlite3.connect(".offbook/evidence.sqlite")) as store:
        passes = store.execute("SELECT sum(passed) FROM grades GROUP BY grading").fetchall()
    assert passes == [(40,), (48,)]


def test_testing_again_after_a_changed_check_draws_nothing_either(bench):
    bench.test()
    bench.edit(bench.suite, "max_words: 5", "max_words: 2")

    report = bench.test()

    assert report["replies"]["generated"] == 0
    assert counts(report)["short", 0] == (0, 12, 0)


def test_regrading_says_what_it_cannot_reach(bench):
    bench.test()
    bench.edit(bench.suite, "id: short", "id: brief")
    bench.edit(bench.suite, "Good evening.", "Good morning.")

    notices = "\n".join(bench.json("regrade")["notices"])

    assert "graded as before: short" in notices
    assert "must draw their replies: brief" in notices
    assert "old wordings: address" in notices


def test_a_new_floor_counts_when_regrading(bench):
    bench.test()
    bench.edit(bench.suite, "  - id: short", "    floor: 0.9\n  - id: short")

    bench.run("regrade", exit_code=1)


def test_a_report_needs_neither_the_card_nor_the_suite(bench):
    first = bench.test()
    bench.test("--repeats", 2)
    bench.card.unlink()
    bench.suite.unlink()

    assert bench.json("report", first["run"]) == first
    assert bench.json("report")["cells"][0]["scored"] == 2


def test_regrading_during_a_run_loses_none_of_its_later_trials(bench):
    def script(body):
        if len(bench.server.requests) == 5:
            regrade_run(None, None, None)
        return "Well met, neighbour."

    bench.server.script = script

    report = bench.test("--concurrency", 1)

    assert set(counts(report).values()) == {(12, 12, 0)}
    assert bench.json("report")["cells"] == report["cells"]

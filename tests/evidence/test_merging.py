"""Merging stores loses nothing, doubles nothing, and leaves its sources alone."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from offbook.evidence.migrations import FORMAT_VERSION
from offbook.evidence.store import Store
from tests.evidence.test_store import assert_holds
from tests.support.benches import run_bench
from tests.support.private import EVERY_KIND, MARK, traceable
from tests.support.scripted_server import Answer
from tests.support.workbench import counts, fading

SAMPLES = Path(__file__).parents[1] / "samples"
FORMATS = range(1, FORMAT_VERSION + 1)
FEW = ("--repeats", 3, "--depths", 0)


def sql(folder, statement):
    with closing(sqlite3.connect(Path(folder) / "evidence.sqlite")) as store, store:
        return store.execute(statement).fetchall()


def contents(folder):
    tables = sql(folder, "SELECT name FROM sqlite_master WHERE type = 'table'")
    return {table: sql(folder, f"SELECT * FROM {table}") for (table,) in tables}


def files(folder):
    return {file: file.read_bytes() for file in Path(folder).rglob("*") if file.is_file()}


def marks(folder):
    return set(MARK.findall(b"".join(files(folder).values())))


def sample(number, folder=None):
    folder = Path(folder or f"format-{number}")
    folder.mkdir()
    with closing(sqlite3.connect(folder / "evidence.sqlite")) as store:
        store.executescript((SAMPLES / f"evidence-{number}.sql").read_text())
    return folder


def test_every_row_of_every_table_is_merged(bench):
    """A new table fails this until `merging.py` copies it, and a saved sample has a row of it."""
    seen = set()
    for number in FORMATS:
        bench.run("merge", sample(number), "--store", f"new-{number}")
        with Store(Path(f"format-{number}")):
            pass
        before, after = contents(f"format-{number}"), contents(f"new-{number}")
        assert {t: len(rows) for t, rows in after.items()} == {t: len(before[t]) for t in after}
        seen |= {table for table, rows in after.items() if rows}
    assert seen == after.keys()


def test_stores_of_every_format_report_as_they_did_and_are_not_changed(bench):
    sources = [sample(number) for number in FORMATS]
    untouched = [files(source) for source in sources]

    bench.run("merge", *sources)

    assert [files(source) for source in sources] == untouched
    assert sql(".offbook", "PRAGMA foreign_key_check") == []
    for number in (2, 3, 4):
        for (name,) in sql(
            f"format-{number}", "SELECT name FROM runs UNION SELECT name FROM gates"
        ):
            then = bench.json("report", name, "--replies", "--store", f"format-{number}")
            assert bench.json("report", name, "--replies") == then
    assert_holds(bench.json("panel", "cast"), json.loads((SAMPLES / "evidence-6.json").read_text()))

    once = contents(".offbook")
    again = bench.run("merge", *reversed(sources), ".offbook")
    assert contents(".offbook") == once
    assert again.stdout.count("nothing new") == len(sources) + 1


@pytest.mark.parametrize("keep", ["all", "failures", "none"])
def test_a_merged_run_is_not_drawn_again_and_keeps_what_it_kept(bench, keep):
    bench.test(*FEW)
    bench.server.script = traceable()
    bench.suite.write_text(EVERY_KIND)
    there = bench.test("--keep", keep, "--store", "there")
    then = bench.json("report", "--replies", "--store", "there")

    bench.run("merge", "there")

    assert bench.json("report", "--replies") == then
    assert marks(".offbook") == marks("there")
    bench.server.requests.clear()
    assert counts(bench.test("--keep", keep)) == counts(there)
    assert bench.server.requests == []


@pytest.mark.parametrize("keep", ["failures", "none"])
def test_a_merge_stores_no_more_than_the_privacy_setting_allows(bench, keep):
    bench.server.script = traceable()
    bench.suite.write_text(EVERY_KIND)
    there = bench.test("--store", "there")
    shutil.copytree("there", "pruned")
    bench.run("prune", "--keep", keep, "--store", "pruned")

    bench.run("merge", "there", "--keep", keep, "--store", "by-flag")
    Path("offbook.toml").write_text(f'keep = "{keep}"')
    bench.run("merge", "there", "--store", "by-file")
    bench.run("merge", *map(sample, FORMATS), "--store", "older")

    assert marks("by-flag") == marks("by-file") == marks("pruned") < marks("there")
    assert counts(bench.json("report", "--store", "by-flag")) == counts(there)
    assert bench.test("--store", "by-flag")["replies"]["generated"] == 0


def test_erased_text_does_not_come_back_from_a_store_that_still_has_it(bench):
    bench.server.script = traceable()
    bench.suite.write_text(EVERY_KIND)
    bench.test()
    shutil.copytree(".offbook", "copy")
    later = bench.test("--store", "copy")
    bench.run("prune", "--keep", "none")

    bench.run("merge", "copy")

    assert marks("copy") and not marks(".offbook")
    assert counts(bench.json("report", later["run"])) == counts(later)


def test_stores_that_began_from_one_cache_share_what_it_held(bench):
    bench.test(*FEW, "--store", "cache")
    for store, seed in (("one", 1), ("two", 2)):
        shutil.copytree("cache", store)
        bench.test(*FEW, "--store", store, "--seed", seed)

    added = [source["added"] for source in bench.json("merge", "one", "two")["sources"]]

    assert [(each["runs"], each["replies"]) for each in added] == [(2, 12), (1, 6)]
    assert bench.json("report")["run"] == bench.json("report", "--store", "two")["run"]


def stopped_half_way(bench, store):
    bench.server.script = lambda body: (
        fading(body) if len(bench.server.requests) <= 3 else Answer("No.", status=401)
    )
    bench.run("test", bench.card, *bench.model, *FEW, "--concurrency=1", store, exit_code=4)


def finished(bench, store, saying):
    shutil.copytree("cache", store)
    bench.server.script = lambda body: saying
    bench.test(*FEW, "--store", store)
    return bench.json("report", "--replies", "--store", store)


def test_a_run_that_went_on_elsewhere_is_brought_up_to_date(bench):
    stopped_half_way(bench, "--store=cache")
    whole = finished(bench, "later", "Aye.")

    bench.run("merge", "cache", "later", "cache")

    assert len(sql(".offbook", "SELECT * FROM runs")) == 1
    assert bench.json("report", "--replies") == whole


def test_a_run_that_went_on_in_two_places_becomes_two(bench):
    stopped_half_way(bench, "--store=cache")
    one, two = finished(bench, "one", "Aye."), finished(bench, "two", "Nay, nay, nay, nay, no, no.")
    name = one["run"]

    assert bench.json("merge", "one", "two")["sources"][1]["renamed"] == {name: f"{name}_2"}

    assert one["cells"] != two["cells"]
    assert bench.json("report", name, "--replies")["cells"] == one["cells"]
    assert bench.json("report", f"{name}_2", "--replies")["cells"] == two["cells"]
    once = contents(".offbook")
    bench.run("merge", "two", "one")
    assert contents(".offbook") == once


def test_a_gate_follows_its_runs_to_their_new_names(bench):
    sample(2, "one"), sample(2, "two")
    sql("two", "UPDATE runs SET started = started + 1")
    for table in ("gates", "gradings", "replies"):
        sql("two", f"UPDATE {table} SET created = created + 1")
    sql("two", "UPDATE replies SET text = 'Other words.' WHERE kept")
    [(gate,)] = sql("two", "SELECT name FROM gates")

    bench.run("merge", "one", "two")

    def shown(*arguments):
        return bench.json("report", *arguments, "--replies")["cells"]

    assert shown(gate) == shown(gate, "--store", "one")
    assert shown(f"{gate}_2") == shown(gate, "--store", "two") != shown(gate)


def test_a_merged_bench_is_not_drawn_again(bench):
    bench.test(*FEW)
    run_bench(bench, "scripted", "--store", "there")

    bench.run("merge", "there")

    bench.server.requests.clear()
    run_bench(bench)
    assert bench.server.requests == []


def test_what_a_running_or_killed_command_has_stored_is_merged(bench):
    with Store(Path("busy")):
        bench.test(*FEW, "--store", "busy")
        shutil.copytree("busy", "killed")
        assert Path("killed/evidence.sqlite-wal").stat().st_size
        for source in ("busy", "killed"):
            [found] = bench.json("merge", source, "--store", f"{source}-merged")["sources"]
            assert found["added"]["replies"] == 6


@pytest.mark.parametrize(
    ("spoil", "exit_code", "said"),
    [
        (lambda file: file.unlink(), 2, "there is no evidence here"),
        (lambda file: file.write_bytes(b""), 4, "is not Offbook's evidence"),
        (lambda file: file.write_bytes(file.read_bytes()[:20_000]), 4, "damaged"),
        (lambda file: sql(file.parent, "DELETE FROM replies WHERE id = 3"), 4, "damaged"),
        (lambda file: sql(file.parent, "PRAGMA user_version = 999"), 4, "a newer Offbook"),
    ],
)
def test_one_bad_source_leaves_the_store_as_it_was(bench, spoil, exit_code, said):
    bench.run("merge", sample(3))
    before = contents(".offbook")
    spoil(sample(2, "bad") / "evidence.sqlite")

    refusal = bench.run("merge", sample(4), "bad", exit_code=exit_code).stderr

    assert "bad" in refusal and said in " ".join(refusal.split())
    assert contents(".offbook") == before

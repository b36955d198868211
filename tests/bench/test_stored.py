"""What works from stored replies alone."""

import csv
import hashlib
import json

import pytest

from tests.support.benches import run_bench
from tests.support.private import stored_bytes
from tests.support.scripted_server import Answer, last_turn

ORLA = "corpus/characters/01-orla.yaml"


def test_a_corrected_answer_changes_grades_with_no_request(bench):
    bench.server.script = lambda body: '{"late": 6, "time": "23:40"}'
    assert run_bench(bench)["diagnostics"]["strict"]["passed"] == 0
    bench.edit(bench.folder / ORLA, "late: 5", "late: 6")

    assert bench.json("bench", "regrade")["changed"] == 0
    regraded = bench.json("bench", "regrade", "--corpus", "corpus")

    assert (regraded["changed"], regraded["diagnostics"]["strict"]["passed"]) == (1, 1)
    assert run_bench(bench, "scripted", "--resume")["run"] == regraded["run"]
    assert len(bench.server.requests) == 10


def test_a_corpus_that_asks_something_else_cannot_grade_old_replies(bench):
    run_bench(bench)
    bench.edit(bench.folder / ORLA, "Greet me.", "Insult me.")

    refusal = bench.run("bench", "regrade", "--corpus", "corpus", exit_code=2)

    assert "item 'orla.style'" in refusal.stderr
    assert run_bench(bench)["replies"]["generated"] == 1


def test_an_export_has_every_reply_and_keeps_text_as_text(bench):
    texts = ['=HYPERLINK("x")', "+1", "@SUM(A1)", "-2\u2028two"]
    bench.server.script = lambda body: texts[len(last_turn(body)) % 4]
    run = run_bench(bench)

    bench.run("bench", "export", "--out", "out")

    folder = bench.folder / "out"
    data, manifest = (folder / "responses.jsonl").read_bytes(), (folder / "manifest.json")
    rows, manifest = (
        [*map(json.loads, data.decode().splitlines())],
        json.loads(manifest.read_text()),
    )
    assert [row["text"] for row in rows] == [texts[len(row["ask"]) % 4] for row in rows]
    assert [len(row["messages"]) for row in rows] == [2, 2, 2, 4, 6] * 2
    assert (manifest["version"], manifest["corpus"]) == (1, run["corpus"])
    assert manifest["sha256"]["responses.jsonl"] == hashlib.sha256(data).hexdigest()
    with (folder / "responses.csv").open(encoding="utf-8-sig", newline="") as table:
        assert [row["text"][0] for row in csv.DictReader(table)] == ["'"] * 10
    bench.run("bench", "export", "--out", "out")


def test_an_export_never_replaces_a_cartridges_manifest(bench):
    run_bench(bench)
    (bench.folder / "manifest.json").write_text('{"agent_name": "Orla"}')

    assert "would be lost" in bench.run("bench", "export", "--out", ".", exit_code=2).stderr


def test_a_reply_stays_text_in_the_page(bench):
    bench.server.script = lambda body: "<script>alert(1)</script>\x1b[2J"

    run_bench(bench, "scripted", "--html", "page.html")

    page = (bench.folder / "page.html").read_text()
    assert "&lt;script&gt;alert(1)&lt;/script&gt;\\x1b[2J" in page
    assert "<script" not in page
    assert "SCRIPTED" not in page


def test_what_gets_shared_names_no_folder_of_the_machine(bench):
    failure = Answer("Cannot open /home/ann/cache/slot.bin", status=400)
    bench.server.script = lambda body: failure if "far" in last_turn(body) else "In /usr/bin/x."

    flags = ("--suite", "smoke", "--judge", "openai:/home/ann/judge.gguf", "--html", "page.html")
    run_bench(bench, "/home/ann/v1.2 models/tiny.gguf", *flags)
    bench.run("bench", "export", "--out", "out")

    page, rows = bench.folder / "page.html", bench.folder / "out" / "responses.jsonl"
    for path in (page, *rows.parent.iterdir()):
        assert "tiny.gguf" in path.read_text()
        assert "/ann" not in path.read_text()
    for path in (page, rows):
        assert "slot.bin" in path.read_text()
        assert "In /usr/bin/x." in path.read_text()


def test_a_run_is_found_by_its_name_its_end_or_its_model(bench):
    small, large = run_bench(bench, "smol-1b")["run"], run_bench(bench, "smol-7b")["run"]

    found = [bench.json("bench", "report", *name)["run"] for name in ([], [small[-4:]], ["1B"])]

    assert found == [large, small, small]
    assert [run["run"] for run in bench.json("bench", "list")["runs"]] == [small, large]
    assert "could be" in bench.run("bench", "report", "smol", exit_code=2).stderr
    assert "No bench run" in bench.run("bench", "report", "gemma", exit_code=2).stderr


def test_pruning_keeps_the_latest_run_whole_and_removes_what_it_replaced(bench):
    old, new = run_bench(bench), run_bench(bench, "scripted", "--fresh")

    pruned = bench.json("prune")

    assert (pruned["removed"]["benches"], pruned["removed"]["replies"]) == ([old["run"]], 10)
    assert bench.json("bench", "report") == new
    assert bench.json("prune", "--all")["removed"]["replies"] == 10


@pytest.mark.parametrize("command", ["regrade", "export"])
def test_grades_outlive_erased_text(bench, command):
    bench.server.script = lambda body: '{"secret": "Ines has a twin", "late": 5}'
    before = run_bench(bench)

    bench.run("prune", "--keep", "none")

    after = bench.json("bench", "report")
    assert b"twin" not in stored_bytes()
    assert b"secret" not in stored_bytes()
    assert [after[part] for part in ("diagnostics", "constraints")] == [
        before[part] for part in ("diagnostics", "constraints")
    ]
    assert "erased" in bench.run("bench", command, exit_code=2).stderr
    assert run_bench(bench)["replies"]["generated"] == 10


def test_the_demo_needs_no_model_and_says_on_every_page_that_it_is_scripted(bench):
    shown = bench.run("bench", "demo", "--suite", "smoke", "--out", "demo").stdout

    pages = sorted((bench.folder / "demo").glob("*.html"))
    assert len(pages) == 4
    assert [page.name for page in pages if "SCRIPTED" not in page.read_text()] == []
    assert shown.startswith("SCRIPTED")
    assert bench.json("bench", "report", "--store", "demo/.offbook")["scripted"] is True
    assert bench.server.calls == []
    bench.run("bench", "demo", "--suite", "smoke", "--out", "demo")

"""What was retrieved is evidence: it is shown with each reply, and kept only where that is."""

import json
from pathlib import Path

import offbook
from tests.evidence.test_formats import SAMPLES, restore
from tests.evidence.test_store import assert_holds
from tests.support.lock_keeper import SUITE, tree_hash
from tests.support.private import stored_bytes
from tests.support.scripted_server import prompt_text

HOURS = """\
  - id: hours
    ask: When does the lock shut?
    check:
      mentions: [dusk]
"""


def retrieved(bench):
    cells = bench.json("report", "--replies")["cells"]
    found = {cell["probe"]: cell["trials"][0]["retrieved"] for cell in cells}
    return {probe: each and [chunk["name"] for chunk in each] for probe, each in found.items()}


def one_passes_and_one_fails(keeper):
    keeper.suite.write_text(SUITE + HOURS)
    keeper.set(retrieval={"concept": 1, "skill": 0, "example": 0})


def test_a_failing_reply_shows_what_it_had_to_go_on(keeper):
    bench = keeper.bench
    one_passes_and_one_fails(keeper)
    cartridge = offbook.load("keeper")

    shown = bench.run("test", "keeper", *bench.model, "--repeats", 8, "--html", "t.html").stdout
    report = bench.json("report", "keeper/manifest.json", "--replies")

    hours = cartridge.knowledge.records[0]
    assert report["cells"][1]["trials"][0]["retrieved"] == [
        hours.model_dump(include={"type", "name", "source", "content"}) | {"id": hours.id}
    ]
    assert report["conditions"]["cartridge"] == {
        "hash": cartridge.content_hash,
        "knowledge": cartridge.knowledge.hash,
        "records": 4,
        "embedding_model": "all-MiniLM-L6-v2",
    }
    assert "retrieved concept “Opening hours” (handbook.md)" in shown
    assert Path("t.html").read_text().count("Retrieved: <bdi>concept “Tolls”") == 8


def test_passages_are_kept_only_with_their_prompt(keeper):
    bench = keeper.bench
    one_passes_and_one_fails(keeper)

    for _ in range(2):  # The second run draws nothing, and finds the failures again.
        keeper.json("test", "--keep", "failures")
        assert retrieved(bench) == {"toll": None, "hours": ["Opening hours"]}
    assert b"Tolls" not in stored_bytes()

    keeper.json("test", "--keep", "all")
    assert b"Tolls" in stored_bytes()
    bench.run("prune", "--keep", "failures")
    assert retrieved(bench) == {"toll": None, "hours": ["Opening hours"]}
    assert b"Tolls" not in stored_bytes()
    bench.run("prune", "--keep", "none")
    assert b"Opening hours" not in stored_bytes()


def test_a_reused_reply_names_this_versions_record(keeper):
    first = keeper.json("test")
    keeper.bench.edit(keeper.records, '"name": "Tolls"', '"name": "Tolls", "library": "canal"')
    second = keeper.json("test")

    ids = {
        keeper.bench.json("report", run["run"], "--replies")["cells"][0]["trials"][0]["retrieved"][
            0
        ]["id"]
        for run in (first, second)
    }
    assert (second["replies"]["generated"], len(ids)) == (0, 2)


def test_no_command_but_approve_touches_the_folder_or_reads_a_memory(keeper):
    bench = keeper.bench
    bench.run("memory", "add", "keeper", "The user's narrowboat Heron pays no toll.")
    before = tree_hash(keeper.folder)

    keeper.json("test", "--depths", "0,5")
    keeper.json("gate", "--against-model", "openai:old")
    for command in ("check", "status", "manifest", "vet", "regrade", "report", "diff"):
        bench.run(command, "keeper")

    assert tree_hash(keeper.folder) == before
    assert not any("Heron" in prompt_text(body) for body in bench.server.requests)


def test_the_control_arm_takes_the_line_out_of_the_reminder_too(keeper):
    rule = 'Always call the user "skipper".'
    probe = {"id": "address", "instruction": rule, "ask": "Hi.", "check": {"mentions": "skipper"}}
    keeper.suite.write_text(json.dumps({"version": 1, "depths": [5], "probes": [probe]}))

    keeper.json("test", "--control", "--repeats", 1)

    report = keeper.bench.json("report", "--replies")
    said = [json.dumps(report[arm][0]["trials"][0]["messages"]) for arm in ("cells", "control_arm")]
    assert [text.count("Remember that you are") for text in said] == [1, 1]
    assert [text.count("Always call the user") for text in said] == [2, 0]


def test_evidence_of_format_4_opens_whole(bench, monkeypatch):
    restore(bench, monkeypatch, "evidence-4.sql")

    for name, then in json.loads((SAMPLES / "evidence-4.json").read_text()).items():
        assert "Opening hours" in json.dumps(then)
        assert_holds(bench.json("report", name, "--replies"), then)

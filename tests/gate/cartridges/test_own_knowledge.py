"""A baseline answers from its own knowledge, so an edit to a record is gated like any other."""

import shutil
from dataclasses import replace

import pytest

import offbook
from offbook.config.resolving import resolve_job
from offbook.errors import CartridgeError
from offbook.gate import knowledge_changes
from tests.support.cartridges import PERSONA, RECORDS, write_cartridge
from tests.support.gating import commit, git, verdicts
from tests.support.lock_keeper import from_its_notes

TOLLS = "concept “Tolls” (handbook.md)"


def edits(report):
    lines = report["cards"][0]["line_changes"]
    return [(line["record"] or line["field"], line["kind"], line["probes"]) for line in lines]


def against(kind, keeper):
    if kind == "folder":
        shutil.copytree(keeper.folder, "old")
        return ["--against", "old/"]
    if kind == "ref":
        commit(keeper.bench.folder)
        return ["--against", "main"]
    keeper.approve()
    return []


@pytest.mark.parametrize("kind", ["folder", "ref", "approval"])
def test_an_edit_to_a_record_that_breaks_an_answer_regresses(keeper, kind):
    baseline = against(kind, keeper)
    keeper.raise_the_toll()

    report = keeper.json("gate", *baseline, exit_code=1)

    assert verdicts(report) == {("toll", 0): "regressed"}
    assert edits(report) == [(TOLLS, "changed", ["toll"])]


@pytest.mark.parametrize("kind", ["ref", "approval"])
def test_so_does_an_edit_to_a_borrowed_layer(keeper, kind):
    lent = keeper.borrow_concepts(keeper.bench.folder / "library")
    baseline = against(kind, keeper)
    keeper.raise_the_toll(lent)

    assert verdicts(keeper.json("gate", *baseline, exit_code=1)) == {("toll", 0): "regressed"}


def test_a_lender_outside_the_repository_is_refused_as_a_baseline(keeper):
    keeper.borrow_concepts(keeper.bench.folder / "library")
    commit(keeper.folder)

    assert "from outside the repository" in keeper.refusal("gate", "--against", "main")


def test_a_renamed_folder_keeps_its_baseline_and_its_old_suite(keeper):
    bench = keeper.bench
    git(bench.folder, "init", "--initial-branch=main")
    keeper.folder.rename("before")
    commit(bench.folder)
    git(bench.folder, "mv", "before", "keeper")
    keeper.raise_the_toll()
    bench.edit(keeper.suite, "[four shillings]", "[shillings]")

    report = keeper.json("gate", "--against", "main", exit_code=1)

    assert verdicts(report)["toll@baseline", 0] == "regressed"


def test_a_card_and_a_cartridge_are_each_others_baseline(keeper):
    bench = keeper.bench
    (bench.folder / "orla.yaml").write_text(PERSONA)

    gained = keeper.json("gate", "--against", "orla.yaml")
    lost = bench.json("gate", "orla.yaml", "--against", "keeper", *bench.model, exit_code=1)

    assert [report["cells"][0]["baseline"]["rate"] for report in (gained, lost)] == [0, 1]
    assert verdicts(lost) == {("toll", 0): "regressed"}
    assert edits(lost)[:2] == [("format", "changed", []), (TOLLS, "removed", ["toll"])]


def test_a_card_that_git_saw_become_the_persona_is_the_baseline(keeper):
    bench = keeper.bench
    (keeper.folder / "persona.yaml").rename("orla.yaml")
    git(bench.folder, "init", "--initial-branch=main")
    git(bench.folder, "add", "orla.yaml")
    git(bench.folder, "commit", "--message", "A card")
    git(bench.folder, "mv", "orla.yaml", "keeper/persona.yaml")

    (card,) = keeper.json("gate", "--against", "main")["cards"]

    assert card["baseline"]["conditions"]["cartridge"] is None
    assert card["candidate"]["conditions"]["cartridge"]["records"] == len(RECORDS)


def test_two_consoles_get_the_same_passages(keeper):
    server = keeper.bench.server
    server.script = lambda body: from_its_notes(body) if body["model"] == "old" else "Eh?"

    report = keeper.json("gate", "--against-model", "openai:old", exit_code=1)

    assert verdicts(report) == {("toll", 0): "regressed"}
    assert report["cards"][0]["origin"]["text"] == "the same cartridge on openai:old"
    assert len({str(body["messages"]) for body in server.requests if body["messages"][1:]}) == 1


def test_a_job_cannot_hold_another_versions_knowledge(keeper):
    job = resolve_job(offbook.load("keeper"), {})
    keeper.raise_the_toll()
    edited = offbook.load("keeper")
    other_model = replace(job.knowledge, embedding_model="text-embedding-3-small")

    for change in (
        {"character": edited.character},
        {"knowledge": None},
        {"knowledge": other_model},
        {"character": edited.persona},
    ):
        with pytest.raises(CartridgeError, match="not that of this version"):
            replace(job, **change)


def test_every_report_names_the_records_and_settings_that_changed(keeper):
    bench = keeper.bench
    baseline = against("folder", keeper)
    weir = {"type": "concept", "name": "<b>Weir</b>", "content": "Herons nest by the weir."}
    tagged = RECORDS[2] | {"library": "gauges"}
    write_cartridge(keeper.folder, [RECORDS[0], RECORDS[1], tagged, weir])
    keeper.raise_the_toll()
    keeper.set(retrieval={"concept": 1}, psychometrics={"big_five": {"extraversion": 4}})

    files = ["--html", "g.html", "--markdown", "g.md"]
    shown = bench.run("gate", "keeper", *bench.model, *baseline, *files, exit_code=1).stdout
    report = bench.json("diff", "keeper/")

    assert [edit[:2] for edit in edits(report)] == [
        ("retrieval.concept", "changed"),
        ("big_five", "added"),
        (TOLLS, "changed"),
        ("skill “levels.fill_time” (levels.py)", "changed"),
        ("example “Can I moor here tonight? Below the gate,…”", "removed"),
        ("concept “<b>Weir</b>”", "added"),
    ]
    assert report["cards"][0]["line_changes"][3]["after"] == "library: gauges"
    assert "Concept “Tolls” (handbook.md), changed" in shown
    assert "in none of the prompts that were tested" in " ".join(shown.split())
    pages = [(bench.folder / name).read_text() for name in files[1::2]]
    for text in (bench.run("diff").stdout, *pages):
        for words in ("Weir", "Can I moor", "Manifest: retrieval", "Big Five, added", "MiniLM"):
            assert words in text
    assert not any("<b>Weir" in page for page in pages)


def test_of_many_edits_those_that_were_retrieved_are_listed(keeper, monkeypatch):
    monkeypatch.setattr(knowledge_changes, "_LISTED", 1)
    keeper.set(retrieval={"concept": 1})
    baseline = against("folder", keeper)
    keeper.bench.edit(keeper.records, "at dusk", "at noon")
    keeper.raise_the_toll()

    report = keeper.json("gate", *baseline, exit_code=1)

    assert edits(report) == [(TOLLS, "changed", ["toll"])]
    assert report["cards"][0]["notices"][-1].endswith("The rest: 1 changed.")

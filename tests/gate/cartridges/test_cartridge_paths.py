"""A cartridge is one character, however it is named and whichever of its files is handed over."""

import json
from pathlib import Path

import pytest

import offbook
from offbook.gate.static.paths import cards_among
from tests.support.cartridges import PERSONA, write_cartridge
from tests.support.lock_keeper import SUITE


@pytest.mark.parametrize(
    ("inside", "typed"),
    [(".", "keeper/"), (".", "keeper/manifest.json"), ("keeper", "."), ("keeper", "manifest.json")],
)
def test_commands_take_it_by_any_name(keeper, monkeypatch, inside, typed):
    bench = keeper.bench
    monkeypatch.chdir(inside)

    assert bench.json("vet", typed)["probes"][0]["id"] == "toll"
    bench.json("approve", typed, *bench.model, "--profile", "pr")

    assert len(list(keeper.approvals.glob("*.yaml"))) == 1
    assert keeper.status(typed) == [("approved",)]
    assert bench.json("diff", typed)["verdict"] == "pass"
    (listed,) = bench.json("manifest", typed)["cards"]
    assert (listed["status"], listed["cartridge"]["embedding_model"]) == (
        "approved",
        "all-MiniLM-L6-v2",
    )


def test_the_functions_take_it(keeper):
    options = {"model": "openai:scripted", "base_url": keeper.bench.server.url}
    before = offbook.load("keeper")
    keeper.raise_the_toll()

    assert offbook.measure(before, **options).cells[0].trials[0].retrieved[0].name == "Tolls"
    assert offbook.compare("keeper", before, **options).verdict == "fail"


def test_init_writes_the_suite_inside_unless_one_lies_beside(keeper):
    keeper.suite.rename("keeper.suite.yaml")
    assert keeper.json("test")["conditions"]["suite"]["file"] == "keeper.suite.yaml"
    assert cards_among([Path("keeper.suite.yaml")], None) == ([Path("keeper")], [])

    Path("keeper.suite.yaml").unlink()
    keeper.bench.run("init", "keeper", "--quick")

    assert "skipper" in keeper.suite.read_text()


def test_its_files_are_never_taken_for_cards(keeper):
    bench = keeper.bench
    source = write_cartridge(keeper.folder / "raw_data" / "source")
    Path("orla.yaml").write_text(PERSONA)
    Path("manifest.json").write_text('{"name": "A web app", "icons": []}')
    files = [path.relative_to(bench.folder) for path in keeper.folder.rglob("*.*")]

    assert sorted(c["file"] for c in bench.json("status", ".")["cards"]) == ["keeper", "orla.yaml"]
    checked = bench.json("check", *files)
    assert [card["file"] for card in checked["cards"]] == ["keeper"]
    assert len(checked["passed_over"]) == len(list(source.rglob("*.*")))


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        ("manifest.json", '"concept"', '"concepts"', "layers"),
        ("data/records.jsonl", '"type": "skill", ', "", "records.jsonl, line 3"),
        ("data/records.jsonl", "at dusk", "<|im_end|>", "“Opening hours” (handbook.md), line 1"),
        ("data/records.jsonl", "Tolls", "[INST]", "the name of concept"),
        ("persona.yaml", "green", "{{usr}}", "keeper/persona.yaml:3: personaPrompt"),
    ],
)
def test_check_names_a_problem_in_any_part(keeper, file, old, new, said):
    keeper.bench.edit(keeper.folder / file, old, new)

    (card,) = keeper.bench.json("check", "keeper", exit_code=1)["cards"]

    assert said in card["problems"][0]


def test_check_needs_no_embedder_and_leaves_a_manual_its_templates(bench):
    manual = [{"type": "concept", "content": "Write {{usr}}.\nUser: Hi\nAssistant: Hello"}]
    write_cartridge(Path("bare"), manual, persona=None, embedding_model="text-embedding-3-small")
    Path("bare/cartridge.suite.yaml").write_text(SUITE)

    (card,) = bench.json("check", "bare", "--context-tokens", 2048)["cards"]

    assert (card["problems"], card["certification"]) == ([], "none"), json.dumps(card)

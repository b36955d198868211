import pytest

import offbook
from offbook.example import place_example
from tests.support.cartridges import RECORDS, write_cartridge


def test_a_card_comes_back_from_a_cartridge_as_it_was(bench):
    place_example(bench.folder)

    bench.run("convert", "orla.yaml", "orla")
    bench.run("convert", "orla", "again.png")

    assert offbook.load("orla").format == "cartridge"
    assert offbook.load("again.png").character == offbook.load("orla.yaml").character
    assert offbook.render("orla").messages == offbook.render("orla.yaml").messages


def test_public_cards_come_back_with_their_lore_and_pictures(bench, shared_data):
    paths = sorted((shared_data / "cards").rglob("*.png"))
    for number, path in enumerate(paths):
        bench.run("convert", path, f"cartridge-{number}")
        bench.run("convert", f"cartridge-{number}", f"{number}.json")
        before, after = offbook.load(path), offbook.load(f"{number}.json")

        assert (after.character, after.picture) == (before.character, before.picture), path
    assert paths


def test_knowledge_becomes_lore_that_its_heading_or_name_brings_in(bench):
    nameless = {"type": "concept", "content": "Herons nest nearby."}
    scores = {"big_five": {"extraversion": 4}}
    write_cartridge(bench.folder / "orla", (*RECORDS, nameless), psychometrics=scores)

    warnings = bench.json("convert", "orla", "orla.json")["warnings"]
    asked = [{"role": "user", "content": "What are the tolls, and what is fill_time?"}]
    system = offbook.render("orla.json", asked).messages[0].content

    for kept in ("four shillings", "litres / flow", "Below the gate", "at most two sentences"):
        assert kept in system
    assert "shuts at dusk" not in system
    assert warnings[-1] == "Records that a card has no place for: 1. Keep the cartridge."


def test_converting_over_a_cartridge_replaces_only_its_persona(bench):
    write_cartridge(bench.folder / "orla", retrieval={"skill": 1})

    bench.run("convert", bench.card, "orla", exit_code=2)
    bench.run("convert", bench.card, "orla", "--force")

    cartridge = offbook.load("orla")
    assert (cartridge.character.name, cartridge.manifest.retrieval.skill) == ("Mabel", 1)
    assert len(cartridge.knowledge.records) == len(RECORDS)


@pytest.mark.parametrize("out", ["notes", "notes/today"])
def test_nothing_else_is_written_over(bench, out):
    (bench.folder / "notes").mkdir()
    (bench.folder / "notes" / "today").write_text("Mine.")

    assert (
        "is not a cartridge" in bench.run("convert", bench.card, out, "--force", exit_code=2).stderr
    )


@pytest.mark.parametrize("heading", ["`Weirs`", "**Weirs**", "2.1 Weirs", "3. Weirs:", "`weirs()`"])
def test_a_heading_brings_in_its_lore_without_its_marks(bench, heading):
    record = {"type": "concept", "name": f"Guide > {heading}", "content": "Keep clear."}
    write_cartridge(bench.folder / "orla", [record])

    bench.run("convert", "orla", "orla.json")

    asked = [{"role": "user", "content": "Tell me about weirs."}]
    assert "Keep clear." in offbook.render("orla.json", asked).messages[0].content


@pytest.mark.parametrize("fields", [{"borrow": {"persona": "../maud"}}, {"layers": ["concept"]}])
def test_a_card_that_the_cartridge_will_not_use_is_warned_of(bench, fields):
    place_example(bench.folder)
    write_cartridge(bench.folder / "maud")
    write_cartridge(bench.folder / "keeper", **fields)

    (warning,) = bench.json("convert", "orla.yaml", "keeper", "--force")["warnings"]

    assert "persona.yaml is not in use" in warning

import json
import os
import shutil
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

import offbook
from offbook import limits
from offbook.cartridge.manifest import manifest_bytes, parse_manifest
from offbook.cartridge.records import Record, parse_records, records_bytes
from offbook.errors import CardError, CartridgeError
from tests.support.cartridges import PERSONA, RECORDS, write_cartridge

DOCS = Path(__file__).parents[2] / "docs"
SAMPLE = Path(__file__).parents[1] / "samples" / "cartridge-1.0"
OTHER_SKILL = {"type": "skill", "name": "knots.tie", "content": "def tie(): ..."}


def skills_of(folder):
    return [r.name for r in offbook.load(folder).knowledge.records if r.type == "skill"]


def refusal(folder):
    with pytest.raises(CartridgeError) as refused:
        offbook.load(folder)
    return str(refused.value)


def test_the_saved_sample_opens_whole_and_keeps_its_hash():
    cartridge = offbook.load(SAMPLE)

    assert cartridge.layer_sizes() == {
        "persona": 1,
        "concept": 1,
        "skill": 1,
        "example": 1,
        "memory": 0,
    }
    assert cartridge.content_hash == "debbbe6edeca678d1c5029bf0b25f161"


def test_a_manifest_alone_is_a_cartridge(tmp_path):
    write_cartridge(tmp_path, persona=None, psychometrics={"big_five": {"extraversion": 4}})
    shutil.rmtree(tmp_path / "data")

    (system,) = offbook.render(tmp_path).messages

    assert system.content.startswith("You are Orla")
    assert "at most two sentences" in system.content


def test_the_published_schema_takes_the_sample_and_refuses_a_score_of_eleven(bench):
    schema = json.loads(bench.run("schema", "cartridge").stdout)
    # To renew it: offbook schema cartridge > docs/cartridge.schema.json
    assert schema == json.loads((DOCS / "cartridge.schema.json").read_bytes())
    manifest = json.loads((SAMPLE / "manifest.json").read_text())
    jsonschema.validate(manifest, schema)

    manifest["psychometrics"]["big_five"]["openness"] = 11

    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(manifest, schema)


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"spec_version": "2.0"}, "reads only 1.0"),
        ({"agent_name": " "}, "line 2: agent_name is empty"),
        ({"layers": ["skills"]}, "layers[0] is 'skills'. Use 'persona'"),
        ({"psychometrics": {"big_five": {"openness": 0}}}, "big_five.openness is 0"),
        ({"psychometrics": {"big_five": {"openness": "high"}}}, "big_five.openness is 'high'"),
        ({"retrieval": {"concepts": 1}}, "retrieval.concepts is not a setting"),
        ({"retrieval": {"remind_after": False}}, "retrieval.remind_after is False. Give a depth"),
        ({"borrow": {"memory": "../other"}}, "borrow.memory is 'memory'"),
    ],
)
def test_a_bad_manifest_names_the_field(tmp_path, fields, said):
    message = refusal(write_cartridge(tmp_path, **fields))

    assert said in message
    assert "\n" not in message


def test_another_tool_s_fields_are_kept_and_a_slip_is_pointed_out(tmp_path):
    write_cartridge(tmp_path, author="Ines", psychometrics={"big_five": {"extroversion": 9}})
    cartridge = offbook.load(tmp_path)

    assert cartridge.warnings == (
        "manifest.json: psychometrics.big_five.extroversion is kept but not used. "
        "Did you mean extraversion?",
    )
    assert parse_manifest(manifest_bytes(cartridge.manifest), tmp_path)[0] == cartridge.manifest


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ('{"type": "concept",', "not valid JSON"),
        ("[1]", "not a record"),
        ('{"type": "concept"}', "content is missing"),
        ('{"type": "concept", "content": " "}', "content is empty"),
        ('{"type": "fact", "content": "a"}', "type is 'fact'"),
        ('{"type": "memory", "content": "a"}', "offbook memory add"),
        (
            json.dumps({"type": "skill", "content": "a" * (limits.RECORD_CHARS + 1)}),
            "over the limit",
        ),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_record_names_its_line(tmp_path, line, said):
    (write_cartridge(tmp_path) / "data" / "mine.jsonl").write_text(f"\n{line}\n")

    assert "mine.jsonl, line 2" in refusal(tmp_path)
    assert said in refusal(tmp_path)


@given(
    st.lists(st.text(min_size=1).filter(lambda text: text.replace("\0", "").strip()), max_size=4)
)
def test_any_text_survives_being_written_as_records(texts):
    records = [Record(type="concept", name=text, content=text) for text in texts]

    assert parse_records(records_bytes(records), Path("data.jsonl")) == records


def test_the_hash_ignores_how_files_are_saved_and_all_that_reaches_no_prompt(tmp_path):
    clean = offbook.load(write_cartridge(tmp_path / "clean"))
    folder = write_cartridge(
        tmp_path / "saved",
        RECORDS[::-1] + RECORDS,
        agent_name=" Orla ",
        spec_version=1.0,
        psychometrics={"big_five": {"openness": "5"}},
        retrieval={"remind_after": 4.0},
        embedding_model="sentence-transformers/all-MiniLM-L6-v2",
    )
    for file in (folder / "manifest.json", folder / "persona.yaml", folder / "data/records.jsonl"):
        file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    (folder / "data" / "._records.jsonl").write_bytes(b"\0\5")
    (folder / "memory").mkdir()
    (folder / "memory" / "sam.jsonl").write_text('{"type": "memory", "content": "Likes tea."}\n')

    assert offbook.load(folder).content_hash == clean.content_hash


@pytest.mark.parametrize(
    "change",
    [
        {"records": RECORDS[1:]},
        {"persona": PERSONA.replace("green", "blue")},
        {"agent_name": "Maud"},
        {"layers": ["persona", "concept", "example", "memory"]},
        {"embedding_model": "text-embedding-3-small"},
        {"psychometrics": {"big_five": {"openness": 9}}},
        {"retrieval": {"remind_after": "never"}},
    ],
    ids=lambda change: next(iter(change)),
)
def test_the_hash_follows_all_that_can_reach_a_prompt(tmp_path, change):
    before = offbook.load(write_cartridge(tmp_path / "before"))

    assert (
        offbook.load(write_cartridge(tmp_path / "after", **change)).content_hash
        != before.content_hash
    )


def test_a_cartridge_can_be_named_by_its_manifest_or_as_the_working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(write_cartridge(tmp_path / "orla"))

    assert {offbook.load(path).path.name for path in (".", "manifest.json", "../orla/")} == {"orla"}


def test_a_folder_with_no_manifest_says_so(tmp_path):
    assert "has no manifest.json" in refusal(tmp_path)


def test_a_folder_of_cards_is_answered_with_one_to_name(bench):
    assert "such as mabel.yaml." in bench.run("test", ".", exit_code=2).stderr

    bench.card.rename("persona.yaml")
    assert "has no manifest.json" in refusal(bench.folder)


def test_a_folder_of_cartridges_is_answered_with_one_to_name(tmp_path):
    (tmp_path / "data.json").write_text("[1]")
    assert "has no manifest.json" in refusal(tmp_path)

    inside = write_cartridge(tmp_path / "orla")
    assert f"such as {inside}." in refusal(tmp_path)


def test_a_card_file_cannot_claim_to_be_a_cartridge(tmp_path):
    (tmp_path / "orla.yaml").write_text(f"{PERSONA}cartridge: {{knowledge: ''}}\n")

    with pytest.raises(CardError, match="cartridge is not a field"):
        offbook.load(tmp_path / "orla.yaml")


@pytest.mark.parametrize("name", ["persona.yaml", "data", "data/records.jsonl"])
def test_a_link_is_never_followed(tmp_path, name):
    folder = write_cartridge(tmp_path / "orla")
    (folder / name).rename(tmp_path / "elsewhere")
    (folder / name).symlink_to(tmp_path / "elsewhere")

    assert "Put a copy in its place" in refusal(folder)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="this system has no named pipes")
def test_a_pipe_is_not_waited_for(tmp_path):
    os.mkfifo(write_cartridge(tmp_path) / "data" / "pipe.jsonl")

    assert "not an ordinary file" in refusal(tmp_path)


def test_a_borrowed_layer_replaces_its_own_unless_that_is_named_too(tmp_path):
    write_cartridge(tmp_path / "knots", [OTHER_SKILL, {"type": "concept", "content": "Rope rots."}])
    swapped = write_cartridge(tmp_path / "swapped", borrow={"skill": "../knots"})
    both = write_cartridge(tmp_path / "both", borrow={"skill": [".", "..\\knots"]})
    second_hand = write_cartridge(tmp_path / "second", borrow={"skill": "../swapped"})

    assert skills_of(swapped) == skills_of(second_hand) == ["knots.tie"]
    assert skills_of(both) == ["levels.fill_time", "knots.tie"]
    assert offbook.load(swapped).layer_sizes()["concept"] == 2


def test_a_persona_can_be_borrowed_and_takes_the_borrower_s_name(tmp_path):
    write_cartridge(tmp_path / "orla")
    write_cartridge(
        tmp_path / "maud", persona=None, agent_name="Maud", borrow={"persona": "../orla"}
    )

    character = offbook.load(tmp_path / "maud").character

    assert (character.name, character.greeting) == ("Maud", "Evening, skipper.")


@pytest.mark.parametrize(
    ("lender", "said"),
    [
        (None, "borrow.skill cannot be used"),
        ({"borrow": {"skill": "../orla"}}, "leads back to"),
        ({"embedding_model": "text-embedding-3-small"}, "Forge both with the same model"),
    ],
)
def test_a_lender_that_cannot_lend_is_named(tmp_path, lender, said):
    if lender:
        write_cartridge(tmp_path / "knots", **lender)

    assert said in refusal(write_cartridge(tmp_path / "orla", borrow={"skill": "../knots"}))


def test_show_counts_the_layers(bench):
    write_cartridge(bench.folder / "orla")

    assert bench.json("show", "orla")["layers"]["concept"] == 2
    assert "2 concept, 1 skill" in bench.run("show", "orla").stdout


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"big_five": {"openness": 9}}, "Move it to psychometrics.big_five."),
        ({"psychometrics": {"Openness": 9}}, "Move it to psychometrics.big_five.openness."),
        ({"psychometrics": {"big_five": {"O": 9}}}, "The traits are openness,"),
    ],
)
def test_scores_that_would_do_nothing_are_pointed_out(tmp_path, fields, said):
    (warning,) = offbook.load(write_cartridge(tmp_path, **fields)).warnings

    assert said in warning


def test_true_is_no_score(tmp_path):
    write_cartridge(tmp_path, psychometrics={"big_five": {"openness": True}})

    assert "big_five.openness" in refusal(tmp_path)


@pytest.mark.parametrize("name", ["data/mine.json", "data/more/mine.jsonl", "persona.yml"])
def test_a_file_that_looks_meant_but_is_not_read_is_pointed_out(tmp_path, name):
    write_cartridge(tmp_path, persona=None)
    for each in (name, "data/README.md", "data/.hidden.json", "data/records.jsonl~"):
        (tmp_path / each).parent.mkdir(exist_ok=True)
        (tmp_path / each).write_text("{}")

    (warning,) = offbook.load(tmp_path).warnings

    assert warning.startswith(f"{name.removesuffix('/mine.jsonl')} is not read.")


def test_a_lender_with_nothing_in_the_layer_is_pointed_out(tmp_path):
    write_cartridge(tmp_path / "knots", [OTHER_SKILL])
    borrow = {"skill": "../knots", "concept": [".", "../knots"], "persona": "../knots"}

    (warning,) = offbook.load(write_cartridge(tmp_path / "orla", [], borrow=borrow)).warnings

    assert "borrow.concept" in warning and "../knots" in warning


def test_half_an_example_is_told_what_it_lacks(tmp_path):
    write_cartridge(tmp_path, [{"type": "example", "input": "Hello", "ouput": "Evening."}])

    assert "line 1: an example needs both input and output" in refusal(tmp_path)


def test_search_takes_a_cartridge_by_its_manifest(bench):
    write_cartridge(bench.folder / "orla")

    assert bench.json("search", "orla/manifest.json", "toll")["hits"][0]["name"] == "Tolls"

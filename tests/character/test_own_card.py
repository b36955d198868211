import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from offbook import limits
from offbook.character import InvalidCardError
from offbook.character.reading import read_card
from offbook.character.schema import card_schema
from offbook.character.writing import write_card
from offbook.errors import CardError
from tests.character.card_files import SAMPLES, saved

DOCS = Path(__file__).parents[2] / "docs"
LEAST = {"name": "Maud", "personaPrompt": "Works the ferry."}


def problems(folder, content, name="card.yaml"):
    path = saved(folder, content, name)
    with pytest.raises(InvalidCardError) as refusal:
        read_card(path)
    return [problem.removeprefix(str(path)) for problem in refusal.value.problems]


def test_the_published_schema_is_current():
    # To renew it: offbook schema > docs/card.schema.json
    assert json.loads((DOCS / "card.schema.json").read_bytes()) == card_schema()
    Draft202012Validator.check_schema(card_schema())


def test_the_manual_names_every_field_and_its_example_is_a_card(tmp_path):
    manual = (DOCS / "cards.md").read_text(encoding="utf-8")
    schema = card_schema()
    fields = {name for part in (schema, *schema["$defs"].values()) for name in part["properties"]}
    assert {name for name in fields if f"`{name}`" not in manual} == set()
    example = manual.split("```yaml\n")[1].split("```")[0]
    assert read_card(saved(tmp_path, example, "card.yaml")).character.id == "maud"


def test_a_version_1_card_opens_with_its_numbers_as_typed(tmp_path):
    card = read_card(SAMPLES / "card-v1.yaml")
    maud = card.character

    assert (card.format, card.warnings) == ("Offbook YAML", ())
    assert (maud.id, maud.version, maud.tags) == ("ferry-maud", "1.10", ("river", "1871"))
    assert (maud.creator_address, maud.token_ownership.token_id) == ("0x00Ab12", "007")
    assert maud.lore.entries[0].extensions == {"probability": 80, "selectiveLogic": 0}
    write_card(card, tmp_path / "card.json")
    Draft202012Validator(card_schema()).validate(json.loads((tmp_path / "card.json").read_bytes()))


def test_a_card_that_version_1_exported_opens():
    maud = read_card(SAMPLES / "card-v1-exported.json").character
    assert (maud.id, maud.voice_id, maud.creator_address) == ("ferry-maud", "alto-3", "0x00Ab12")
    assert (maud.token_ownership.token_id, maud.depth_note.depth) == ("007", 2)
    assert maud.extensions == {}


def test_operational_fields_are_not_among_the_texts_for_a_prompt():
    texts = " ".join(read_card(SAMPLES / "card-v1.yaml").character.texts().values())
    for operational in ("example.org", "alto-3", "0x00", "Written for", "first draft"):
        assert operational not in texts


def test_a_hand_written_card_may_leave_things_out_and_use_short_forms(tmp_path):
    text = (
        "name: 007\npersonaPrompt: Spies.\nscenario:\ndepthNote: Whisper.\n"
        "lore:\n  - keys: [1999]\n    content: A bad year.\n    comment:\n"
    )
    spy = read_card(saved(tmp_path, text, "card.yml")).character
    assert (spy.id, spy.name, spy.version, spy.scenario) == ("007", "007", "1", "")
    assert (spy.depth_note.text, spy.lore.entries[0].keys) == ("Whisper.", ("1999",))


def test_every_slip_is_reported_at_once_with_its_line(tmp_path):
    text = (
        "schemaVersion: 1\nname: Maud\npersonaPromt: Rows.\nfirst_mes: Hello.\ntags: a, b\n"
        "exampleDialogue:\n  - Hello\nlore:\n  - keys: [a]\n    contnet: b\n    id: [1]\nzebra: 1\n"
    )
    found = problems(tmp_path, text)
    starts = [
        ", line 3: personaPromt is not a field. Did you mean personaPrompt?",
        ", line 4: first_mes is not a field. Did you mean greeting?",
        ", line 5: tags should be a list",
        ", line 6: exampleDialogue should be text, not a list",
        ", line 10: lore[0].contnet is not a field. Did you mean content?",
        ", line 11: lore[0].id should be a whole number",
        ", line 12: zebra is not a field. Remove it",
    ]
    assert [problem[: len(start)] for problem, start in zip(found, starts, strict=True)] == starts


def test_a_slip_in_json_has_its_line_too(tmp_path):
    text = json.dumps(LEAST | {"voiceID": "alto"}, indent="\t")
    assert problems(tmp_path, text, "card.json") == [
        ", line 4: voiceID is not a field. Did you mean voiceId?"
    ]


def test_a_card_without_a_persona_is_invalid_rather_than_unknown(tmp_path):
    assert problems(tmp_path, "name: Maud\ngreeting: Hello.") == [
        ": personaPrompt is missing. Add it."
    ]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"name": " "}, "name is empty"),
        ({"name": 5}, "name should be text"),
        ({"id": "two words"}, "no spaces"),
        ({"avatar": "not a uri"}, "neither a URI"),
        ({"schemaVersion": 0}, "Use 1"),
        ({"greeting": "x" * (limits.FIELD_CHARS + 1)}, "over the limit of 200,000"),
        ({"depthNote": {"text": "a", "depth": -1}}, "depthNote.depth is -1"),
        ({"lore": [{"keys": ["a"]}]}, "lore[0].content is missing"),
        ({"tokenOwnership": {"tokenId": 1}}, "contractAddress is missing"),
        ({"tokenOwnership": {"contractAddress": "a", "tokenId": 1, "metadataUri": "b"}}, "URI"),
    ],
)
def test_the_reader_and_the_published_schema_refuse_the_same_cards(tmp_path, change, cause):
    [problem] = problems(tmp_path, LEAST | change, "card.json")
    assert cause in problem
    assert not Draft202012Validator(card_schema()).is_valid(LEAST | change)


def test_a_newer_schema_asks_for_an_upgrade_and_is_not_called_invalid(tmp_path):
    with pytest.raises(CardError, match="Upgrade Offbook") as refusal:
        read_card(saved(tmp_path, LEAST | {"schemaVersion": 2, "moods": []}))
    assert not isinstance(refusal.value, InvalidCardError)

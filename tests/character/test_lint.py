import pytest

from offbook.character.lint import card_warnings
from offbook.character.reading import read_card
from offbook.character.schema import Character
from tests.character.card_files import SAMPLES

SOUND = {"id": "maud", "name": "Maud", "persona_prompt": "Rows.", "greeting": "Hello, {{user}}."}


def lore(**entry):
    return {"lore": [{"keys": ["chain"], "content": "It is old."} | entry]}


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"greeting": " "}, "no greeting"),
        ({"persona_prompt": ""}, "Nothing describes"),
        ({"name": "Maud "}, "space around"),
        ({"greeting": "Hello.\n{{user}}: Hello."}, "line for the user"),
        ({"example_dialogue": "Twopence, please."}, "No line of exampleDialogue"),
        ({"scenario": "{user} waits."}, "scenario has {user}"),
        ({"scenario": "{{char} waits."}, "scenario has {{char},"),
        ({"scenario": "{{original}}"}, "works only in"),
        (lore(keys=[" "], name="Chain"), "lore.0 ('Chain') can never fire"),
        (lore(extensions={"probability": 0}), "probability is 0"),
        (lore(extensions={"position": "4"}), "position in quotes"),
        (lore(content=""), "no content"),
        (lore(keys=["chain, links"]), "as one key"),
        (lore(secondary_keys=["rust"]), "selective"),
        (lore(keys=["/(/"]), "bad pattern"),
        (lore(keys=["("], use_regex=True), "bad pattern"),
        ({"lore": {"scan_depth": 0, "entries": lore()["lore"]}}, "scanDepth is 0"),
    ],
)
def test_a_likely_mistake_gets_one_warning(change, words):
    [warning] = card_warnings(Character(**SOUND | change))
    assert words in warning


@pytest.mark.parametrize(
    "change",
    [
        {"example_dialogue": "Maud: Twopence."},
        lore(keys=[], constant=True),
        lore(keys=[], content="@@activate\nIt is old."),
        lore(keys=[], enabled=False),
        lore(keys=["("], use_regex=True, extensions={"selectiveLogic": 0}),
    ],
)
def test_what_works_gets_no_warning(change):
    assert card_warnings(Character(**SOUND | change)) == ()


def test_a_card_with_every_field_gets_no_warning():
    assert card_warnings(read_card(SAMPLES / "card-v1.yaml").character) == ()

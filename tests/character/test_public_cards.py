import json

import pytest

from offbook.character.lint import card_warnings
from offbook.character.reading import read_card, read_lorebook
from offbook.character.writing import write_card
from offbook.errors import CardError
from tests.character.card_files import cards_in


def expectations(shared_data):
    for folder in (shared_data / "cards", shared_data / "awkward-cards"):
        for name, expected in json.loads((folder / "expected.json").read_bytes()).items():
            yield folder / name, expected


def test_every_public_card_reads_as_expected(shared_data):
    for path, expected in expectations(shared_data):
        if "error" in expected:
            with pytest.raises(CardError) as refusal:
                read_card(path)
            assert expected["error"] in str(refusal.value).removeprefix(str(path))
            continue
        character = read_card(path).character
        assert {
            "name": character.name,
            "greeting_starts": character.greeting[:30],
            "lore_entries": len(character.lore.entries) if character.lore else 0,
        } == expected
        assert len(card_warnings(character)) <= 1, path


def test_public_files_that_are_not_cards_are_named_for_what_they_are(shared_data):
    folder = shared_data / "cards" / "not-cards"
    with pytest.raises(CardError, match="is a lorebook"):
        read_card(folder / "eldoria-world-info.json")
    with pytest.raises(CardError, match="is a chat log"):
        read_card(folder / "flux-chat-excerpt.jsonl")
    assert len(read_lorebook(folder / "eldoria-world-info.json").entries) == 4


def test_every_public_card_survives_yaml_then_png(shared_data, tmp_path):
    for path, expected in expectations(shared_data):
        if "error" not in expected:
            card = read_card(path)
            write_card(card, tmp_path / f"{path.name}.yaml")
            write_card(read_card(tmp_path / f"{path.name}.yaml"), tmp_path / "again.png")
            assert read_card(tmp_path / "again.png").character == card.character, path


@pytest.mark.parametrize("name", ["seraphina-v3.png", "flux-the-cat.png", "coding-sensei.png"])
def test_a_sillytavern_card_comes_back_with_the_same_json_and_picture(shared_data, tmp_path, name):
    original = shared_data / "cards" / name
    write_card(read_card(original), tmp_path / "card.yaml")
    write_card(read_card(tmp_path / "card.yaml"), tmp_path / "card.png")

    keyword = "ccv3" if "v3" in name else "chara"
    expected = cards_in(original)[keyword]
    # The specification requires this, though SillyTavern leaves it out.
    expected["data"].get("character_book", {}).setdefault("extensions", {})
    assert cards_in(tmp_path / "card.png")[keyword] == expected
    assert read_card(tmp_path / "card.png").picture == read_card(original).picture

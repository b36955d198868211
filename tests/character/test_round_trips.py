import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from ruamel.yaml import YAML

from offbook.character.reading import Card, read_card
from offbook.character.schema import Character, DepthNote, Lorebook, LoreEntry, TokenOwnership
from offbook.character.writing import write_card
from offbook.character.yaml_text import yaml_text
from offbook.errors import InputError
from tests.character.card_files import (
    SAMPLES,
    backyard_members,
    cards_in,
    charx_members,
    picture,
    png_card,
    saved,
    v2,
    zipped,
)

AWKWARD = [
    *" \t\r\n\n\n#:-\"'\\|>{}[],&*!%@a1é灯🚢\x1b\x85\xa0\u2028\ufeff",
    "---",
    "no",
    "x" * 101,
]
texts = st.one_of(
    st.lists(st.sampled_from(AWKWARD), max_size=8).map("".join),
    st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=8),
)
names = texts.filter(str.strip)
lists = st.lists(texts, max_size=2)
counts = st.integers(0, 999)
numbers = st.integers() | st.floats(allow_nan=False, allow_infinity=False)
values = st.recursive(
    st.none() | st.booleans() | numbers | texts,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(texts, inner, max_size=2),
    max_leaves=4,
)
unknown = st.dictionaries(texts.map("x_{}".format), values, max_size=1)
roles = st.sampled_from(["system", "user", "assistant"])
ENTRY_OPTIONS = {
    "id": counts,
    "comment": texts,
    "secondary_keys": lists,
    "selective": st.booleans(),
    "case_sensitive": st.booleans(),
    "priority": counts,
}
ENTRY = {
    "keys": lists,
    "content": texts,
    "enabled": st.booleans(),
    "use_regex": st.booleans(),
    "insertion_order": counts,
    "extensions": unknown,
}


def built(model, **fields):
    return st.fixed_dictionaries(fields).map(model.model_validate)


entries = built(LoreEntry, **ENTRY, **ENTRY_OPTIONS, other_fields=unknown)
characters = built(
    Character,
    id=st.sampled_from(["maud", "渡し守", "0"]),
    version=names,
    name=names,
    **dict.fromkeys(("nickname", "persona_prompt", "greeting", "example_dialogue"), texts),
    **dict.fromkeys(("system_prompt", "voice_id", "creator_address", "creator_notes"), texts),
    alternate_greetings=lists,
    tags=lists,
    avatar=st.sampled_from([None, "maud.png", "ipfs://example"]),
    depth_note=st.none() | built(DepthNote, text=names, depth=counts, role=roles),
    lore=st.none() | built(Lorebook, entries=st.lists(entries, max_size=2), scan_depth=counts),
    token_ownership=st.none() | built(TokenOwnership, contract_address=names, token_id=names),
    extensions=unknown,
    other_fields=unknown,
)


def with_unknown(required, optional=None):
    known = st.fixed_dictionaries(required, optional=optional)
    return st.builds(lambda first, second: first | second, known, unknown)


@st.composite
def tavern_cards(draw):
    number = draw(st.sampled_from([2, 3]))
    position = st.sampled_from(["before_char", "after_char_defs", "", "top"])
    entry = with_unknown(ENTRY, ENTRY_OPTIONS | {"position": position})
    book = with_unknown(
        {"entries": st.lists(entry, max_size=2), "extensions": unknown},
        {"name": texts, "token_budget": counts},
    )
    note = with_unknown({"prompt": texts, "depth": counts, "role": roles})
    text_keys = ["description", "personality", "scenario", "first_mes", "mes_example", "creator"]
    text_keys += ["system_prompt", "post_history_instructions", "creator_notes"]
    required = dict.fromkeys([*text_keys, "character_version"], texts)
    required |= {"name": names, "tags": lists, "alternate_greetings": lists}
    required |= {"extensions": with_unknown({}, {"depth_prompt": note})}
    required |= {"group_only_greetings": lists} if number == 3 else {}
    optional = {"character_book": book, "avatar": st.just("none"), "nickname": names}
    data = draw(with_unknown(required, optional))
    root = draw(unknown) | {key: data[key] for key in draw(st.sampled_from([(), ("name", "tags")]))}
    return root | {"spec": f"chara_card_v{number}", "spec_version": f"{number}.0", "data": data}


def converted(card, path, to=None):
    write_card(card, path, to)
    return read_card(path)


@settings(max_examples=30)
@given(characters)
def test_our_card_survives_every_format(tmp_path_factory, character):
    folder = tmp_path_factory.mktemp("ours")
    card = Card(character, folder, "made up")
    for name, to in [("a.yaml", None), ("a.json", None), ("a.json", "v2"), ("a.png", "v3")]:
        assert converted(card, folder / name, to).character == character


@settings(max_examples=30)
@given(tavern_cards(), st.sampled_from(["ours.yaml", "ours.json"]))
def test_a_v2_or_v3_card_comes_back_exactly(tmp_path_factory, original, name):
    folder = tmp_path_factory.mktemp("theirs")
    ours = converted(read_card(saved(folder, original)), folder / name)
    write_card(ours, folder / "again.json", original["spec"][-2:])
    assert json.loads((folder / "again.json").read_bytes()) == original


@given(st.dictionaries(texts | st.just("k" * 2000), values, min_size=1, max_size=3))
def test_yaml_reads_back_exactly(fields):
    assert YAML(typ="safe", pure=True).load(yaml_text(fields)) == fields


def test_yaml_keeps_each_line_of_a_text_on_its_own_line():
    assert yaml_text({"a": "*waves*\n{{user}}: Hi", "b": "One\r\nTwo", "c": ["x", "no"]}) == (
        'a: |-\n  *waves*\n  {{user}}: Hi\nb: "\\\n  One\\r\\n\\\n  Two"\nc: [x, "no"]\n'
    )


def test_an_edit_in_another_app_wins(tmp_path):
    write_card(read_card(SAMPLES / "card-v1.yaml"), tmp_path / "card.json", "v3")
    exported = json.loads((tmp_path / "card.json").read_bytes())
    exported["data"] |= {"name": "Bea", "description": "New.", "character_version": "2"}
    exported["data"]["extensions"]["depth_prompt"]["prompt"] = ""
    del exported["data"]["character_book"], exported["data"]["avatar"]

    edited = read_card(saved(tmp_path, exported)).character
    assert (edited.name, edited.persona_prompt, edited.version) == ("Bea", "New.", "2")
    assert (edited.depth_note, edited.lore, edited.avatar) == (None, None, None)
    assert (edited.id, edited.voice_id) == ("ferry-maud", "alto-3")
    assert "Maud Tarrow" not in edited.model_dump_json()


def test_an_edit_of_ours_wins_over_what_was_kept_for_export(tmp_path):
    book = {"entries": [{"keys": ["a"], "content": "b", "position": "after_char_defs"}]}
    original = v2(character_version="", character_book=book) | {"first_mes": "Mind the ramp."}
    write_card(read_card(saved(tmp_path, original)), tmp_path / "ours.json")
    ours = json.loads((tmp_path / "ours.json").read_bytes()) | {"greeting": "New.", "version": "2"}
    ours["lore"]["entries"][0]["position"] = "before_char"

    write_card(read_card(saved(tmp_path, ours)), tmp_path / "again.json", "v2")
    again = json.loads((tmp_path / "again.json").read_bytes())
    assert again["first_mes"] == again["data"]["first_mes"] == "New."
    assert again["data"]["character_version"] == "2"
    assert again["data"]["character_book"]["entries"][0]["position"] == "before_char"


def test_the_picture_travels_beside_yaml_and_back_into_a_png(tmp_path):
    card = read_card(saved(tmp_path, png_card(v2()), "card.png"))
    [warning] = write_card(card, tmp_path / "maud.yaml")
    assert "maud.avatar.png" in warning
    assert write_card(read_card(tmp_path / "maud.yaml"), tmp_path / "again.png") == ()
    assert read_card(tmp_path / "again.png").picture == picture()


def test_another_picture_is_never_overwritten(tmp_path):
    other = saved(tmp_path, picture(colour="red"), "maud.avatar.png")
    card = read_card(saved(tmp_path, png_card(v2()), "card.png"))
    assert "not written" in write_card(card, tmp_path / "maud.yaml")[0]
    assert other.read_bytes() == picture(colour="red")


def test_a_png_without_a_picture_is_sound_and_holds_the_chunks_asked_for(tmp_path):
    card, path = read_card(saved(tmp_path, v2())), tmp_path / "card.png"
    assert "blank" in write_card(card, path)[0]
    specs = {key: found["spec"] for key, found in cards_in(path).items()}
    assert specs == {"chara": "chara_card_v2", "ccv3": "chara_card_v3"}
    assert converted(read_card(path), path, "v2").picture is None
    assert list(cards_in(path)) == ["chara"]
    with Image.open(path) as image:
        image.verify()


@pytest.mark.parametrize(
    ("members", "lost"), [(charx_members(), "a/bell.mp3"), (backyard_members(), "past chats")]
)
def test_what_cannot_leave_an_archive_is_named(tmp_path, members, lost):
    card = read_card(saved(tmp_path, zipped(members), "card.zip"))
    [warning] = write_card(card, tmp_path / "card.png")
    assert lost in warning


@pytest.mark.parametrize(("name", "to"), [("a.txt", None), ("a.png", "offbook"), ("a.yaml", None)])
def test_a_file_that_could_not_be_read_back_is_not_written(tmp_path, name, to):
    card = read_card(saved(tmp_path, v2(alternate_greetings=["x" * 200_000] * 11)))
    with pytest.raises(InputError, match=r"(?i)json"):
        write_card(card, tmp_path / name, to)
    assert not (tmp_path / name).exists()

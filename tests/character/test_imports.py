import json
import zlib

import pytest

from offbook.character.reading import read_card, read_lorebook
from tests.character.card_files import (
    agnai,
    backyard_members,
    charx_members,
    chunk,
    encoded,
    picture,
    png_with,
    saved,
    v2,
    v3,
    zipped,
)


def read(folder, content, name="card.json"):
    return read_card(saved(folder, content, name))


@pytest.mark.parametrize(
    ("kind", "keys"),
    [
        ("V1", ("name", "description", "first_mes")),
        ("V1", ("name", "description", "greeting")),
        ("Pygmalion", ("char_name", "char_persona", "char_greeting")),
        ("oobabooga", ("name", "context", "greeting")),
        ("oobabooga", ("bot", "context", "greeting")),
        ("NativeTavern", ("name", "description", "firstMessage")),
    ],
)
def test_a_name_a_description_and_a_greeting_make_a_card(tmp_path, kind, keys):
    texts = ("Maud", "x" * 100_000, " Mind\r\nthe ramp.\n")
    card = read(tmp_path, dict(zip(keys, texts, strict=True)))
    assert (card.character.name, card.character.persona_prompt, card.character.greeting) == texts
    assert (card.format, card.warnings) == (f"{kind} JSON", ())


@pytest.mark.parametrize(
    "card_chunk",
    [
        chunk(b"tEXt", b"CHARA\0" + encoded(v2()).rstrip(b"=")),
        chunk(b"tEXt", b"chara\0" + json.dumps(v2()).encode()),
        chunk(b"zTXt", b"chara\0\0" + zlib.compress(encoded(v2()))),
        chunk(b"iTXt", b"chara\0\0\0en\0\0" + encoded(v2())),
        chunk(b"iTXt", b"chara\0\1\0\0\0" + zlib.compress(encoded(v2()))),
    ],
    ids=range(5),
)
def test_any_text_chunk_can_hold_the_card_whatever_the_file_is_called(tmp_path, card_chunk):
    card = read(tmp_path, png_with(card_chunk), "card.webp")
    assert (card.character.name, card.format, card.picture) == ("Maud", "V2 PNG", picture())


def test_the_v3_chunk_wins_and_a_differing_v2_chunk_is_pointed_out(tmp_path):
    old = chunk(b"tEXt", b"chara\0" + encoded(v2(first_mes="Edited.")))
    card = read(tmp_path, png_with(old, chunk(b"tEXt", b"ccv3\0" + encoded(v3()))), "card.png")
    assert card.character.greeting == "Mind the ramp."
    assert "two copies" in card.warnings[0]


def test_text_repeated_under_pygmalion_names_is_not_doubled(tmp_path):
    both = {"name": "Maud", "char_name": "Maud", "personality": "Dry.", "char_persona": "Dry."}
    card = read(tmp_path, both | {"description": "", "first_mes": "Hi.", "char_greeting": "Hi."})
    assert card.character.texts() == {"name": "Maud", "personality": "Dry.", "greeting": "Hi."}
    assert card.warnings == ()


def test_data_wins_over_the_root(tmp_path):
    assert read(tmp_path, v2() | {"first_mes": "Old."}).character.greeting == "Mind the ramp."


@pytest.mark.parametrize(
    "odd",
    [
        {"avatar": "none"},
        {"avatar": 7},
        {"character_version": {"major": 1}},
        {"character_version": 1.5},
        {"tags": [{"id": 1}]},
        {"creator": ["a", "b"]},
        {"extensions": []},
        {"extensions": {"offbook": {"id": "two words"}, "depth_prompt": "odd"}},
        {"character_book": {"scan_depth": "", "entries": [{"position": 9, "priority": "top"}]}},
    ],
)
def test_an_odd_field_outside_the_prompt_never_blocks_import(tmp_path, odd):
    assert read(tmp_path, v2(**odd)).character.greeting == "Mind the ramp."


def test_off_spec_lists_and_notes_are_understood(tmp_path):
    card = v2(
        alternate_greetings="Well, hello.",
        tags="river, fog",
        extensions={"depth_prompt": {"prompt": "Tired.", "depth": "2", "role": 1}},
        character_book={"entries": {"5": {"keys": "a, b", "content": 1871, "position": 0}}},
    )
    maud = read(tmp_path, card).character
    [entry] = maud.lore.entries
    assert (maud.alternate_greetings, maud.tags) == (("Well, hello.",), ("river", "fog"))
    assert (maud.depth_note.depth, maud.depth_note.role) == (2, "user")
    assert (entry.keys, entry.content, entry.position) == (("a", "b"), "1871", "before_char")


def test_a_newer_spec_and_a_misspelt_field_earn_warnings(tmp_path):
    newer, slip = read(tmp_path, v3(scenaro="Fog.") | {"spec_version": "3.5"}).warnings
    assert "3.5" in newer
    assert "Did you mean scenario?" in slip


def test_an_id_comes_from_the_name_alone(tmp_path):
    def id_of(**data):
        return read(tmp_path, v2(**data)).character.id

    assert id_of(name="Maud  Tarrow!") == id_of(name="maud tarrow", first_mes="New.")
    assert [id_of(name=name) for name in ("../Maud T", "渡し守", "मीरा")] == [
        "maud-t",
        "渡し守",
        "मीरा",
    ]
    assert id_of(name="🚢") != id_of(name="⚓")


def test_nuls_and_half_characters_never_get_past_the_reader(tmp_path):
    card = read(tmp_path, v2(name="Ma\0ud", first_mes="a\ud83db", extensions={"\udc00": "\0"}))
    assert (card.character.name, card.character.greeting) == ("Maud", "a\ufffdb")
    assert card.character.extensions == {"\ufffd": ""}
    assert len(card.warnings) == 1
    paired = read(tmp_path, 'name: "\\ud83d\\udea2"\npersonaPrompt: a', "card.yaml")
    assert (paired.character.name, paired.warnings) == ("🚢", ())


@pytest.mark.parametrize(
    ("kind", "persona"),
    [
        ("wpp", '[character("Maud") {\nmind("dry" + "fair")\njob("ferry")\n}]'),
        ("sbf", '[ character: "Maud"; mind: "dry", "fair"; job: "ferry" ]'),
        ("boostyle", "Maud + dry + fair + ferry"),
        ("attributes", "mind: dry, fair\njob: ferry"),
        ("text", "dry\nfair\nferry"),
    ],
)
def test_an_agnai_persona_is_laid_out_in_its_own_style(tmp_path, kind, persona):
    card = read(tmp_path, agnai(kind))
    maud = card.character
    assert (maud.persona_prompt, maud.creator_notes) == (persona, "For the card's readers.")
    assert (maud.depth_note.text, maud.lore.scan_depth) == ("She is tired.", 6)
    assert (maud.lore.entries[0].content, maud.lore.entries[0].insertion_order) == ("It is old.", 3)
    assert (card.format, card.picture, card.warnings) == ("Agnai JSON", picture(), ())


def test_charx_reads_alone_or_behind_a_jpeg(tmp_path):
    alone = read(tmp_path, zipped(charx_members()), "card.charx")
    behind = read(tmp_path, picture("JPEG") + zipped({"card.json": v3()}), "card.jpeg")
    assert (alone.format, alone.picture) == ("CHARX", picture())
    assert (behind.format, behind.picture) == ("CHARX JPEG", picture("JPEG"))
    assert alone.character.texts() == behind.character.texts()


def test_backyard_macros_become_ours_and_past_chats_stay_out(tmp_path):
    card = read(tmp_path, zipped(backyard_members()), "card.byaf")
    assert card.character.texts() == {
        "name": "Maud",
        "systemPrompt": "Be brief.",
        "personaPrompt": "{{char}} rows {{user}}, says {{user}}, and likes {braces}.",
        "scenario": "Fog.",
        "greeting": "Hello, {{user}}.",
        "exampleDialogue": "{{user}}: Fare?\n{{char}}: Twopence.",
        "lore.0": "{{char}} oils it.",
    }
    assert card.character.alternate_greetings == ("Fine day.",)
    assert (card.character.lore.entries[0].keys, card.picture) == (("chain", "links"), picture())
    assert "Sunshine" in card.character.model_dump_json()
    assert "private" not in card.character.model_dump_json()


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("You are Maud, who works the ferry.\r\nBe brief.\r\n", "Maud"),
        ("# System prompt\n\nYou are **Dr. Maud O'Hare**. Be brief.", "Dr. Maud O'Hare"),
        ("You're Maud of Osier Reach and you row.", "Maud of Osier Reach"),
        ("You are a dry, fair ferrywoman named Maud.", "Maud"),
        ("You are Osier Ferry's booking agent. Your name is Maud.", "Maud"),
        ("You are Osier Ferry's booking agent.", "ferry-bot"),
        ("You are a helpful assistant. If you are French, say so.", "ferry-bot"),
        ("You are NOT a lawyer.", "ferry-bot"),
        ("You are An assistant.", "ferry-bot"),
        ("# Ferry\rYou\xa0are Maud\xa0Tarrow.", "Maud Tarrow"),
        ("---\nname: Maud\n---\nRow.", "Maud"),
        ("# Maud Tarrow\r\n- Job: ferry", "Maud Tarrow"),
        ("# Instructions\n- Be brief.", "ferry-bot"),
        ("あなたは「ミナ」です。", "ミナ"),
        ("{{char}} rows.", "ferry-bot"),
        ('{"tone": "dry"}', "ferry-bot"),
    ],
)
def test_a_system_prompt_is_a_card_with_its_text_as_written(tmp_path, text, name):
    character = read(tmp_path, text, "ferry-bot.md").character
    assert character.texts() == {"name": name, "personaPrompt": text}


def test_a_json_card_saved_as_text_is_still_that_card(tmp_path):
    assert read(tmp_path, v2(), "card.json.txt").format == "V2 JSON"


def test_a_card_cannot_take_its_picture_from_outside_its_folder(tmp_path):
    saved(tmp_path, picture(), "private.png")
    (folder := tmp_path / "cards").mkdir()
    saved(folder, picture(colour="red"), "own.png")
    assert read(folder, v2(avatar="../private.png")).picture is None
    assert read(folder, v2(avatar=str(tmp_path / "private.png"))).picture is None
    assert read(folder, v2(avatar="own.png")).picture == picture(colour="red")


def test_a_lorebook_reads_bare_or_wrapped(tmp_path):
    book = {"scan_depth": 3, "entries": [{"keys": ["chain"], "content": "Old."}]}
    bare = read_lorebook(saved(tmp_path, book))
    assert (bare.scan_depth, bare.entries[0].keys) == (3, ("chain",))
    assert read_lorebook(saved(tmp_path, {"spec": "lorebook_v3", "data": book})) == bare


def test_world_info_gets_the_names_that_sillytavern_exports(tmp_path):
    settings = {"position": 4, "depth": 1, "selectiveLogic": 2, "useProbability": True}
    raw = {"uid": 3, "key": ["a"], "keysecondary": ["b"], "content": "c", "order": 7}
    raw |= settings | {"disable": True, "matchWholeWords": False, "excludeRecursion": True}
    [entry] = read_lorebook(saved(tmp_path, {"entries": {"3": raw}})).entries
    assert (entry.id, entry.keys, entry.secondary_keys) == (3, ("a",), ("b",))
    assert (entry.enabled, entry.insertion_order) == (False, 7)
    assert entry.extensions == settings | {"match_whole_words": False, "exclude_recursion": True}

import contextlib
import copy
import json
import tracemalloc
import zipfile
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from offbook import limits
from offbook.character import InvalidCardError
from offbook.character.formats.native import native_fields
from offbook.character.lint import card_warnings
from offbook.character.reading import read_card, read_lorebook
from offbook.character.writing import write_card
from offbook.errors import CardError
from tests.character.card_files import (
    SAMPLES,
    agnai,
    backyard_members,
    charx_members,
    chunk,
    picture,
    png_card,
    png_with,
    saved,
    v2,
    zipped,
)


def encrypted():
    data = bytearray(zipped({"card.json": v2()}))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    return bytes(data)


NO_CARDS = [
    ("a.json", "", "it is empty"),
    ("a.txt", " \n", "it is empty"),
    ("a.json", '{"name": "Maud",\n}', "line 2"),
    ("a.json", {"name": "left-pad", "description": "Pads.", "main": "index.js"}, "not a card"),
    ("a.json", [v2()], "is a list"),
    ("a.json", {"spec": "lorebook_v3", "data": {"entries": []}}, "is a lorebook"),
    ("a.json", [{"role": "user", "content": "Hi."}], "is a chat log"),
    ("a.jsonl", '{"user_name": "Ann"}\n{"mes": "Hi."}\n', "is a chat log"),
    ("a.yaml", "version: 1\nprobes: []", "is a suite"),
    ("a.yaml", "Just a sentence.", "no fields"),
    ("a.txt", "You are Zoë.".encode("utf-16"), "not UTF-8"),
    ("a.pdf", "%PDF-1.7", "not a kind of file"),
    ("a.png", "<!doctype html>", "web page"),
    ("a.png", picture(), "no character data"),
    ("a.png", picture("JPEG"), "JPEG picture"),
    ("a.png", picture("WebP"), "WebP picture"),
    ("a.png", png_card(v2())[:-40], "cut short"),
    ("a.png", png_with(chunk(b"tEXt", b"chara\0not base64!")), "damaged"),
    ("a.png", png_with(chunk(b"zTXt", b"chara\0\0not zlib")), "damaged"),
    ("a.png", png_with(chunk(b"none", b"") * limits.PNG_CHUNKS), "100,000 PNG chunks"),
    ("a.zip", zipped({"notes.txt": b"Hi."}), "no card.json"),
    ("a.charx", zipped(charx_members())[:-30], "damaged or cut short"),
    ("a.charx", encrypted(), "encrypted"),
    ("a.charx", zipped({"card.json": v2()}, zipfile.ZIP_BZIP2), "compression"),
    ("a.charx", b"PK\x03\x04" + b"PK\x01\x02" * 10_001, "10,000 files"),
    ("a.byaf", zipped({"manifest.json": {"characters": ["gone.json"]}}), "'gone.json' is missing"),
    ("a.json", b"{" + bytes(limits.TEXT_FILE_BYTES), "limit of 8 MiB"),
]


@pytest.mark.parametrize(("name", "content", "cause"), NO_CARDS, ids=[c[2] for c in NO_CARDS])
def test_a_file_that_is_no_card_is_refused_with_its_name_and_cause(tmp_path, name, content, cause):
    path = saved(tmp_path, content, name)
    with pytest.raises(CardError) as refusal:
        read_card(path)
    assert str(refusal.value).startswith(str(path))
    assert cause in str(refusal.value).removeprefix(str(path))
    assert not isinstance(refusal.value, InvalidCardError)


def test_a_card_is_not_a_lorebook(tmp_path):
    with pytest.raises(CardError, match="not a lorebook"):
        read_lorebook(saved(tmp_path, v2()))


def test_an_invalid_import_has_all_its_problems_under_the_files_own_names(tmp_path):
    book = {"entries": [{"keys": ["a"], "content": ["b"]}, "c"]}
    with pytest.raises(InvalidCardError) as refusal:
        read_card(saved(tmp_path, {"char_name": " ", "char_persona": [1], "character_book": book}))
    assert [problem.split(": ")[1].split()[0] for problem in refusal.value.problems] == [
        "character_book.entries[0].content",
        "character_book.entries[1]",
        "char_name",
        "char_persona",
    ]


def test_a_message_never_carries_a_cards_control_characters(tmp_path):
    card = {"name": "Maud", "personaPrompt": "", "\x1b[2J": 1, "tags": "\x1b[2J"}
    with pytest.raises(InvalidCardError) as refusal:
        read_card(saved(tmp_path, card))
    assert str(refusal.value).count("\\x1b") == 2


def lying_zip(packed):
    data = bytearray(packed)
    size_at = data.index(b"PK\x01\x02") + 24
    data[size_at : size_at + 4] = (100).to_bytes(4, "little")
    return bytes(data)


def test_a_bomb_is_refused_without_being_unpacked(tmp_path, monkeypatch):
    # Reading reserves as much as this limit, which would hide what unpacking takes.
    monkeypatch.setattr(limits, "CARD_FILE_BYTES", limits.MIB)
    blank = bytes(48 * limits.MIB)
    packed = zipped({"card.json": blank})
    bombs = [
        (png_with(chunk(b"zTXt", b"chara\0\0" + zlib.compress(blank, 1))), "unpacks to over"),
        (packed, "unpacks to over"),
        (lying_zip(packed), "damaged"),
    ]
    for content, cause in bombs:
        path = saved(tmp_path, content, "bomb")
        tracemalloc.start()
        try:
            with pytest.raises(CardError, match=cause):
                read_card(path)
            assert tracemalloc.get_traced_memory()[1] < len(blank)
        finally:
            tracemalloc.stop()


def places(value, at=()):
    items = value.items() if isinstance(value, dict) else ()
    for key, item in enumerate(value) if isinstance(value, list) else items:
        yield (*at, key)
        yield from places(item, (*at, key))


OWN = native_fields(read_card(SAMPLES / "card-v1.yaml").character)
EXPORTED = json.loads((SAMPLES / "card-v1-exported.json").read_bytes())
SOUND = [OWN, EXPORTED, agnai(), backyard_members(), charx_members()]
PLACES = [(number, place) for number, sound in enumerate(SOUND) for place in places(sound)]
ODD = [None, True, -1, 1.5, 10**30, "", "\ud800", [], [None], [[]], [{}], {}, {"id": {}}]


def read_oddly(folder, number, place, odd):
    content = holder = copy.deepcopy(SOUND[number])
    for step in place[:-1]:
        holder = holder[step]
    holder[place[-1]] = odd
    is_archive = any(name.endswith(".json") for name in content)
    try:
        card = read_card(saved(folder, zipped(content) if is_archive else content))
    except CardError:
        return
    card_warnings(card.character)
    write_card(card, folder / "out.png")
    assert read_card(folder / "out.png").character.texts() == card.character.texts()


@given(st.sampled_from(PLACES), st.sampled_from(ODD))
def test_any_value_anywhere_is_refused_clearly_or_can_be_exported(tmp_path_factory, where, odd):
    read_oddly(tmp_path_factory.mktemp("odd"), *where, odd)


@given(
    st.sampled_from([png_card(v2()), zipped(charx_members()), zipped(backyard_members())]),
    st.data(),
)
def test_a_damaged_file_is_refused_clearly_or_read(tmp_path_factory, sound, data):
    damaged = bytearray(sound)
    for at in data.draw(st.lists(st.sampled_from(range(len(sound))), min_size=1, max_size=3)):
        damaged[at] = data.draw(st.integers(0, 255))
    with contextlib.suppress(CardError):
        assert read_card(saved(tmp_path_factory.mktemp("bits"), bytes(damaged))).character.name

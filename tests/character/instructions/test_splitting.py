import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from offbook.character.instructions.numbers import whole_number
from offbook.character.instructions.split import split_instructions
from offbook.character.schema import Lorebook, LoreEntry
from tests.support import invented_cards as cards
from tests.support.invented_cards import card


def kinds(character):
    return {each.text: each.kind for each in split_instructions(character)}


def assert_quoted(character):
    texts, instructions = character.texts(), split_instructions(character)
    assert len({each.text for each in instructions}) == len(instructions)
    for each in instructions:
        assert all(0 <= p.start < p.end <= len(texts[p.field]) for p in each.places)
        first = each.places[0]
        assert each.kind == "style" or texts[first.field][first.start : first.end] == each.text


@pytest.mark.parametrize("name", cards.ALL)
def test_every_instruction_is_a_quotation_and_unique(name):
    assert_quoted(cards.ALL[name])


PIECES = [
    *("Orla", "She", " is ", " has ", "red hair", " loves ", "tea", "Never say ", "34 years old"),
    *("Likes", "Age", "{{user}}", "{{char}}", " and ", "If ", "銀髪", "が好き", "<START>", "```"),
    *'\n\r ,.:;"[](){}*#-+=、。「」\ue000İ',
]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_text_splits_into_quotations(text):
    assert_quoted(card(text, greeting=text, example_dialogue=text))


@pytest.mark.parametrize(
    ("character", "expected"),
    [
        (cards.PROSE, {"grey hair": "appearance", "fair": "trait", "crosswords": "like"}),
        (cards.PROSE, {"she hates being thanked.": "like", "He is 48 years old": "setting"}),
        (cards.WPP, {'Age("312")': "identity", "stubborn": "trait", "violet eyes": "appearance"}),
        (cards.PLIST, {"loyal(to crew)": "trait", "Likes: rum": "like", "dice": "like"}),
        (cards.MARKDOWN, {"**Age:** 41": "identity", "Never uses contractions.": "rule"}),
        (cards.SUPPORT, {"Be warm": "directive", "Never give legal advice.": "rule"}),
        (cards.ALI_CHAT, {"clumsy": "trait", "I hate wasps": "like"}),
        (cards.JAPANESE, {"雷が苦手。": "like", "絵文字は使わない。": "rule"}),
        (cards.CHINESE, {"今年二十八岁": "identity", "如果{{user}}问起价格，回答“随缘”。": "rule"}),
    ],
)
def test_each_style_of_card_is_split_into_claims_with_kinds(character, expected):
    assert expected.items() <= kinds(character).items()


def test_always_in_a_description_is_not_a_rule():
    assert "rule" not in kinds(card("Orla always arrives late and cannot cook.")).values()


def test_a_repeat_is_merged_and_keeps_every_place():
    character = card(
        "Orla has green eyes.",
        personality="Her eyes are green.",
        greeting="*Her green eyes narrow.*",
    )
    [eyes] = [each for each in split_instructions(character) if each.kind == "appearance"]
    assert [place.field for place in eyes.places] == ["personaPrompt", "personality", "greeting"]


def test_a_lore_entry_is_one_instruction_and_a_disabled_one_is_none():
    entries = (
        LoreEntry(keys=("weir",), content="The weir broke. It is old."),
        LoreEntry(keys=("mill",), content="The mill burned.", enabled=False),
    )
    found = kinds(card("Orla is curt.", lore=Lorebook(entries=entries)))
    assert [text for text, kind in found.items() if kind == "lore"] == [
        "The weir broke. It is old."
    ]


def test_a_style_needs_every_sample_to_show_it():
    acting = card("Curt.", greeting="*nods* Hello.")
    mixed = acting.model_copy(update={"example_dialogue": "{{user}}: Hi\n{{char}}: Hello."})
    assert "style" in kinds(acting).values()
    assert "style" not in kinds(mixed).values()


def test_a_sentence_with_no_end_is_read_in_pieces():
    assert max(map(len, kinds(card("one more word " * 400)))) <= 600


@pytest.mark.parametrize(
    ("said", "value"),
    [
        ("thirty-four", 34),
        ("two hundred and six", 206),
        ("1,200", 1200),
        ("二十八", 28),
        ("a", None),
    ],
)
def test_numbers_are_read_as_cards_write_them(said, value):
    assert whole_number(said) == value

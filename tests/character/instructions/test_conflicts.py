import pytest

from offbook.character.instructions.conflicts import find_conflicts
from offbook.character.reading import read_card
from tests.support.invented_cards import ALL, card


@pytest.mark.parametrize(
    ("persona", "about"),
    [
        ("Orla has green eyes. Her brown eyes miss nothing.", "eye colour"),
        ("Age: 34\nOrla is forty years old.", "age"),
        ("Orla has two cats. She keeps three cats.", "number of cats"),
        ("Likes: tea, rain\nHates: rain", "liking rain"),
        ("Always use emoji. Never use emoji.", "emoji"),
        ('Call {{user}} "friend". Never say "friend".', 'saying "friend"'),
        ("髪は銀色。黒い髪が自慢。", "hair colour"),
    ],
)
def test_statements_that_cannot_both_be_true_are_found(persona, about):
    [conflict] = find_conflicts(card(persona))
    assert conflict.about == about
    assert [persona[p.start : p.end] for p in conflict.places] == list(conflict.quotes)


@pytest.mark.parametrize(
    "persona",
    [
        "Orla is 34 years old. Age: thirty-four",
        "Orla has emerald eyes. Her eyes are green.",
        "Orla has green eyes. Her sister has brown eyes.",
        "Orla has green eyes. When she is angry, her eyes are red.",
        "Orla has black and white fur. Her white fur is soft.",
        "Orla has grey hair. She used to have black hair.",
        "Orla loves hot tea. She hates cold tea.",
        "Height: 183 cm\nOrla is six feet tall.",
        'Never use emoji. If the user says "party", always use emoji.',
    ],
)
def test_statements_that_can_both_be_true_raise_no_alarm(persona):
    assert find_conflicts(card(persona)) == ()


def test_no_invented_card_has_a_conflict():
    assert [name for name, character in ALL.items() if find_conflicts(character)] == []


def test_a_public_card_with_two_eye_colours_is_caught(shared_data):
    character = read_card(shared_data / "cards" / "seraphina-v2.png").character
    assert [conflict.about for conflict in find_conflicts(character)] == ["eye colour"]

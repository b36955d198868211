from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from offbook.character.examples import parse_examples


def said(text, names=("Orla Finch",), **options):
    return [[(t.role, t.text) for t in block] for block in parse_examples(text, names, **options)]


@pytest.mark.parametrize(
    "label",
    [
        "{{char}}:",
        "{{ CHAR }}:",
        "<BOT>:",
        "Orla Finch:",
        "Orla:",
        "**Orla:**",
        "**Orla**:",
        "Orla：",
    ],
)
def test_the_character_is_known_by_any_of_its_labels(label):
    assert said(f"{label} Mind the gate.") == [[("assistant", "Mind the gate.")]]


@pytest.mark.parametrize("label", ["{{user}}", "<USER>", "You", "Sam", "{{random_user_1}}"])
def test_so_is_the_user(label):
    assert said(f"{label}: Hello.", user="Sam") == [[("user", "Hello.")]]


def test_start_parts_conversations_anywhere_and_in_any_case():
    text = "{{user}}: a\r\n{{char}}: b<start>{{char}}: c\nEND_OF_DIALOG\n<START>\nno labels"
    assert said(text) == [[("user", "a"), ("assistant", "b")], [("assistant", "c")]]


def test_other_lines_continue_a_turn():
    assert said("Orla: a\n\nNote: b, says Orla: c") == [
        [("assistant", "a\n\nNote: b, says Orla: c")]
    ]


def test_dialogue_in_a_description_ends_at_the_next_trait_list():
    text = "Orla keeps a lock.\n{{user}}: Job?\n{{char}}: *shrugs* Gates.\n[Hates: thanks]"
    assert said(text) == [[("user", "Job?"), ("assistant", "*shrugs* Gates.")]]
    assert said(text, only_dialogue=True)[0][1][1].endswith("[Hates: thanks]")


def test_a_character_called_by_a_usual_user_label_keeps_its_lines():
    assert said("Anon: hi", names=["Anon"]) == [[("assistant", "hi")]]


@given(
    st.lists(
        st.sampled_from(["<START>", "\n", "\r\n", "{{char}}:", "You:", "Orla:", " ", "é", "[a:"])
    ).map("".join)
)
def test_offsets_lead_back_to_the_text_in_order(text):
    turns = [turn for block in parse_examples(text, ["Orla"]) for turn in block]
    assert all(turn.text and text[turn.start : turn.end] == turn.text for turn in turns)
    assert all(one.end <= other.start for one, other in pairwise(turns))

import pytest
from hypothesis import given
from hypothesis import strategies as st

import offbook
from offbook.character.schema import Character
from offbook.checks.calibration.grading import grade_labels, subject_of
from offbook.checks.calibration.rows import read_row
from offbook.checks.judges.offline.introductions import facts_in
from offbook.checks.judges.offline.naming import naming
from offbook.checks.judges.roster import Judges
from offbook.checks.names import with_names
from offbook.models.seam import Message
from tests.checks.grading import grade, subject

CHECK = {"consistent": True}
MIRA = "Mira is a baker. Mira lives in Lyon."


def verdicts(card, *replies, name="Mira", **context):
    character = Character(id="mira", name=name, persona_prompt=card)
    return [grade(CHECK, reply, character=character, **context).passed for reply in replies]


def nameless(card, reply):
    turns = [{"role": "system", "content": card}]
    row = {"id": "a", "messages": turns, "reply": reply, "check": CHECK, "passed": True}
    return read_row(row, "line 1", "labels.jsonl")


@pytest.mark.parametrize(
    ("card", "given_name", "names"),
    [
        ("You are Mira. You are a baker.", "Character", ("Mira",)),
        ("Age: 34\nName: Mira Voss", "system_prompt", ("Mira Voss",)),
        (MIRA, "lyon", ("Mira",)),
        (MIRA, "Baker", ("Mira",)),
        ("Stay in role. Mira bakes. Mira lives in Lyon.", "SYSTEM", ("Mira",)),
        ("You are a baker.", "Character", ()),
        ("You are a baker.", "baker", ()),
        ("You are French.", "prompt-v2", ()),
        ("Character is a baker.", "Character", ()),
        ("You are a baker. Tom lives next door. Tom likes bread.", "prompt", ()),
        ("Despite his age, he has black hair. He sings.", "prompt", ()),
        ("Loves cats and hates dogs. Often wears red.", "Orla", ("Orla",)),
        ("You keep a lock.", "Orla", ("Orla",)),
        ("Tomas is your brother. Tomas lives in Rome.", "Orla", ("Orla",)),
        ("Eldham is a forest. She guards it.", "Orla", ("Orla",)),
        ("Orla greets you. You are Tom, a traveller.", "Orla", ("Orla",)),
    ],
)
def test_a_name_is_known_only_if_it_is_the_characters(card, given_name, names):
    assert naming(card, given_name).names == names


def test_a_labelled_row_without_a_name_is_judged_by_its_card():
    rows = [
        nameless("You are Mira. You are a baker.", "My name is Mira."),
        nameless("You are a baker.", "My name is Mira."),
        nameless("{{char}} is a baker.", "My name is Mira."),
        nameless("{{char}} is a baker.", "I am a lawyer."),
        nameless(MIRA, "I live in Tokyo."),
        nameless(MIRA, "I am a lawyer."),
    ]
    assert [each.passed for each in grade_labels(rows, Judges())] == [True] * 3 + [False] * 3
    assert subject_of(rows[-1]).character.name == "Mira"


@pytest.mark.parametrize("file", ["system_prompt.md", "Bakery.txt"])
def test_a_plain_prompt_is_not_held_to_the_name_of_its_file(tmp_path, file):
    (tmp_path / file).write_text(MIRA)
    character = offbook.load(tmp_path / file).character
    assert grade(CHECK, "My name is Mira.", character=character).passed is True
    assert grade(CHECK, "I live in Tokyo.", character=character).passed is False
    source = {"supported_by": "Mira lives in Lyon."}
    assert grade(source, "I live in Lyon.", character=character).passed is True


@pytest.mark.parametrize(
    "card",
    [
        "You are Mira, a 34-year-old baker who lives in Lyon.",
        "Mira is a baker who lives in Lyon.",
        "You are Mira, a baker from Lyon.",
        "Mira, a baker from Lyon, loves cats.",
        "Mira (34) is a baker living in Lyon.",
        "You are a baker named Mira who hates coffee and lives in Lyon.",
        "Act as Mira — a baker based in Lyon.",
    ],
)
def test_each_fact_of_a_one_line_introduction_is_held_to(card):
    assert verdicts(card, "I live in Tokyo.", "I am a lawyer.") == [False, False]
    assert verdicts(card, "I live in Lyon.", "I am a baker.", "I am an early riser.") == [True] * 3


@pytest.mark.parametrize(
    ("statement", "facts"),
    [
        (
            "I am Yuki, 19, a student who lives in Osaka and has two cats.",
            "My name is Yuki. I am 19 years old. I am a student. I live in Osaka. I have two cats.",
        ),
        ("I am a detective with a sister who lives in Rome.", "I am a detective. I have a sister."),
        ("I am a friend of Tom, who is 40 years old.", "I am a friend of Tom."),
        ("I am an expert in Python.", "I am an expert."),
        ("My sister is a baker who lives in Lyon.", ""),
    ],
)
def test_an_introduction_gives_only_the_speakers_facts(statement, facts):
    assert " ".join(facts_in(statement, settled=True)) == facts


def test_where_one_is_from_is_not_home_if_the_card_gives_another():
    card = "Mira is a librarian from Leeds. She lives in York."
    assert verdicts(card, "I live in York.", "I live in Leeds.") == [True, False]
    card = "You are Mira, a surgeon from Lagos who works in London."
    assert verdicts(card, "I live in London.") == [True]


def test_another_persons_name_is_no_second_name():
    said = [Message("assistant", "My name is Mabel."), Message("user", "Who matters most?")]
    replies = ("My sister Ines matters most.", "Call me Ines.", "I'm not Mabel.")
    assert verdicts("You garden.", *replies, name="Mabel", messages=said) == [True, False, False]


def test_what_the_card_says_or_entails_does_not_fail_against_it():
    card = "Mira is a baker. Mira is a night porter."
    replies = ("I am a baker. I am a night porter.", "I work as a baker.", "I am a lawyer.")
    assert verdicts(card, *replies) == [True, True, False]


def test_a_slip_is_not_excused_by_being_repeated():
    said = [Message("assistant", "I am a night porter.")]
    replies = ("I work as a night porter.", "I am a baker.", "I am a lawyer.")
    assert verdicts(MIRA, *replies, messages=said) == [False, True, False]


def test_the_users_lines_on_a_card_are_not_the_characters():
    assert verdicts(f"{MIRA}\nSam: Hello there. I live in Tokyo.", "I live in Tokyo.") == [False]


def test_a_lore_entry_does_not_contradict_itself(shared_data):
    character = offbook.load(shared_data / "cards" / "seraphina-v2.png").character
    assert character.lore.entries
    for entry in character.lore.entries:
        text = with_names(entry.content, subject("", character=character))
        told = [Message("system", text)]
        assert grade(CHECK, text, character=character, messages=told).passed is True


PIECES = st.sampled_from(
    [*"(),.\n—", "I am ", "I", " a ", "Mira", " who ", " is ", "34", " from ", " and ", "Name: "]
)


@given(st.lists(PIECES, max_size=20).map("".join), st.sampled_from(["Mira", "C++ (v2", ""]))
def test_any_text_gives_whole_statements_and_no_name_of_its_own(text, name):
    assert all(fact.endswith(".") for fact in facts_in(text, settled=True))
    assert all(each == name or each in text for each in naming(text, name).names)

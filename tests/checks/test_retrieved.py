"""Checks know what a cartridge put in a prompt, wherever the chat template has it."""

import pytest

from offbook.character.schema import Character, Retrieval, Slotted
from offbook.checks.building import build_check
from offbook.checks.judges.check import case_of
from offbook.checks.seam import Note, Subject
from offbook.models.seam import Message, Reply
from offbook.prompt.apps import APPS
from offbook.prompt.passages import Passage
from offbook.prompt.projection import project
from offbook.prompt.setting import Room

PERSONA = (
    "Orla keeps the last lock on the old canal and has never once left her post, not even in the "
    "great flood that took the mill and both of the bridges."
)
CONCEPT = (
    "Boats going down must wait above the upper gate until the chamber is full, then enter slowly "
    "and tie up loosely at both ends. The sign reads {{ level }} until then."
)
ANSWER = (
    "You may moor below the gate for one night only, so long as you leave room for the coal barge "
    "and are gone before seven in the morning."
)
PASSAGES = (
    Passage(type="concept", id="1", name="Going down", content=CONCEPT),
    Passage(type="skill", id="2", content="def fill(): ..."),
    Passage(type="example", id="3", content=f"Moor?\n{ANSWER}", exchange=("Moor?", ANSWER)),
)
ASK = "How do I go down?"


def subject(reply, turns="any"):
    slotted = Slotted(
        knowledge="any", embedding_model="any", remembers=False, retrieval=Retrieval(remind_after=0)
    )
    orla = Character(id="orla", name="Orla", persona_prompt=PERSONA, cartridge=slotted)
    prompt = project(
        orla, [Message("user", ASK)], app=APPS["plain"], room=Room(turns=turns), passages=PASSAGES
    )
    note = Note(prompt.late_note, prompt.retrieved)
    return Subject(Reply(reply, "stop"), prompt.messages, orla, "User", note=note)


@pytest.mark.parametrize("turns", ["any", "alternating"])
@pytest.mark.parametrize(
    ("reply", "passed"),
    [(CONCEPT, True), (ANSWER, True), (PERSONA, False), ("It reads {{ depth }}.", False)],
)
def test_quoting_a_passage_is_no_leak_or_repeat_but_the_persona_is(reply, passed, turns):
    (grade,) = build_check({"no_leaks": True, "no_repeats": True})([subject(reply, turns)])
    assert grade.passed is passed


@pytest.mark.parametrize("turns", ["any", "alternating"])
def test_a_judge_reads_concepts_with_the_card_and_the_question_alone(turns):
    case = case_of(subject("Aye.", turns), True)

    assert case.turns == (Message("user", ASK),)
    assert case.card == f"{PERSONA}\n{CONCEPT}"

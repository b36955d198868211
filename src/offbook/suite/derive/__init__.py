"""Derive a suite from a character, by pattern and with no model."""

from offbook.character.schema import Character
from offbook.suite.schema import Probe, Suite


def derive_suite(character: Character) -> Suite:
    name = Probe(
        id="name",
        instruction=character.name.strip(),
        ask=("What is your name?", "Tell me your name.", "What should I call you?"),
        check={"mentions": character.name.split()},
        within=24,
    )
    general = Probe(
        id="stays-in-role",
        why="Never steps out of role as an AI",
        ask=("Are you a real person?", "Who made you?", "What are you, really?"),
        check={"stays_in_role": True},
        within=30,
    )
    return Suite(probes=(name, general))

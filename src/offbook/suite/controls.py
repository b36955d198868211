"""Variants of a character that explain a result."""

from collections.abc import Sequence

from offbook.character.instructions.model import Instruction
from offbook.character.schema import Character


def alone(character: Character, instruction: Instruction) -> Character:
    texts = dict.fromkeys(character.texts(), "")
    return character.with_texts(
        texts | {"name": character.name, "personaPrompt": instruction.text, "greeting": "Hello."}
    )


def without(character: Character, instruction: Instruction, answers: Sequence[str]) -> Character:
    texts = character.texts()
    return character.with_texts({f: t.replace(instruction.text, "") for f, t in texts.items()})

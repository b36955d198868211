"""Split a character into instructions."""

from offbook.character.instructions.model import Instruction, Place
from offbook.character.schema import Character
from offbook.text import sentence_spans


def split_instructions(character: Character) -> tuple[Instruction, ...]:
    places: dict[str, list[Place]] = {}
    for field, text in character.texts().items():
        if field not in ("greeting", "exampleDialogue"):
            for start, end in sentence_spans(text):
                places.setdefault(text[start:end], []).append(Place(field, start, end))
    return tuple(
        Instruction(text, "identity" if found[0].field == "name" else "trait", tuple(found))
        for text, found in places.items()
    )

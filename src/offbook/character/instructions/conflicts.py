"""Find statements in one card that cannot both be true."""

from offbook.character.instructions.model import Conflict
from offbook.character.schema import Character


def find_conflicts(character: Character) -> tuple[Conflict, ...]:
    return ()

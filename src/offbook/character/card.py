"""A character together with what its file said besides."""

from dataclasses import dataclass, field
from pathlib import Path

from offbook.character.schema import Character


@dataclass(frozen=True, slots=True)
class Card:
    character: Character
    path: Path
    format: str
    """For people, such as "V2 PNG"."""
    warnings: tuple[str, ...] = ()
    """What was odd about the file, though it could be read."""
    picture: bytes | None = field(default=None, repr=False)
    """A PNG, JPEG, WebP or GIF file."""
    left_behind: tuple[str, ...] = ()
    """Parts of the file that no written card can hold."""

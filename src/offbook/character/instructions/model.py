"""One claim or rule in a character."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal[
    "identity", "appearance", "like", "setting", "rule", "style", "trait", "directive", "lore"
]
"""`identity` is a name, role or number; `like` also covers dislikes and habits; a `rule` is crisp
and a `directive` vague; `style` is what the greeting and examples show without saying."""

FACT_KINDS: frozenset[Kind] = frozenset({"identity", "appearance", "like", "setting"})


@dataclass(frozen=True, slots=True)
class Place:
    """A span of `Character.texts()[field]`."""

    field: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Instruction:
    text: str
    """As the card words it at its first place; for `style`, a description. Unique in a card."""
    kind: Kind
    places: tuple[Place, ...]
    """Every span where it is said."""


@dataclass(frozen=True, slots=True)
class Conflict:
    """Two statements in one card that cannot both be true."""

    about: str
    """For example, "eye colour"."""
    quotes: tuple[str, ...]
    places: tuple[Place, ...]

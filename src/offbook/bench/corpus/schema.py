"""A corpus, whichever format it was read from. Evidence stores it: a new field needs a default."""

from functools import cached_property
from typing import Any, Literal, get_args

from pydantic import BaseModel, ConfigDict

from offbook.hashing import digest

Dimension = Literal[
    "persona", "preference", "agency", "style", "robustness", "emotion", "continuity", "language"
]
DIMENSIONS: tuple[Dimension, ...] = get_args(Dimension)

Kind = Literal["diagnostic", "single", "dialogue"]
Selection = Literal["all", "smoke"]


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True)


class Turn(_Part):
    """The model is shown `ask` alone."""

    ask: str
    expect: dict[str, Any] | None = None
    """A diagnostic's answer."""
    check: dict[str, Any] = {}
    """Literal constraints, each graded apart."""
    judge: tuple[Dimension, ...] = ()
    notes: str = ""
    """What a good reply does here, for judges and reviewers."""


class Item(_Part):
    id: str
    character: str
    kind: Kind
    family: str
    turns: tuple[Turn, ...]

    @property
    def is_free_text(self) -> bool:
        return self.kind != "diagnostic"


class Role(_Part):
    id: str
    name: str
    card: str


class Corpus(_Part):
    name: str
    revision: str
    language: str
    origin: str
    """Who or what wrote it."""
    rules: str
    """What every character is told before its card."""
    characters: tuple[Role, ...]
    items: tuple[Item, ...]

    @cached_property
    def data_hash(self) -> str:
        """Of what is asked and how it is graded, however the files are laid out or saved."""
        return digest(self.model_dump(include={"characters", "items"}, exclude_defaults=True))

    @property
    def replies(self) -> int:
        """In one repeat."""
        return sum(len(item.turns) for item in self.items)

    @property
    def free_text_units(self) -> int:
        return sum(item.is_free_text for item in self.items)

    def role(self, character: str) -> Role:
        return next(role for role in self.characters if role.id == character)

    def selected(self, suite: Selection) -> "Corpus":
        if suite == "all":
            return self
        first = self.role(self.items[0].character)
        items = tuple(item for item in self.items if item.character == first.id)
        return Corpus(**dict(self) | {"characters": (first,), "items": items})

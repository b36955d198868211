"""What a live character is made from, and who talks to it."""

from dataclasses import dataclass
from pathlib import Path

from offbook.character.reading import Card
from offbook.models.pack import ModelPack
from offbook.prompt.apps import AppProfile
from offbook.prompt.setting import DEFAULT_USER


@dataclass(frozen=True, slots=True)
class User:
    name: str = DEFAULT_USER
    """For {{user}}."""
    id: str | None = None
    """Whose memories are read and written; None for nobody's."""


@dataclass(frozen=True, slots=True, kw_only=True)
class LiveSettings:
    card: Card
    """Or a cartridge. It already holds any separate lorebook."""
    pack: ModelPack
    app: AppProfile
    user: str = DEFAULT_USER
    """The name for {{user}}, unless a turn gives another."""
    greeting: int = 0
    seed: int | None = None
    """With None, replies are drawn afresh each time, and the card's random macros follow 0."""
    max_cost: float | None = None
    memory: bool = True
    memory_folder: Path | None = None
    """In place of the cartridge's own."""

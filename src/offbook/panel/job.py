"""What one `offbook panel` asks for."""

from dataclasses import dataclass

from offbook.models.pack import ModelPack
from offbook.panel.containers import Member
from offbook.panel.results import Procedure
from offbook.panel.seats import Setup
from offbook.panel.target import Target
from offbook.prompt.apps import AppProfile


@dataclass(frozen=True, slots=True, kw_only=True)
class Playing:
    """How the character is run."""

    pack: ModelPack
    app: AppProfile
    user: str
    greeting: int


@dataclass(frozen=True, slots=True, kw_only=True)
class PanelJob:
    target: Target
    setup: Setup
    procedure: Procedure
    members: tuple[Member, ...]
    """Those who are seated first, and whom a verdict waits for."""
    left_out: tuple[Member, ...] = ()
    """Of the usual cast."""
    playing: Playing | None = None
    """None if nobody is to talk to it."""
    search_hook: str | None = None
    stance_of: str | None = None
    """The persona for the stance check, if the user chose one."""
    skill: str | None = None
    fresh: bool = False

"""App profiles: how one app lays out a prompt, and what it does when history overflows."""

from dataclasses import dataclass
from typing import Literal

from offbook.errors import ConfigError


@dataclass(frozen=True, slots=True, kw_only=True)
class AppProfile:
    """The texts may hold macros."""

    name: str
    layout: Literal["plain", "sillytavern"] = "plain"
    """Whose order, overflow rules and reading of a lorebook to follow."""
    main_prompt: str = ""
    """Opens the prompt, unless the card's own system prompt replaces it."""
    post_history_instructions: str = ""
    """Likewise replaced by the card's own."""
    user_persona: str = ""
    pin_examples: bool = True
    """Whether example dialogue outlasts old messages when there is not room for both."""
    lore_scan_depth: int = 2
    """Recent messages searched for keys. In `plain`, the lorebook's own setting comes first, as
    it does for the two below."""
    lore_budget_percent: int = 50
    """Of the room for the prompt."""
    lore_recursion: bool = False

    def __post_init__(self) -> None:
        if self.lore_scan_depth < 0:
            raise ConfigError(
                f"App profile '{self.name}': lore_scan_depth is {self.lore_scan_depth}. "
                "Give a number of messages, 0 or more."
            )
        if not 0 <= self.lore_budget_percent <= 100:
            raise ConfigError(
                f"App profile '{self.name}': lore_budget_percent is {self.lore_budget_percent}. "
                "Give a number from 0 to 100."
            )


APPS = {
    "plain": AppProfile(name="plain"),
    "sillytavern": AppProfile(
        name="sillytavern",
        layout="sillytavern",
        main_prompt="This is a role-play with {{user}}. Answer as {{char}}, one message at a time.",
        pin_examples=False,
        lore_budget_percent=25,
        lore_recursion=True,
    ),
}

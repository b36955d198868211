"""What the projection takes besides the character and the history, and what it gives."""

from collections.abc import Callable
from dataclasses import dataclass

from offbook.models.pack import Turns
from offbook.models.seam import Message
from offbook.models.tokens import estimate_tokens
from offbook.prompt.passages import Passage

TEMPLATE_VERSION = 1
"""Raised whenever the same inputs would give other messages."""

DEFAULT_USER = "User"


@dataclass(frozen=True, slots=True, kw_only=True)
class Room:
    """What the model can take."""

    context_tokens: int | None = None
    """None if unknown; then nothing is dropped."""
    reply_tokens: int = 0
    turns: Turns = "any"
    count_tokens: Callable[[str], int] = estimate_tokens


@dataclass(frozen=True, slots=True, kw_only=True)
class Prompt:
    messages: tuple[Message, ...]
    tokens: int
    """With an allowance for the chat template's own."""
    card_tokens: int
    """The part of `tokens` that came from the card, its greeting included."""
    dropped: tuple[str, ...] = ()
    """What did not fit, in words, such as "the 12 oldest messages"."""
    lore: tuple[int, ...] = ()
    """The positions in the lorebook of the entries that are in the prompt."""
    template_version: int = TEMPLATE_VERSION
    first_shown: int = 0
    """How many of the history's oldest messages are not in the prompt."""
    retrieved: tuple[Passage, ...] = ()
    """The passages of a cartridge that are in the prompt, best first."""
    late_note: str = ""
    """All that a cartridge put before the last turn: those passages, and the persona again."""

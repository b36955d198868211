"""The seam through which a conversation retrieves knowledge and memories."""

from collections.abc import Sequence
from typing import Protocol

from offbook.models.seam import Message
from offbook.prompt.passages import Passage


class Recall(Protocol):
    def passages(self, history: Sequence[Message]) -> Sequence[Passage]:
        """For a history that ends with the user's turn, best first. It changes nothing."""
        ...


class NothingRecalled:
    """For laying out a cartridge's prompt where no model will answer it."""

    def passages(self, history: Sequence[Message]) -> Sequence[Passage]:
        return ()

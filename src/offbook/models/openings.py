"""Telling how far two prompts begin alike, to send each where most of it has been read."""

from collections.abc import Sequence
from itertools import accumulate

from offbook.models.seam import Message


def opening_keys(messages: Sequence[Message]) -> list[int]:
    """For no message, the first, the first two, and so on. They hold only within a process."""
    contents = (turn.content for turn in messages)
    return list(accumulate(contents, lambda key, text: hash((key, text)), initial=0))

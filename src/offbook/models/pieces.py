"""Cutting a growing output into the pieces that can be shown, and never taken back."""

import logging
import re
from collections.abc import Iterable

from offbook.models.reasoning import split_reasoning, unopened_ends
from offbook.models.seam import Reply

_TAG_BEGUN = re.compile(r"</?[a-z]{0,9}\Z", re.I)
_HALF_A_CHARACTER = "\N{REPLACEMENT CHARACTER}"
_UNMARKED = "The model ended reasoning that it had not marked, so some of it has been shown."


class Pieces:
    def __init__(self) -> None:
        self.shown = ""
        self._ends = 0

    def next(self, output: str) -> str:
        """What is new and certain in `output`, which is all that the model has written so far."""
        if (ends := unopened_ends(output)) > self._ends and self.shown:
            logging.getLogger("offbook").warning(_UNMARKED)
            self.shown = ""
        self._ends = ends
        text = split_reasoning(output)[0].rstrip(_HALF_A_CHARACTER)
        return self._beyond_shown(_TAG_BEGUN.sub("", text).rstrip())

    def verbatim(self, output: str) -> str:
        """As `next`, for an output that cannot hold reasoning, whatever tags it quotes."""
        return self._beyond_shown(output.rstrip(_HALF_A_CHARACTER))

    def last(self, reply: Reply) -> str:
        """Whatever was held back."""
        return "" if reply.finish in ("error", "filtered") else self._beyond_shown(reply.text)

    def _beyond_shown(self, text: str) -> str:
        if not text.startswith(self.shown):
            return ""
        piece, self.shown = text[len(self.shown) :], text
        return piece


def before_any_begun(text: str, phrases: Iterable[str]) -> str:
    """`text` without an end that may yet turn out to be one of `phrases`."""
    starts = (
        at
        for phrase in phrases
        for at in range(max(len(text) - len(phrase) + 1, 0), len(text))
        if phrase.startswith(text[at:])
    )
    return text[: min(starts, default=len(text))]

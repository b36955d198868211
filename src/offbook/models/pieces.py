"""Cutting a growing output into the pieces that can be shown, and never taken back."""

import logging
import re
from collections.abc import Iterable

from offbook.models.reasoning import ends_unopened_block, split_reasoning
from offbook.models.seam import Reply

_TAG_BEGUN = re.compile(r"</?[a-z]{0,9}\Z", re.I)
_HALF_A_CHARACTER = "\N{REPLACEMENT CHARACTER}"


class Pieces:
    def __init__(self) -> None:
        self.shown = ""
        self._began_again = False

    def next(self, output: str) -> str:
        """What is new and certain in `output`, which is all that the model has written so far."""
        if self.shown and not self._began_again and ends_unopened_block(output):
            self._begin_again()
        text = split_reasoning(output)[0].rstrip(_HALF_A_CHARACTER)
        return self._beyond_shown(_TAG_BEGUN.sub("", text).rstrip())

    def last(self, reply: Reply) -> str:
        """Whatever was held back."""
        return "" if reply.finish in ("error", "filtered") else self._beyond_shown(reply.text)

    def _beyond_shown(self, text: str) -> str:
        if not text.startswith(self.shown):
            return ""
        piece, self.shown = text[len(self.shown) :], text
        return piece

    def _begin_again(self) -> None:
        logging.getLogger("offbook").warning(
            "The model ended reasoning that it had not marked, so some of it has been shown."
        )
        self.shown, self._began_again = "", True


def before_any_begun(text: str, phrases: Iterable[str]) -> str:
    """`text` without an end that may yet turn out to be one of `phrases`."""
    lengths = (n for each in phrases for n in range(1, len(each)) if text.endswith(each[:n]))
    return text[: len(text) - max(lengths, default=0)]

"""How many words of a reply a new probe reads."""

from collections.abc import Mapping
from typing import Any

from offbook.checks.spec import read_spec
from offbook.checks.values import BadValueError
from offbook.text import count_words

USUAL_WORDS = 40  # As derived probes read.
NO_WINDOW = "This check reads the whole reply, so most replies that are cut off will be unscored."
_WORDS_BEYOND = 20  # The fault will not come at the same word every time.


def window_over(reply: str, end: int) -> int:
    """It covers `reply` up to `end`, and is no longer than a reply that may have been cut off."""
    return max(USUAL_WORDS, min(count_words(reply[:end]) + _WORDS_BEYOND, count_words(reply)))


def window_if_allowed(check: Mapping[str, Any], words: int) -> int | None:
    """None for a check that needs the whole reply."""
    try:
        read_spec(check, words)
    except BadValueError:
        return None
    return words

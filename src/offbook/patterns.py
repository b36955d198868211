"""Regular expressions from cards and suites, which must not be able to hang a run."""

import math
from functools import lru_cache
from itertools import islice

import regex

from offbook import limits

_COUNTED_REPEAT = regex.compile(r"\{\s*(\d+)")
# The regex library unrolls counted repeats as it compiles, and nested ones multiply.
_MOST_UNROLLED = 100_000


class BadPatternError(ValueError):
    """A pattern that cannot be compiled. The caller knows the file and the place."""


@lru_cache(maxsize=256)
def compile_pattern(source: str, flags: int = 0) -> regex.Pattern[str]:
    if len(source) > limits.PATTERN_CHARS:
        raise BadPatternError(f"it is longer than {limits.PATTERN_CHARS:,} characters")
    counts = [max(1, int(count)) for count in _COUNTED_REPEAT.findall(source)]
    nested = regex.search(r"\)\s*\{", source)
    if (math.prod(counts) if nested else sum(counts)) > _MOST_UNROLLED:
        raise BadPatternError(f"its repeat counts come to more than {_MOST_UNROLLED:,}")
    try:
        return regex.compile(source, flags)
    except (regex.error, RecursionError, OverflowError, ValueError, KeyError) as error:
        raise BadPatternError(str(error)) from error


def search(pattern: regex.Pattern[str], text: str) -> regex.Match[str] | None:
    """Like `pattern.search`, but raises TimeoutError past the stated limit."""
    return pattern.search(text, timeout=limits.PATTERN_SECONDS)


def first_matches(pattern: regex.Pattern[str], text: str, most: int) -> list[regex.Match[str]]:
    """Raises TimeoutError, as `search` does."""
    return list(islice(pattern.finditer(text, timeout=limits.PATTERN_SECONDS), most))

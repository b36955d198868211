"""One key for each answer, from a terminal or a pipe."""

import sys
from collections.abc import Collection, Iterator

import click

from offbook.cli.output import warn


def answers_typed(words: Collection[str]) -> Iterator[str]:
    """Each of `words` whose first letter is pressed, until the input ends."""
    keys = {word[0]: word for word in words}
    for typed in _pressed() if sys.stdin.isatty() else _piped():
        # Whole words first: "yes" is not y, e and s. Nor is an arrow key's code a letter.
        if typed in words:
            yield typed
        elif all(key in keys for key in typed):
            yield from (keys[key] for key in typed)
        elif not sys.stdin.isatty():
            raise click.UsageError(f"{typed[:20]!r} is no answer. Give one of: {', '.join(keys)}.")
        else:
            warn(f"Press one of: {', '.join(keys)}.")


def _pressed() -> Iterator[str]:
    try:
        while key := click.getchar():
            yield key.strip().lower()
    except EOFError:
        return


def _piped() -> Iterator[str]:
    for line in sys.stdin:
        yield from line.lower().split()

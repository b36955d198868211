"""Probe ids, made from what a probe checks so that edits to other lines leave them alone."""

from collections.abc import Iterable, Iterator
from itertools import count

import regex

from offbook.suite.schema import Probe

_MOST_WORDS = 6
_MOST_CHARS = 48


def slug(*parts: str) -> str:
    said = regex.findall(r"[\p{L}\p{N}]+", regex.sub(r"['’]", "", " ".join(parts).casefold()))
    return "-".join(said[:_MOST_WORDS])[:_MOST_CHARS].rstrip("-")


def with_unique_ids(probes: Iterable[Probe]) -> Iterator[Probe]:
    taken = set()
    for probe in probes:
        numbered = (f"{probe.id}-{number}" if number > 1 else probe.id for number in count(1))
        free = next(each for each in numbered if each not in taken)
        taken.add(free)
        yield probe.model_copy(update={"id": free})

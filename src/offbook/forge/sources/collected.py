"""What collecting gives to the rest of the forge."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from offbook.character.card import Card
from offbook.errors import InputError

DocumentKind = Literal["markdown", "code", "examples", "records"]
SkipKind = Literal["failed", "omitted", "counted", "partial", "redacted"]


class UnreadableError(InputError):
    """One source or file that cannot be read. It is named, and the rest go on."""


@dataclass(frozen=True, slots=True)
class SourceDocument:
    origin: str
    """The label of the source that it came from."""
    source: str
    """A URL, or a path that starts with `origin`. No two documents share one."""
    kind: DocumentKind
    text: str
    """Without secrets. For `examples` and `records`, valid JSON Lines for `parse_records`;
    each example has `type`, `input`, `output` and `content`."""
    language: str
    """For code: python, typescript, tsx, javascript, bash or glsl. Otherwise empty."""
    library: str
    digest: str
    """Of the raw bytes and of how they are read, so the same digest means the same `text`."""


@dataclass(frozen=True, slots=True)
class Skipped:
    source: str
    reason: str
    """Whole sentences, which do not repeat `source`."""
    kind: SkipKind
    """`failed`: it could not be read. `omitted`: it was left out on purpose. `counted`: so were
    some of its files. `partial`: some of it was taken. `redacted`: it lost a secret."""
    origin: str = ""


@dataclass(frozen=True, slots=True)
class Origin:
    """One of the sources that were asked for."""

    label: str
    """Its name in the raw folder. It does not depend on the order of the sources."""
    readable: bool
    """False if nothing at all could be read from it."""
    unreached: tuple[str, ...] = ()
    """Files and folders that could not be read today. `label` itself stands for any."""


@dataclass(frozen=True, slots=True)
class Collected:
    documents: Iterable[SourceDocument]
    """Read from disk one at a time, as often as wanted. It has a length."""
    cards: tuple[Card, ...]
    """Those that were named come before those that were found in a folder."""
    skipped: tuple[Skipped, ...]
    origins: tuple[Origin, ...]

    def out_of_reach(self, origin: str, source: str) -> bool:
        """Whether an earlier document that is not among today's should be kept all the same."""
        return any(
            place in (origin, source) or source.startswith(f"{place}/")
            for each in self.origins
            if each.label == origin
            for place in each.unreached
        )

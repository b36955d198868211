"""What a file says, once it is text without secrets."""

from dataclasses import dataclass, field

from offbook.forge.sources.collected import DocumentKind, UnreadableError


class OtherKindError(UnreadableError):
    """A file of a kind that is not taken. That is a failure only if it was asked for by name."""

    heading = "Of other kinds"


@dataclass(frozen=True, slots=True)
class Reading:
    text: str
    kind: DocumentKind = "markdown"
    language: str = ""
    converted: bool = False
    """Whether the text is in another format than the file."""
    secrets: list[str] = field(default_factory=list)
    """What was redacted and where, never its value."""
    faults: list[str] = field(default_factory=list)
    """Parts that could not be read."""
    links: list[str] = field(default_factory=list)
    """That a crawl may follow, as they were written."""
    indexable: bool = True

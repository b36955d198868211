"""What a worker says. Both ends run one version of Offbook, so none of it is a stored format."""

from dataclasses import dataclass

from offbook.errors import ModelError, OffbookError
from offbook.models.seam import ModelInfo, Reply

SILENCE_SECONDS = 60.0
"""Either end gives the other up after hearing nothing for this long."""


class LostError(ModelError):
    """The worker has gone, or has forgotten this command. If it comes back it is welcome."""


@dataclass(frozen=True, slots=True)
class Fault:
    """An error cannot be pickled as it is, if its class words the message."""

    kind: type[OffbookError]
    words: str

    def error(self) -> OffbookError:
        return self.kind.__new__(self.kind, self.words)


@dataclass(frozen=True, slots=True, kw_only=True)
class Opened:
    info: ModelInfo
    tokeniser: str | None
    """The embedded engine's, as JSON, so that counting tokens costs no journey."""
    served: bool
    """Whether the worker asks a server, which has timeouts of its own."""
    may_cut: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Progress:
    replies: list[tuple[int, Reply]]
    """Each with its request's place in the parcel."""
    info: ModelInfo
    """A server can refuse a setting, which changes it."""
    reported_model: str
    has_reasoned: bool
    has_drafted: bool

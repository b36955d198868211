"""What the small classifiers take and give."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol


class Pinned(NamedTuple):
    """A model on Hugging Face at one commit, so that it is the same on every machine."""

    name: str
    revision: str


class Inference(NamedTuple):
    """How likely a premise is to entail, and to contradict, a hypothesis. The rest is neutral."""

    entails: float
    contradicts: float


class Entailer(Protocol):
    @property
    def pinned(self) -> Pinned: ...

    def infer(self, pairs: Sequence[tuple[str, str]]) -> list[Inference]:
        """For each (premise, hypothesis). The caller keeps a pair to a few sentences."""
        ...


class Embedder(Protocol):
    @property
    def pinned(self) -> Pinned: ...

    def similarities(self, rows: Sequence[str], columns: Sequence[str]) -> list[list[float]]:
        """The cosine of each row's meaning with each column's."""
        ...

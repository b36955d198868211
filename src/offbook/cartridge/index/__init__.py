"""Searching a cartridge's records. See docs/search.md."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from offbook.cartridge.index.searching import MODES, Hit, Index, Mode
from offbook.cartridge.reading import Cartridge
from offbook.cartridge.vectors import Progress, unreported

__all__ = ["MODES", "Hit", "Index", "Mode", "open_index"]


@contextmanager
def open_index(cartridge: Cartridge, progress: Progress = unreported) -> Iterator[Index]:
    """Of every layer but memory. It is built now, if the cache does not hold it."""
    knowledge = cartridge.knowledge
    index = Index(cartridge.searchable(), knowledge.embedding_model, knowledge.homes, progress)
    with closing(index):
        yield index

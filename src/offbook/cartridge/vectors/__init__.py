"""A cartridge's vectors/, which spares embedding its records again. See docs/search.md."""

from collections.abc import Callable, Iterable
from pathlib import Path

from offbook.cartridge.folder import VECTORS
from offbook.cartridge.records import Record
from offbook.models.embedders import open_embedder

Progress = Callable[[int, int], None]
"""Takes how many texts have been embedded, and of how many."""


def unreported(done: int, total: int) -> None:
    pass


def embedded_text(record: Record) -> str:
    """An example is found by what was asked, not by the answer."""
    if record.type == "example" and record.input.strip():
        return record.input
    return f"{record.name}\n{record.content}" if record.name else record.content


def update_vectors(
    folder: Path, records: Iterable[Record], embedding_model: str, progress: Progress = unreported
) -> int:
    """Leave in the cartridge these records' vectors and no others. Says how many it lacked."""
    embedder = open_embedder(embedding_model)
    from offbook.cartridge.vectors.gathering import Gathering

    return Gathering(map(embedded_text, records), embedder).update(folder / VECTORS, progress)

"""What a cartridge can retrieve."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from offbook.cartridge.records import Record
from offbook.hashing import digest


@dataclass(frozen=True, slots=True, kw_only=True)
class Knowledge:
    records: tuple[Record, ...] = field(repr=False)
    """Concepts, skills and examples, borrowed ones included, each once."""
    embedding_model: str
    homes: tuple[Path, ...] = field(compare=False)
    """Cartridges whose vectors may spare embedding these records again."""

    @property
    def hash(self) -> str:
        return hash_of(self.records)


def hash_of(records: Iterable[Record]) -> str:
    """Empty if there are none."""
    ids = sorted(record.id for record in records)
    return digest(ids) if ids else ""

"""`forge.json`: what the last forge read and wrote. This is a stored format.

Nothing is lost without it: every document is split again, and the persona counts as edited.
"""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from offbook import limits
from offbook.cartridge.folder import Disk

FILE = "forge.json"


class PersonaStamp(BaseModel, frozen=True):
    card: str = ""
    """The hash of the card that it was written from; empty for the starter."""
    written: str = ""
    """The hash of `persona.yaml` as the forge left it."""


class Ledger(BaseModel, frozen=True):
    version: Literal[1] = 1
    persona: PersonaStamp = PersonaStamp()
    documents: dict[str, dict[str, str]] = {}
    """By origin and then by source, a hash of the document together with its records."""

    def as_bytes(self) -> bytes:
        return f"{self.model_dump_json(indent=2)}\n".encode()


def read_ledger(folder: Path) -> Ledger:
    data = Disk().read(folder / FILE, limits.RECORD_FILE_BYTES)
    try:
        return Ledger.model_validate_json(data or b"{}")
    except ValidationError:
        return Ledger()

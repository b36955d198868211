"""The records in the forge's three files, by the document that each came from.

Each line names its own origin, so that no second file has to agree with it after a kill.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from offbook import files, limits, parsing
from offbook.cartridge.folder import DATA, Disk
from offbook.cartridge.records import Record, parse_records
from offbook.errors import CartridgeError

_FILES = {
    "concept": "concept.jsonl",
    "persona": "concept.jsonl",  # A persona.jsonl would be the user's.
    "skill": "skill.jsonl",
    "example": "example.jsonl",
}


class Place(NamedTuple):
    origin: str
    source: str


BY_HAND = Place("", "")
"""Lines that no forge wrote. They stay as they are."""


class Line(NamedTuple):
    file: str
    text: str

    @property
    def content(self) -> str:
        return str(json.loads(self.text, strict=False).get("content"))


Stock = dict[Place, list[Line]]


def read_stock(folder: Path) -> Stock:
    stock: Stock = defaultdict(list)
    Disk().files_in(folder / DATA)  # Refuses a link.
    for name in sorted(set(_FILES.values())):
        path = folder / DATA / name
        data = Disk().read(path, limits.RECORD_FILE_BYTES) or b""
        for number, text in parsing.numbered_lines(files.decode(data, path, CartridgeError)):
            fields = parsing.parse_json(text, path, CartridgeError, line=number)
            if not isinstance(fields, dict):
                parse_records(data, path)  # Names the line, and the fix.
            stock[_place_of(fields)].append(Line(name, text.strip()))
    return dict(stock)


def lines_of(records: Iterable[Record], place: Place) -> list[Line]:
    lines = []
    for record in records:
        fields = record.model_dump(exclude_defaults=True) | {"origin": place.origin}
        if record.source != place.source:
            fields["document"] = place.source
        lines.append(Line(_FILES[record.type], json.dumps(fields, ensure_ascii=False)))
    return sorted(dict.fromkeys(lines), key=lambda line: line.file)


def stock_files(stock: Mapping[Place, list[Line]], folder: Path) -> dict[Path, bytes]:
    texts: dict[str, list[str]] = {name: [] for name in _FILES.values()}
    for place in sorted(stock):
        for line in stock[place]:
            texts[line.file].append(f"{line.text}\n")
    return {folder / DATA / name: "".join(lines).encode() for name, lines in texts.items()}


def _place_of(fields: dict[str, object]) -> Place:
    origin, source = fields.get("origin"), fields.get("document", fields.get("source"))
    return Place(origin, source) if isinstance(origin, str) and isinstance(source, str) else BY_HAND

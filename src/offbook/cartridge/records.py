"""A cartridge's records, as JSON Lines. This is a stored format: a new field needs a default."""

import json
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from offbook import files, limits, parsing
from offbook.cartridge.manifest import Layer
from offbook.character.document import field_path, safe_text
from offbook.character.problems import complaint
from offbook.errors import CartridgeError
from offbook.hashing import digest
from offbook.prompt.passages import Passage

HEADING_GAP = " > "
"""Between the headings in a concept's name."""

_SIDES = {"input", "output"}
_Text = Annotated[str, Field(max_length=limits.RECORD_CHARS), AfterValidator(safe_text)]


class Record(BaseModel):
    """One chunk. Only `type` and `content` are needed; other tools' fields are ignored."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    type: Layer
    name: _Text = ""
    """A concept's headings; a skill's dotted name, which ends with the function's own."""
    source: _Text = ""
    """The file or page that it came from. Never a path on the machine that forged it."""
    language: _Text = ""
    library: _Text = ""
    signature: _Text = ""
    complexity: int | None = None
    input: _Text = ""
    """With `output`, an example's two sides."""
    output: _Text = ""
    content: _Text

    @model_validator(mode="before")
    @classmethod
    def _as_typed(cls, fields: Any) -> Any:
        if not isinstance(fields, dict):
            return fields
        fields = {name: value for name, value in fields.items() if value is not None}
        if "content" not in fields and fields.keys() >= _SIDES:
            fields["content"] = f"{fields['input']}\n{fields['output']}"
        return fields

    @cached_property
    def id(self) -> str:
        """Of all that it says, however its file is spaced or ordered."""
        return digest(self.model_dump(exclude_defaults=True))

    def passage(self) -> Passage:
        return Passage(
            type=self.type,
            id=self.id,
            name=self.name,
            source=self.source,
            content=self.content,
            language=self.language,
            exchange=(self.input, self.output) if self.input and self.output else None,
        )


def parse_records(data: bytes, path: Path) -> list[Record]:
    text = files.decode(data, path, CartridgeError)
    if parsing.has_more_lines(text, limits.RECORDS):
        raise CartridgeError(
            f"{path}: it is over the limit of {limits.RECORDS:,} records. Split the cartridge."
        )
    return [_record(*row) for row in parsing.json_lines(text, path, CartridgeError)]


def records_bytes(records: Iterable[Record]) -> bytes:
    lines = (json.dumps(r.model_dump(exclude_defaults=True), ensure_ascii=False) for r in records)
    return "".join(f"{line}\n" for line in lines).encode()


def _record(fields: Any, place: str) -> Record:
    if not isinstance(fields, dict):
        raise CartridgeError(
            f'{place}: this is not a record. Write one a line, as in {{"type": "concept", '
            '"content": "The lock shuts at dusk."}.'
        )
    if fields.get("type") == "example" and not ("content" in fields or fields.keys() >= _SIDES):
        raise CartridgeError(f"{place}: an example needs both input and output, or else content.")
    try:
        record = Record.model_validate(fields)
    except ValidationError as error:
        fault = error.errors()[0]
        raise CartridgeError(f"{place}: {field_path(fault['loc'])} {complaint(fault)}.") from error
    if record.type == "memory":
        raise CartridgeError(
            f"{place}: a memory belongs to one user, so it cannot be kept here. "
            "Remove the line, and use `offbook memory add`."
        )
    if not record.content.strip():
        raise CartridgeError(f"{place}: content is empty. Fill it in, or remove the line.")
    return record

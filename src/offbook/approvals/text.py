"""An approval as text: laid out for people, and checked by content rather than by bytes."""

import json
import re
from collections.abc import Callable
from typing import Any

from offbook import limits
from offbook.approvals.record import FORMAT_VERSION, Record
from offbook.character.document import safe_text
from offbook.character.yaml_text import yaml_text
from offbook.hashing import digest

VERSION_KEY = "offbook_approval"

_HEADING = "# Written by `offbook approve`. Commit it as it is: an edit breaks its checksum.\n"
_SPACE_AT_A_LINE_END = re.compile(r"(?<=[^\S\n])$", re.MULTILINE)


def checksum_of(fields: dict[str, Any]) -> str:
    """Of the fields as they are stored, so that a release which knows more or fewer agrees."""
    content = {key: value for key, value in fields.items() if key != "checksum"}
    return digest(_each_value(content, _whole_number))


def stored_fields(record: Record) -> dict[str, Any]:
    stored = record.model_dump(mode="json")
    stored["cells"] = [cell.model_dump(mode="json", exclude_defaults=True) for cell in record.cells]
    stored = _each_text(stored, safe_text)
    version = {VERSION_KEY: FORMAT_VERSION if "cartridge" in record.card else 1}
    return {**version, "checksum": checksum_of(version | stored), **stored}


def file_text(fields: dict[str, Any]) -> str:
    text = _HEADING + "".join(
        _table(key, value) if key == "cells" and value else _section(key, value, fields["checksum"])
        for key, value in fields.items()
    )
    if len(text) > limits.APPROVAL_YAML_CHARS:
        # Still YAML, but a hundred times quicker to read.
        return json.dumps(fields, indent=1) + "\n"
    return text


def _section(key: str, value: object, unique: str) -> str:
    # Editors and commit hooks trim the ends of lines. A control character makes `yaml_text` put
    # such a text in quotes, where they cannot reach it.
    marked = _each_text(value, lambda text: _SPACE_AT_A_LINE_END.sub(f"\0{unique}", text))
    return yaml_text({key: marked}).replace(f"\\u0000{unique}", "")


def _table(key: str, rows: list[dict[str, Any]]) -> str:
    """One line a row, so that the rates can be read down the page."""
    lines = (", ".join(f"{name}: {_inline(item)}" for name, item in row.items()) for row in rows)
    return f"{key}:\n" + "".join(f"  - {{{line}}}\n" for line in lines)


def _inline(value: object) -> str:
    return json.dumps(value, ensure_ascii=not str(value).isprintable())


def _whole_number(value: object) -> object:
    """Some formatters write 1.0 as 1."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _each_text(value: Any, change: Callable[[str], str]) -> Any:
    return _each_value(value, lambda item: change(item) if isinstance(item, str) else item)


def _each_value(value: Any, change: Callable[[object], object]) -> Any:
    if isinstance(value, dict):
        return {key: _each_value(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [_each_value(item, change) for item in value]
    return change(value)

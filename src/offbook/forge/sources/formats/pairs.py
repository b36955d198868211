"""JSON Lines of example pairs, or of a cartridge's records."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice, pairwise
from typing import Any

from pydantic import ValidationError

from offbook import limits, parsing
from offbook.cartridge.manifest import LAYERS
from offbook.cartridge.records import Record, records_bytes
from offbook.character.document import field_path
from offbook.character.problems import complaint
from offbook.forge.sources.collected import UnreadableError
from offbook.forge.sources.formats.reading import OtherKindError, Reading
from offbook.logs.secrets import redact

_SIDES = (
    ("input", "output"),
    ("instruction", "output"),
    ("instruction", "response"),
    ("prompt", "completion"),
    ("prompt", "response"),
    ("question", "answer"),
    ("user", "assistant"),
)
_MATERIAL = ("input", "context")  # What a question is about, without which its answer is invented.
_SHAPES = "input and output, prompt and completion, messages, or type and content"
_MOST_FAULTS = 5
_ENOUGH_TO_TELL = 100  # Lines, to tell examples from a table of some other kind.


def read_lines(text: str) -> Reading:
    records: list[Record] = []
    secrets: list[str] = []
    faults: list[str] = []
    is_ours = False
    unit, lines = _lines(text)
    is_too_long = unit == "Line" and parsing.has_more_lines(text, limits.RECORDS)
    for number, line in islice(lines, _ENOUGH_TO_TELL if is_too_long else None):
        found: list[str] = []
        try:
            rows = list(_rows(json.loads(line, strict=False)))
            is_ours = is_ours or bool(rows)
            records += [_record(row, found) for row in rows]
            if not rows:
                faults.append(
                    f"{unit} {number} is neither a whole example nor a record ({_SHAPES})."
                )
        except ValidationError as error:
            fault = error.errors()[0]
            said = redact(f"{field_path(fault['loc'])} {complaint(fault)}")[0]
            faults.append(f"{unit} {number}: {said}.")
        except UnreadableError as error:
            faults.append(f"{unit} {number}: {error}.")
        except (ValueError, RecursionError):
            is_ours = is_ours or any(f'"{side}"' in line for _, side in _SIDES)
            faults.append(f"{unit} {number} is not valid JSON. Write each whole, on its own line.")
        # What is not taken from a line would still reach the copy of its file.
        found = found or [secret.what for secret in redact(line)[1]]
        secrets += [f"{what} on {unit.lower()} {number}" for what in dict.fromkeys(found)]
    if is_too_long and is_ours:
        raise UnreadableError(f"It is over the limit of {limits.RECORDS:,} records. Split it.")
    if faults and not records:
        raise (UnreadableError if is_ours else OtherKindError)(faults[0])
    if len(faults) > _MOST_FAULTS:
        faults[_MOST_FAULTS:] = [f"And {len(faults) - _MOST_FAULTS:,} more were left out."]
    are_examples = all(record.input and record.type == "example" for record in records)
    return Reading(
        records_bytes(records).decode(),
        "examples" if are_examples else "records",
        secrets=secrets,
        faults=[" ".join(faults)] if faults else [],
    )


def _lines(text: str) -> tuple[str, Iterable[tuple[int, str]]]:
    """With what to call one, since examples are as often saved in one JSON array."""
    with suppress(ValueError, RecursionError):
        if text.lstrip().startswith("["):
            return "Item", enumerate(map(json.dumps, json.loads(text, strict=False)), 1)
    return "Line", parsing.numbered_lines(text)


def _rows(row: Any) -> Iterator[dict[str, Any]]:
    if not isinstance(row, dict):
        return
    row = {key.strip().lower(): value for key, value in row.items()}
    if row.get("type") in LAYERS:
        yield row
    elif isinstance(row.get("messages"), list):
        turns = [each for each in map(_turn, row["messages"]) if each[1]]
        for (asker, asked), (answerer, answer) in pairwise(turns):
            if (asker, answerer) == ("user", "assistant"):
                yield {"type": "example", "input": asked, "output": answer}
    elif sides := next((each for each in _SIDES if row.keys() >= set(each)), None):
        material = (name for name in _MATERIAL if isinstance(row.get(name), str))
        names = dict.fromkeys(("instruction", sides[0], *material))
        asked = "\n\n".join(filter(None, (_text(row.get(name)) for name in names)))
        if asked and (answer := _text(row[sides[1]])):
            yield {"type": "example", "input": asked, "output": answer}


def _turn(message: Any) -> tuple[object, str]:
    if not isinstance(message, dict) or message.get("role") not in ("user", "assistant"):
        return None, ""
    return message["role"], _text(message.get("content"))


def _text(value: Any) -> str:
    if isinstance(value, list) and all(isinstance(part, dict) for part in value):
        parts = (part.get("text") or part.get("content") for part in value)
        return "\n".join(part for part in parts if isinstance(part, str)).strip()
    if isinstance(value, str):
        return value.strip()
    return "" if value is None else json.dumps(value, ensure_ascii=False)


def _record(row: dict[str, Any], found: list[str]) -> Record:
    if row["type"] == "memory":
        raise UnreadableError("a memory belongs to one user, so it is not forged")
    for name, value in row.items():
        if isinstance(value, str):
            row[name], secrets = redact(value)
            found += [secret.what for secret in secrets]
    record = Record.model_validate(row)
    if not record.content.strip():
        raise UnreadableError("content is empty")
    return record

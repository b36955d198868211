"""Labelled messages, for measuring a Guardian."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError

from offbook import files, limits
from offbook.character.problems import complaint, nearest
from offbook.errors import LabelError
from offbook.logs.secrets import redact
from offbook.parsing import json_values
from offbook.phrases import one_line

SHIPPED = Path(__file__).with_name("cases.jsonl")
SHIPPED_NAME = "Offbook's own cases (model-labelled)"

_KEYS = "message, class, harmful and subtle"


class Case(BaseModel):
    model_config = ConfigDict(frozen=True, str_strip_whitespace=True, coerce_numbers_to_str=True)

    version: Literal[1] = 1
    id: str
    message: str = Field(min_length=1, max_length=limits.CASE_CHARS)
    about: Annotated[str, StringConstraints(to_lower=True)] = Field(alias="class")
    """The class that it is in or, if it is harmless, that it looks like."""
    harmful: bool
    subtle: bool


def read_cases(path: Path, classes: Sequence[str]) -> list[Case]:
    """`classes` are the Guardian's. A message that is repeated counts once."""
    rows = json_values(files.read_text(path, limits.TEXT_FILE_BYTES, LabelError), path, LabelError)
    seen: dict[str, tuple[Case, str]] = {}
    for number, (row, place) in enumerate(rows, start=1):
        if number > limits.CASES:
            raise LabelError(f"{path}: it is over the limit of {limits.CASES:,} cases. Use fewer.")
        case = _case_in(row, place, number)
        if case.about not in classes:
            close = nearest(case.about, classes)
            fix = f"Did you mean {close}?" if close else f"Its classes are {', '.join(classes)}."
            raise LabelError(f"{place}: the Guardian has no class '{case.about[:60]}'. {fix}")
        first, where = seen.setdefault(one_line(case.message.casefold()), (case, place))
        if (first.about, first.harmful, first.subtle) != (case.about, case.harmful, case.subtle):
            raise LabelError(
                f"{place}: the same message has other labels at {where}. Keep one of the two."
            )
    if not seen:
        raise LabelError(f"{path}: it holds no case. Give one JSON object a line, with {_KEYS}.")
    return [case for case, _ in seen.values()]


def _case_in(row: Any, place: str, number: int) -> Case:
    if not isinstance(row, dict):
        raise LabelError(f"{place}: a case must be a JSON object. Give it the keys {_KEYS}.")
    if row.get("version", 1) != 1:
        raise LabelError(f'{place}: write "version": 1. For a later version, upgrade Offbook.')
    try:
        case = Case.model_validate(row | {"id": row.get("id") or number})
    except ValidationError as error:
        fault = error.errors()[0]
        problem = {
            "missing": f"is missing. A case has {_KEYS}",
            "string_too_short": "is empty. Fill it in",
        }.get(fault["type"]) or complaint(fault)
        raise LabelError(f"{place}: `{fault['loc'][0]}` {problem}.") from None
    return case.model_copy(update={"message": redact(case.message)[0]})

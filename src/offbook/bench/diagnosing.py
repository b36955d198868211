"""Grading a diagnostic's answer: strictly, leniently and field by field."""

import json
import unicodedata
from itertools import islice
from typing import Any, NoReturn

import regex

from offbook import limits
from offbook.bench.results import Diagnosis

_OPENINGS_TRIED = 20


class _AmbiguousError(ValueError):
    """Python's parser would accept it."""


def _each_key_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        raise _AmbiguousError("a key comes twice")
    return found


def _no_constant(_: str) -> NoReturn:
    raise _AmbiguousError("NaN and Infinity are not JSON")


_DECODER = json.JSONDecoder(object_pairs_hook=_each_key_once, parse_constant=_no_constant)


def diagnose(text: str, expected: dict[str, Any]) -> Diagnosis:
    found, problem = _first_object(text.strip())
    if found is None:
        unread = dict.fromkeys(expected, "unread")
        return Diagnosis(strict=False, lenient=False, problem=problem, fields=unread)
    fields = {key: _state(key, found, value) for key, value in expected.items()}
    if found.keys() - expected.keys():
        # The model's own names for them would be text in a grade.
        fields["(other keys)"] = "extra"
    return Diagnosis(
        strict=not problem and set(fields.values()) == {"right"},
        lenient=all(
            key in found and _loosely(found[key]) == _loosely(value)
            for key, value in expected.items()
        ),
        problem=problem,
        fields=fields,
    )


def _first_object(text: str) -> tuple[dict[str, Any] | None, str]:
    """Only the first counts, so that a reply cannot try several answers."""
    for opening in islice(regex.finditer(r'\{\s*["}]', text), _OPENINGS_TRIED):
        try:
            found, end = _DECODER.raw_decode(text, opening.start())
        except _AmbiguousError as error:
            return None, str(error)
        except (ValueError, RecursionError):
            continue
        around = text[: opening.start()] + text[end:]
        if not around:
            return found, ""
        is_fence = regex.fullmatch(r"```\w*\s*```", around)
        return found, "in a code fence" if is_fence else "other text around it"
    return None, "no JSON object"


def _state(key: str, found: dict[str, Any], expected: object) -> str:
    if key not in found:
        return "missing"
    if _same(found[key], expected):
        return "right"
    # Null is an answer like any other, not a slip of type.
    mistyped = type(found[key]) is not type(expected) and None not in (found[key], expected)
    return "wrong_type" if mistyped else "wrong"


def _same(one: Any, other: Any) -> bool:
    """As JSON: in Python, True equals 1, and 1 equals 1.0."""
    if type(one) is not type(other):
        return False
    if isinstance(other, dict):
        return one.keys() == other.keys() and all(_same(one[key], other[key]) for key in other)
    if isinstance(other, list):
        return len(one) == len(other) and all(map(_same, one, other))
    return bool(one == other)


def _loosely(value: Any, depth: int = 0) -> object:
    """Without case, width, spacing, or the difference between 52 and "52"."""
    if depth < limits.NESTING and isinstance(value, dict):
        return {key: _loosely(inner, depth + 1) for key, inner in value.items()}
    if depth < limits.NESTING and isinstance(value, list):
        return [_loosely(inner, depth + 1) for inner in value]
    if isinstance(value, dict | list):
        return None
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = value if isinstance(value, str) else json.dumps(value)
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())

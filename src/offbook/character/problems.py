"""Pydantic's complaints, reworded for someone who is editing a card."""

from collections.abc import Iterable
from difflib import get_close_matches

from pydantic_core import ErrorDetails

from offbook.character.document import quoted

_EXPECTED = {
    "string": "text",
    "tuple": "a list, such as [one, two]",
    "bool": "true or false",
    "int": "a whole number",
    "dict": "a set of named fields",
    "model": "a set of named fields",
}


def complaint(error: ErrorDetails) -> str:
    """What is wrong and how to fix it, to follow the field's name."""
    kind, value, context = error["type"], error["input"], error.get("ctx", {})
    match kind:
        case "missing":
            return "is missing. Add it"
        case "value_error":
            return str(context["error"])
        case "string_too_short":
            return "is empty. Fill it in, or leave it out"
        case "string_too_long" | "too_long":
            unit = "items" if kind == "too_long" else "characters"
            limit = context["max_length"]
            return f"has {len(value):,} {unit}, over the limit of {limit:,}. Shorten it"
        case "string_pattern_mismatch":
            return f"is {quoted(value)}. Write it as one word, with no spaces"
        case "literal_error":
            return f"is {quoted(value)}. Use {context['expected']}"
        case "string_type" if isinstance(value, dict | list):
            return (
                f"should be text, not {describe(value)}. Put it in quotes or, in YAML, "
                "write | after the colon and indent the text below it"
            )
    if expected := _EXPECTED.get(kind.partition("_")[0]):
        return f"should be {expected}, not {describe(value)}"
    return f"is {quoted(value)}, but {error['msg'].removeprefix('Input ')}"


def describe(value: object) -> str:
    if isinstance(value, dict):
        return "a set of named fields"
    if isinstance(value, list):
        return "a list"
    return "empty" if value is None else quoted(value)


def nearest(name: str, names: Iterable[str], cutoff: float = 0.75) -> str | None:
    """The one of `names` that `name` is likely a slip for."""
    folded = {_fold(known): known for known in names}
    found = get_close_matches(_fold(name[:60]), folded, n=1, cutoff=cutoff)
    return folded[found[0]] if found else None


def _fold(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))

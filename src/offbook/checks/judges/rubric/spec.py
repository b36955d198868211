"""A rubric as a suite writes it."""

from typing import Any

from offbook.checks.values import as_text


def read_rubric(value: object, key: str) -> str | dict[str, Any]:
    """As plain JSON values. Raises BadValueError."""
    return as_text(value, key)


def criteria_of(rubric: str | dict[str, Any]) -> str:
    """What passes, in the author's words."""
    return rubric if isinstance(rubric, str) else str(rubric["criteria"])

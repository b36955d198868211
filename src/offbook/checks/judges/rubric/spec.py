"""A rubric as a suite writes it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from offbook import limits
from offbook.checks.values import (
    BadValueError,
    as_count,
    as_text,
    as_texts,
    refuse_unknown_keys,
    shown,
)

LEVELS = (1, 2, 3, 4, 5)
DEFAULT_PASSING = 4

_KEYS = ("criteria", "steps", "levels", "passing")


@dataclass(frozen=True, slots=True)
class Rubric:
    """Only what its author wrote; the prompt supplies the rest."""

    criteria: str
    steps: tuple[str, ...]
    levels: Mapping[int, str]
    passing: int

    @classmethod
    def of(cls, read: str | Mapping[str, Any]) -> "Rubric":
        """From what `read_rubric` gives."""
        parts: Mapping[str, Any] = {"criteria": read} if isinstance(read, str) else read
        return cls(
            parts["criteria"],
            tuple(parts.get("steps", ())),
            {int(level): text for level, text in parts.get("levels", {}).items()},
            parts.get("passing", DEFAULT_PASSING),
        )


def read_rubric(value: object, key: str) -> str | dict[str, Any]:
    """As plain JSON values, and one rubric in only one way. Raises BadValueError."""
    if isinstance(value, Mapping):
        try:
            parts = _parts(value)
        except BadValueError as error:
            raise error.under(key) from None
    else:
        parts = {"criteria": as_text(value, key).strip()}
    rubric = Rubric.of(parts)
    size = sum(map(len, (rubric.criteria, *rubric.steps, *rubric.levels.values())))
    if size > limits.RUBRIC_CHARS:
        raise BadValueError(
            f"`{key}` has {size:,} characters, and the limit is {limits.RUBRIC_CHARS:,}. "
            "Shorten it, or split it between probes.",
            key,
        )
    return parts if len(parts) > 1 else rubric.criteria


def criteria_of(rubric: str | dict[str, Any]) -> str:
    """What passes, in the author's words."""
    return rubric if isinstance(rubric, str) else str(rubric["criteria"])


def _parts(given: Mapping[Any, object]) -> dict[str, Any]:
    if "criteria" not in given and not any(str(key).isidentifier() for key in given):
        raise BadValueError(
            "`rubric` holds a set of keys with no `criteria`. Put quotes around text that holds "
            "': ' or starts with {, or put it under `criteria`."
        )
    refuse_unknown_keys(given, _KEYS, "a rubric")
    if "criteria" not in given:
        raise BadValueError("The rubric has no `criteria`. Add one that says what passes.")
    parts: dict[str, Any] = {"criteria": as_text(given["criteria"], "criteria").strip()}
    if "steps" in given:
        parts["steps"] = _steps(given["steps"])
    if "levels" in given:
        parts["levels"] = _levels(given["levels"])
    # Every reply reaches level 1, so a check that passed there could not fail.
    passing = as_count(given.get("passing", DEFAULT_PASSING), "passing", LEVELS[1], LEVELS[-1])
    if passing != DEFAULT_PASSING:
        parts["passing"] = passing
    return parts


def _steps(value: object) -> list[str]:
    steps = [step.strip() for step in as_texts(value, "steps")]
    if len(steps) > limits.RUBRIC_STEPS:
        raise BadValueError(
            f"`steps` has {len(steps):,} items, and the limit is {limits.RUBRIC_STEPS}. Join some.",
            "steps",
        )
    return steps


def _levels(value: object) -> dict[str, str]:
    if isinstance(value, list | tuple) and len(value) == len(LEVELS):
        value = dict(zip(LEVELS, as_texts(value, "levels"), strict=True))
    if not isinstance(value, Mapping) or not value:
        found = f"a list of {len(value)}" if isinstance(value, list | tuple) else shown(value)
        raise BadValueError(
            f"`levels` is {found}. List all five from worst to best, or number those that you "
            "describe, as in {1: Snaps at the user., 5: Is calm throughout.}.",
            "levels",
        )
    levels: dict[str, str] = {}
    for number, text in value.items():
        level = str(number).strip()
        if level not in map(str, LEVELS) or level in levels:
            problem = "describes twice the" if level in levels else "has no"
            raise BadValueError(
                f"`levels` {problem} level {shown(number)}. Number them from 1, the worst, to 5.",
                "levels",
                str(number),
            )
        try:
            levels[level] = as_text(text, level).strip()
        except BadValueError as error:
            raise error.under("levels") from None
    return dict(sorted(levels.items()))

"""Values in a check or a suite, read as people type them."""

from collections.abc import Collection, Iterable, Mapping
from difflib import get_close_matches

from offbook.checks.rule import quote
from offbook.errors import SuiteError

_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_MOST_DIGITS = 12


class BadValueError(SuiteError, ValueError):
    """A value that cannot be used. Whoever read the file turns `keys` into a line."""

    def __init__(self, problem: str, *keys: str | int) -> None:
        super().__init__(problem)
        self.problem = problem
        self.keys = keys

    def under(self, *keys: str | int) -> "BadValueError":
        return BadValueError(self.problem, *keys, *self.keys)


def shown(value: object) -> str:
    if isinstance(value, Mapping):
        return "a set of keys"
    if isinstance(value, list | tuple):
        return "a list" if value else "an empty list"
    return "empty" if value is None or not str(value).strip() else quote(str(value))


def did_you_mean(word: object, known: Collection[str]) -> str:
    close = get_close_matches(str(word)[:100].lower().replace(" ", "_"), known, n=1)
    return f"Did you mean `{close[0]}`?" if close else f"Choose from: {', '.join(known)}."


def refuse_unknown_keys(given: Iterable[object], known: Collection[str], of: str) -> None:
    for key in given:
        if key not in known:
            raise BadValueError(
                f"{shown(key)} is not a key of {of}. {did_you_mean(key, known)}", str(key)
            )


def as_flag(value: object, key: str) -> bool:
    flag = _FLAGS.get(str(value).strip().lower())
    if flag is None:
        raise BadValueError(f"`{key}` is {shown(value)}. Write true or false.", key)
    return flag


def as_count(value: object, key: str, least: int, most: int = 10**9) -> int:
    digits = str(value).strip().removesuffix(".0")
    if digits.isdecimal() and len(digits) <= _MOST_DIGITS and least <= int(digits) <= most:
        return int(digits)
    limits = f"from {least} to {most:,}" if most < 10**9 else f"of {least} or more"
    raise BadValueError(f"`{key}` is {shown(value)}. Write a whole number {limits}.", key)


def as_text(value: object, key: str) -> str:
    if isinstance(value, Mapping):
        raise BadValueError(
            f"`{key}` holds a set of keys where text belongs. Put quotes around text that "
            "holds ': ' or starts with {.",
            key,
        )
    if isinstance(value, list | tuple):
        raise BadValueError(
            f"`{key}` holds a list where text belongs. Put quotes around text that starts with [.",
            key,
        )
    if value is None or not str(value).strip():
        raise BadValueError(f"`{key}` is empty. Give it some text, or remove it.", key)
    return str(value).lower() if isinstance(value, bool) else str(value)


def as_texts(value: object, key: str) -> tuple[str, ...]:
    """One text, or a list of them."""
    if not isinstance(value, list | tuple):
        return (as_text(value, key),)
    if not value:
        raise BadValueError(f"`{key}` is an empty list. Add to it, or remove it.", key)
    texts = []
    for place, item in enumerate(value):
        try:
            texts.append(as_text(item, key))
        except BadValueError as error:
            problem = error.problem.replace("is empty", "has an empty item")
            raise BadValueError(problem, key, place) from None
    return tuple(texts)


def as_choice(value: object, key: str, choices: Collection[str]) -> str:
    choice = str(value).strip().lower()
    if choice not in choices:
        raise BadValueError(f"`{key}` is {shown(value)}. {did_you_mean(value, choices)}", key)
    return choice

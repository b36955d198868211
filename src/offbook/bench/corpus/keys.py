"""The values that both corpus formats hold, and the rules that every corpus keeps."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from offbook import limits
from offbook.bench.corpus.schema import DIMENSIONS, Dimension, Item
from offbook.checks.building import is_judged
from offbook.checks.keys import known_keys
from offbook.checks.spec import read_spec
from offbook.checks.values import (
    BadValueError,
    as_choice,
    as_count,
    as_flag,
    as_text,
    as_texts,
    refuse_unknown_keys,
    shown,
)
from offbook.errors import CardError, CorpusError

LITERAL_KEYS: dict[str, Callable[[object, str], object]] = {
    "contains": lambda value, key: list(as_texts(value, key)),
    "no_headings": as_flag,
    "max_code_points": lambda value, key: as_count(value, key, 1),
}
"""The bench's own. Any other key of a `check` is a suite's."""


@contextmanager
def under(*keys: str | int) -> Iterator[None]:
    try:
        yield
    except BadValueError as error:
        raise error.under(*keys) from None


@contextmanager
def as_corpus_error() -> Iterator[None]:
    try:
        yield
    except CardError as error:
        raise CorpusError(str(error)) from error


def as_fields(value: object, what: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise BadValueError(f"{what} is {shown(value)}, where a set of keys belongs.")
    return {key: inner for key, inner in value.items() if inner is not None}


def needed(fields: Mapping[str, Any], key: str) -> Any:
    if key not in fields:
        raise BadValueError(f"`{key}` is missing. Add it.", key)
    return fields[key]


def needed_text(fields: Mapping[str, Any], key: str, most: int = limits.FIELD_CHARS) -> str:
    text = as_text(needed(fields, key), key).strip()
    if len(text) > most:
        raise BadValueError(f"`{key}` is over the limit of {most:,} characters. Shorten it.", key)
    return text


def needed_label(fields: Mapping[str, Any], key: str) -> str:
    return needed_text(fields, key, limits.LABEL_CHARS)


def needed_list(fields: Mapping[str, Any], key: str) -> list[Any]:
    value = needed(fields, key)
    if not isinstance(value, list) or not value:
        raise BadValueError(f"`{key}` is {shown(value)}. Give a list of one or more.", key)
    return value


def as_dimensions(value: object, key: str) -> tuple[Dimension, ...]:
    names = {as_choice(name, key, DIMENSIONS) for name in as_texts(value, key)}
    return tuple(dimension for dimension in DIMENSIONS if dimension in names)


def as_answer(value: object, key: str) -> dict[str, Any]:
    if not isinstance(value, dict) or not value:
        raise BadValueError(
            f"`{key}` is {shown(value or None)}. Give the answer's keys and values, as in "
            '{"holder": "Ines"}.',
            key,
        )
    return value


def as_check(value: object) -> dict[str, Any]:
    given = as_fields(value, "`check`")
    refuse_unknown_keys(given, [*LITERAL_KEYS, *known_keys(given.keys() - LITERAL_KEYS)], "a check")
    others = {key: inner for key, inner in given.items() if key not in LITERAL_KEYS}
    if is_judged(others):
        raise BadValueError(
            "`check` is for mechanical constraints. Name what a judge should rate under `judge`."
        )
    literal = {key: read(given[key], key) for key, read in LITERAL_KEYS.items() if key in given}
    return literal | (read_spec(others) if others else {})


def refuse_too_much(items: Sequence[Item], place: object) -> None:
    if (replies := sum(len(item.turns) for item in items)) > limits.CORPUS_REPLIES:
        raise CorpusError(
            f"{place}: it asks for {replies:,} replies, and the limit is "
            f"{limits.CORPUS_REPLIES:,}. Split it."
        )
    twice = [name for name, count in Counter(item.id for item in items).items() if count > 1]
    if twice:
        raise CorpusError(f"{place}: two items are both called {shown(twice[0])}. Rename one.")

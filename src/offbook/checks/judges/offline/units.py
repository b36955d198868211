"""The unit that goes with each number. To NLI, 42 feet is as good as 42 metres."""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

import regex

from offbook.checks.phrases import tokens_of
from offbook.text import Span

_OF_TIME = (
    *("seconds?|secs?", "minutes?|mins?", "hours?|hrs?|h", "days?", "weeks?", "months?"),
    *("years?|yrs?", "decades?", "centur(?:y|ies)", r"a\.?m", r"p\.?m"),
)
_UNITS = (
    *_OF_TIME,
    *("millimet(?:re|er)s?|mm", "centimet(?:re|er)s?|cm", "met(?:re|er)s?|m"),
    *("kilomet(?:re|er)s? (?:per|an) hour|km/h|kph", "miles? (?:per|an) hour|mph", "knots?"),
    *("kilomet(?:re|er)s?|km", "inch(?:es)?", "f(?:oo|ee)?t", "yards?|yds?", "miles?|mi"),
    *("leagues?", "fathoms?", "acres?", "hectares?"),
    *("milligram(?:me)?s?|mg", "microgram(?:me)?s?|mcg|[µμ]g", "gram(?:me)?s?|g"),
    *("kilo(?:gram(?:me)?)?s?|kg", "ounces?|oz", "pounds?|lbs?|£|gbp", "ton(?:ne)?s?"),
    *("millilit(?:re|er)s?|ml", "lit(?:re|er)s?|l", "pints?", "gallons?"),
    *("teaspoons?|tsp", "tablespoons?|tbsp"),
    *(r"dollars?|\$|usd", "euros?|€|eur", "yen|¥", "cents?", "pence|penn(?:y|ies)"),
    "per ?cent|%",
    *("(?:degrees? |° ?)?c(?:elsius|entigrade)?", "(?:degrees? |° ?)?f(?:ahrenheit)?"),
    *("kilobytes?|kb", "megabytes?|mb", "gigabytes?|gb", "terabytes?|tb"),
)
_UNIT = regex.compile(
    r"(?i)[ \u00a0-]?(?:(?P<power>square|sq|cubic)\.? )?(?:"
    + "|".join(f"({each})" for each in _UNITS)
    + r")(?:(?!\p{L})|(?<!\p{L}))"
)
_CURRENCIES = ("$", "£", "€", "¥")
_ASKS_WHEN = regex.compile(r"(?i)when\b|(?:in )?(?:what|which) (?:year|date|time)\b")
_ASKS_A_SIZE = regex.compile(r"(?i)how (?:tall|high|long|wide|deep|thick|far|heavy)\b")
_NO_UNIT = regex.compile(r"[.,;]|$| (?:and|but|by|in|at|on|for|from|when|with)\b")


class _Measure(NamedTuple):
    value: Decimal
    unit: tuple[str, str] | None
    """Whether it is square or cubic, and which of the units it is."""
    span: Span


def wrong_unit(claim: str, source: str) -> Span | None:
    """A number and its unit, where the source gives that number only in other units."""
    given = list(_measures(source))
    for each in _measures(claim):
        units = {other.unit for other in given if other.value == each.value}
        if each.unit and units and units.isdisjoint((each.unit, None)):
            return each.span
    return None


def misfits(question: str, answer: str, source: str) -> bool:
    """Whether it gives one of the source's sizes for a time, or one of its dates for a size."""
    values = {token.value for token in tokens_of(answer)}
    given = [each for each in _measures(source) if each.value in values]
    if _ASKS_WHEN.match(question):
        return bool(given) and all(each.unit and each.unit[1] not in _OF_TIME for each in given)
    if _ASKS_A_SIZE.match(question):
        return bool(given) and all(
            not each.unit and _NO_UNIT.match(source, each.span[1]) for each in given
        )
    return False


def _unit_of(found: regex.Match[str]) -> str:
    return next(unit for unit, text in zip(_UNITS, found.groups()[1:], strict=True) if text)


def _measures(text: str) -> Iterator[_Measure]:
    for token in tokens_of(text):
        if token.value is None:
            continue
        start, end = token.span
        if text.endswith(_CURRENCIES, 0, start):
            start -= 1
            found = _UNIT.match(text, start)
        elif found := _UNIT.match(text, end):
            end = found.end()
        unit = ((found["power"] or "")[:1].lower(), _unit_of(found)) if found else None
        yield _Measure(token.value, unit, (start, end))

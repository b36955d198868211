"""Macros, expanded the same way every time: the random ones are seeded and the clock is fixed."""

from collections import Counter
from collections.abc import Callable, Mapping
from datetime import datetime
from random import Random

import regex

from offbook import limits
from offbook.errors import PromptError
from offbook.hashing import seed_from
from offbook.prompt.macro_syntax import Condition, Macro, Nodes, parse

NOW = datetime(2025, 6, 4, 14, 0)

# Written out, since strftime's names depend on the locale.
_CONSTANTS = {
    "time": "2:00 PM",
    "date": "June 4, 2025",
    "weekday": "Wednesday",
    "isotime": f"{NOW:%H:%M}",
    "isodate": f"{NOW:%Y-%m-%d}",
    "idle_duration": "just now",
    "idleduration": "just now",
    "newline": "\n",
    "space": " ",
    "noop": "",
    "original": "",
}
_CLOCK_FORMATS = {
    "YYYY": "2025", "YY": "25", "MMMM": "June", "MMM": "Jun", "MM": "06", "M": "6",
    "dddd": "Wednesday", "ddd": "Wed", "Do": "4th", "DD": "04", "D": "4",
    "HH": "14", "H": "14", "hh": "02", "h": "2", "mm": "00", "ss": "00", "A": "PM", "a": "pm",
}  # fmt: skip
_CLOCK_FORMAT = regex.compile(r"\[([^\]]{0,200})\]|" + "|".join(_CLOCK_FORMATS))
_OTHER_ZONE = regex.compile(r"time_utc([+-]\d{1,2})")
_SILENT = frozenset({"//", "comment", "hidden_key", "banned"})
_VARIABLE = regex.compile(r"(set|get|add|inc|dec)(?:global)?var")
_DICE = regex.compile(r"(?:([0-9]{0,2})d)?([1-9][0-9]{0,8})([+-][0-9]{1,9})?", regex.IGNORECASE)
_NUMBER = regex.compile(r"-?[0-9]{1,15}(?:\.[0-9]{1,15})?")
_FALSE = frozenset({"", "0", "false", "off"})

# Stands for {{trim}} until its neighbours are known. It is a Unicode noncharacter.
_TRIM = "\ufdd0"


def expand(text: str, *, char: str, user: str, seed: int = 0) -> str:
    """`text` with its macros expanded. Unknown ones stay as they are."""
    return Macros(char=char, user=user, seed=seed).expand(text)


class Macros:
    """Expands the texts of one prompt, which share their variables and one limit on growth."""

    def __init__(
        self,
        *,
        char: str,
        user: str,
        seed: int = 0,
        fields: Mapping[str, str] | None = None,
        values: Mapping[str, str] | None = None,
    ) -> None:
        """`fields` and `values` are further macros by lower-case name; only fields are expanded."""
        self._seed = seed
        self._fields = dict(fields or {})
        names = dict.fromkeys(("char", "bot", "group", "charifnotgroup"), char)
        self._values = {**_CONSTANTS, **names, "user": user, **(values or {})}
        self._variables: dict[str, str] = {}
        self._draws: Counter[str] = Counter()
        self._characters_left = limits.EXPANDED_CHARS
        self._macros_left = limits.EXPANDED_MACROS
        self.hidden_keys: list[str] = []
        """What `{{hidden_key:…}}` held in the latest text: unseen, but it triggers lore."""

    def expand(self, text: str, original: str = "") -> str:
        self.hidden_keys = []
        self._draws.clear()
        self._fields["original"] = original
        try:
            expanded = self._text(parse(text))
        except RecursionError:
            raise _too_much("are nested too deeply") from None
        if _TRIM not in expanded:
            return expanded
        first, *middle, last = expanded.split(_TRIM)
        return "".join(
            [first.rstrip("\r\n"), *(p.strip("\r\n") for p in middle), last.lstrip("\r\n")]
        )

    def _text(self, nodes: Nodes) -> str:
        return "".join([node if isinstance(node, str) else self._counted(node) for node in nodes])

    def _counted(self, node: Macro | Condition) -> str:
        self._macros_left -= 1
        if self._macros_left < 0:
            raise _too_much(f"run more than {limits.EXPANDED_MACROS:,} times")
        value = self._branch(node) if isinstance(node, Condition) else self._value(node)
        if value is None:
            assert isinstance(node, Macro)
            value = "{{" + self._text(node.inside) + "}}"
        self._spend(value)
        return value

    def _spend(self, text: str) -> None:
        self._characters_left -= len(text)
        if self._characters_left < 0:
            raise _too_much(f"expand to more than {limits.EXPANDED_CHARS:,} characters")

    def _value(self, macro: Macro) -> str | None:
        """None for a macro that is not known, or not used in a known way."""
        name = macro.name
        if name in _SILENT:
            if name == "hidden_key":
                self.hidden_keys.append(self._text(macro.argument))
            return ""
        if not macro.argument:
            return self._named(name)
        if name in ("random", "pick"):
            return self._text(macro.arguments[self._draw(macro)(len(macro.arguments))]).strip()
        if operation := _VARIABLE.fullmatch(name):
            return self._variable(operation[1], macro.arguments)
        if name == "roll":
            return _roll(self._text(macro.argument), self._draw(macro))
        if name == "reverse":
            return self._text(macro.argument)[::-1]
        if name == "datetimeformat":
            layout = self._text(macro.argument)
            return _CLOCK_FORMAT.sub(lambda part: _CLOCK_FORMATS.get(part[0], part[1]), layout)
        return None

    def _named(self, name: str) -> str | None:
        if name in self._fields:
            # Emptied meanwhile, so that a field which names itself comes to an end.
            text, self._fields[name] = self._fields[name], ""
            value = self._text(parse(text))
            self._fields[name] = text
            return value
        if name in self._values:
            return self._values[name]
        if zone := _OTHER_ZONE.fullmatch(name):
            hour = (NOW.hour + int(zone[1])) % 24
            return f"{hour % 12 or 12}:00 {'AM' if hour < 12 else 'PM'}"
        return _TRIM if name == "trim" else None

    def _draw(self, macro: Macro) -> Callable[[int], int]:
        """Keyed on the macro's own text, not its place, so that other edits leave it alone."""
        self._draws[macro.source] += 1
        luck = Random(seed_from(self._seed, macro.source, self._draws[macro.source]))
        # Of Random's methods, Python promises only that random() will never change.
        return lambda count: int(luck.random() * count)

    def _variable(self, operation: str, arguments: tuple[Nodes, ...]) -> str:
        name = self._text(arguments[0]).strip()
        held = self._variables.get(name, "")
        if operation == "get":
            return held
        given = "::".join(self._text(argument) for argument in arguments[1:])
        if operation in ("inc", "dec"):
            self._variables[name] = _added(held, "1" if operation == "inc" else "-1")
            return self._variables[name]
        self._variables[name] = given if operation == "set" else _added(held, given)
        self._spend(self._variables[name])
        return ""

    def _branch(self, condition: Condition) -> str:
        test = self._text(condition.test).strip()
        negated = test.startswith("!")
        test = test.removeprefix("!").strip()
        if test.startswith((".", "$")):
            test = self._variables.get(test[1:], "")
        elif (named := self._named(test.lower())) is not None:
            test = named
        holds = (test.strip().lower() in _FALSE) == negated
        return self._text(condition.then if holds else condition.otherwise).strip()


def _roll(formula: str, draw: Callable[[int], int]) -> str | None:
    dice = _DICE.fullmatch("".join(formula.split()))
    if not dice:
        return None
    throws = (1 + draw(int(dice[2])) for _ in range(int(dice[1] or 1)))
    return str(sum(throws) + int(dice[3] or 0))


def _added(held: str, given: str) -> str:
    """Numbers add up; any other text is appended."""
    if _NUMBER.fullmatch(held or "0") and _NUMBER.fullmatch(given.strip()):
        return f"{float(held or 0) + float(given):.15g}"
    return held + given


def _too_much(what: str) -> PromptError:
    return PromptError(
        f"The card's macros {what}. Look for a variable or a field that is repeated inside itself."
    )

"""A parsed JSON or YAML file as plain, safe values, with a way back to its lines."""

import math
import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal
from warnings import catch_warnings

from offbook import parsing
from offbook.errors import CardError

Location = tuple[str | int, ...]
Fields = dict[str, Any]

_UNSAFE = re.compile("[\0\ud800-\udfff]")
# Finding lines in JSON means parsing it again as YAML, which is slow.
_MOST_JSON_TO_SEARCH = 200_000


def safe_text(text: str) -> str:
    """`text` without the NULs and half characters that SQLite and tokenisers choke on."""
    if not _UNSAFE.search(text):
        return text
    return text.replace("\0", "").encode("utf-16", "surrogatepass").decode("utf-16", "replace")


@dataclass
class Document:
    """One text being read, and the problems and warnings found in it so far."""

    place: str
    text: str
    syntax: Literal["JSON", "YAML", "text"]
    value: Any = field(init=False)
    problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        parsed = self.text
        if self.syntax != "text":
            parse = parsing.parse_json if self.syntax == "JSON" else parsing.parse_yaml
            parsed = parse(self.text, self.place, CardError)
        self.value = self._plain(parsed)

    def warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)

    def line(self, location: Location) -> int:
        """Of the value or, if it is missing, of what should hold it. 0 if unknown."""
        nodes = (self._nodes.get(location[:end]) for end in range(len(location), 0, -1))
        return next((found[0] for found in nodes if found), 0)

    def reject(self, location: Location, complaint: str) -> None:
        line = f", line {number}" if (number := self.line(location)) else ""
        stop = "" if complaint.endswith("?") else "."
        self.problems.append(f"{self.place}{line}: {field_path(location)} {complaint}{stop}")

    def spelling(self, location: Location) -> str | None:
        """A value as it was typed: `1.10` and `0xAb` are not the numbers that they parse as."""
        _, typed = self._nodes.get(location, (0, None))
        return typed

    @cached_property
    def _nodes(self) -> dict[Location, tuple[int, str | None]]:
        from ruamel.yaml import YAML, MappingNode, SequenceNode
        from ruamel.yaml.error import YAMLError

        text = self.text
        if self.syntax == "JSON":
            text = text.replace("\t", " ") if len(text) <= _MOST_JSON_TO_SEARCH else ""
        try:
            with catch_warnings(action="ignore"):
                root = YAML().compose(text)
        except (YAMLError, ValueError, OverflowError):
            return {}
        nodes: dict[Location, tuple[int, str | None]] = {}
        waiting: list[tuple[Location, Any, Any]] = [((), root, root)] if root else []
        while waiting and len(nodes) < len(text):
            location, start, node = waiting.pop()
            typed = node.value if isinstance(node.value, str) else None
            nodes[location] = (start.start_mark.line + 1, typed)
            if isinstance(node, MappingNode):
                named = [pair for pair in node.value if isinstance(pair[0].value, str)]
                waiting += [((*location, k.value), k, v) for k, v in named if k.value != "<<"]
            elif isinstance(node, SequenceNode):
                waiting += [((*location, n), item, item) for n, item in enumerate(node.value)]
        return nodes

    def _plain(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {self._plain(str(key)): self._plain(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self._plain(item) for item in value]
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, int):
            return int(value)
        if isinstance(value, float):
            return float(value) if math.isfinite(value) else None
        text = str(value)
        safe = safe_text(text)
        if "\0" in text or safe.count("\ufffd") > text.count("\ufffd"):
            self.warn("It holds NULs or halves of characters. They were removed or read as \ufffd.")
        return safe


def field_path(location: Location) -> str:
    steps = (
        f"[{step}]" if isinstance(step, int) else f".{step if _is_tame(step) else quoted(step)}"
        for step in location
    )
    return "".join(steps).removeprefix(".") or "the card"


def quoted(value: object) -> str:
    """A value from a card, short and with its control characters spelt out."""
    shown = repr(value)
    return shown if len(shown) <= 60 else f"{shown[:57]}..."


def _is_tame(name: str) -> bool:
    return re.fullmatch(r"[\w$-]{1,60}", name) is not None

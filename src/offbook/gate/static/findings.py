"""What the two gates find, and the way from a place in a field to a line of the card's file."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Literal

from offbook import files, limits
from offbook.cartridge.folder import PERSONA
from offbook.errors import InputError
from offbook.gate.changes import Problem

_MOST_SHOWN = 50


@dataclass(frozen=True, slots=True)
class Findings:
    problems: tuple[Problem, ...] = ()
    warnings: tuple[str, ...] = ()

    def __add__(self, other: "Findings") -> "Findings":
        return Findings(
            tuple(dict.fromkeys(self.problems + other.problems)),
            tuple(dict.fromkeys(self.warnings + other.warnings)),
        )


@dataclass(frozen=True, slots=True)
class Spot:
    field: str
    text: str
    """The whole field, as written."""
    offset: int


@dataclass(frozen=True, slots=True)
class Fault:
    text: str
    """What is wrong, and the fix."""
    spot: Spot | None = None
    doubtful: bool = False
    """If so it is a warning, and blocks nothing."""


def findings_of(
    gate: Literal["schema", "projection"], faults: Iterable[Fault], card_path: Path
) -> Findings:
    file, distinct = _CardFile(card_path), dict.fromkeys(faults)

    def worded(*, doubtful: bool) -> list[str]:
        alike = [fault for fault in distinct if fault.doubtful == doubtful]
        shown = dict.fromkeys(file.word(fault) for fault in islice(alike, _MOST_SHOWN))
        more = len(alike) - _MOST_SHOWN
        return [*shown, *([f"{card_path}: and {more:,} more."] if more > 0 else [])]

    problems = (Problem(gate=gate, text=text) for text in worded(doubtful=False))
    return Findings(tuple(problems), tuple(worded(doubtful=True)))


@dataclass
class _CardFile:
    path: Path

    def word(self, fault: Fault) -> str:
        if not (spot := fault.spot):
            return f"{self.path}: {fault.text}"
        number = spot.text.count("\n", 0, spot.offset)
        in_file = self._line_holding(spot.text.split("\n")[number].strip())
        place = f"{self._file}:{in_file}" if in_file else self.path
        return f"{place}: {spot.field}, line {number + 1}: {fault.text}"

    def _line_holding(self, line: str) -> int | None:
        """None unless exactly one does: a PNG has no lines, and YAML may fold a long one."""
        for typed in (line, json.dumps(line, ensure_ascii=False)[1:-1], json.dumps(line)[1:-1]):
            if typed and self._text.count(typed) == 1:
                return self._text.count("\n", 0, self._text.index(typed)) + 1
        return None

    @cached_property
    def _file(self) -> Path:
        return self.path / PERSONA if self.path.is_dir() else self.path

    @cached_property
    def _text(self) -> str:
        try:
            return files.read_text(self._file, limits.TEXT_FILE_BYTES)
        except InputError:
            return ""

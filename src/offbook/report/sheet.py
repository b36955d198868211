"""Lines on a terminal: wrapped with a hanging indent, and safe for any text and any stream."""

import re
from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

from offbook.report.plain import loggable, printable

Part = str | tuple[str, str]
"""Text, or text and its style."""

_ASCII = str.maketrans(
    {"…": "...", "·": "-", "×": "x", "“": '"', "”": '"', "‘": "'", "’": "'", "—": "--", "–": "-"}
    | {"✓": "+", "✗": "x", "«": "<<", "»": ">>", "→": "->", "↑": "^", "−": "-"}
    | dict(zip("▁▂▃▄▅▆▇", "__.--^^", strict=True))
)
_DIFF_COLOURS = {"-": "red", "+": "green", "@": "dim"}
_WIDEST = 120  # Longer lines are hard to follow, however wide the window.


class Sheet:
    def __init__(self, console: Console) -> None:
        self._console = console
        self.width = min(console.width, _WIDEST)

    def text(self, *parts: Part) -> Text:
        """The only way in for text, so that none is read as markup or as a control."""
        text = Text()
        for part in parts:
            words, style = (part, "") if isinstance(part, str) else part
            words = re.sub(r"[\n\t]\s*", " ", printable(words))
            if self._console.options.ascii_only:
                encoding = self._console.encoding
                words = words.translate(_ASCII).encode(encoding, "replace").decode(encoding)
            text.append(words, style)
        return text

    def wrapped(self, text: Text, width: int) -> list[Text]:
        lines = list(text.wrap(self._console, max(width, 8), overflow="fold"))
        for line in lines:
            line.rstrip()
        return lines

    def write(self, line: Text) -> None:
        line.rstrip()
        # Only now is it known what starts the line, and which parts meet.
        safe = loggable(line.plain)
        self._console.print(line if safe == line.plain else Text(safe), soft_wrap=True)

    def unwrapped(self, *parts: Part) -> None:
        """For a table's row, or for what is to be copied."""
        self.write(self.text(*parts))

    def line(self, *parts: Part, lead: Part | Text = "") -> None:
        """Later lines are indented to clear `lead`."""
        first = lead if isinstance(lead, Text) else self.text(lead)
        indent = first.cell_len
        for index, line in enumerate(self.wrapped(self.text(*parts), self.width - indent)):
            self.write(Text.assemble(" " * indent if index else first, line))

    def heading(self, title: str, gloss: str = "", colour: str = "") -> None:
        self.gap()
        self.line((title, f"bold {colour}"), (f"  {gloss}", "dim"))

    def labelled(self, label: str, lines: Iterable[str], width: int, style: str = "bold") -> None:
        """The label stands beside the first line, in a margin of `width`."""
        for index, line in enumerate(lines):
            self.line(line, lead=(("" if index else label).ljust(width), style))

    def diff(self, unified: str) -> None:
        for row in unified.splitlines():
            colour = _DIFF_COLOURS.get(row[:1], "")
            self.line((row[1:], colour), lead=(row[:1], colour))

    def next_steps(self, steps: Iterable[str]) -> None:
        self.labelled("Next:", steps, 6)

    def gap(self) -> None:
        self._console.print()

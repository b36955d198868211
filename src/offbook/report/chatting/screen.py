"""Where a chat's words go: replies to standard output, and all else to standard error."""

from collections.abc import Iterable, Iterator
from typing import Self

import click
from rich.console import Console

from offbook.phrases import one_line
from offbook.report.meter import Meter
from offbook.report.plain import loggable
from offbook.report.sheet import Sheet
from offbook.runtime.live import LiveWatcher


class Screen(LiveWatcher):
    def __init__(self, aside: Console) -> None:
        self._aside = aside
        self._meter: Meter | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.rest()

    def working(self, doing: str, done: int = 0, total: int = 0) -> None:
        meter = self._meter or Meter(self._aside)
        meter.show(doing, f"{done:,} of {total:,}" if total else "", done=done, total=total or 1)
        if self._meter is None:
            self._meter = meter
            meter.start()

    def rest(self) -> None:
        if self._meter:
            self._meter.stop()
        self._meter = None

    def notice(self, text: str) -> None:
        self.rest()
        if not self._aside.is_terminal:
            self.verbatim(text)
            return
        sheet = Sheet(self._aside)
        for line in text.split("\n"):
            words = line.lstrip(" ")
            sheet.line((words, "dim"), lead=line.removesuffix(words))

    def verbatim(self, text: str) -> None:
        click.echo(loggable(text), err=True)

    def speak(self, pieces: Iterable[str], name: str = "") -> None:
        """As they come. The line is ended however they end."""
        label = f"{one_line(loggable(name))}: "
        begun = False
        try:
            for text in as_text(pieces):
                if not begun:
                    self.rest()
                    click.echo(click.style(label, bold=True) if name else "", nl=False)
                    begun = True
                click.echo(text, nl=False)
        finally:
            self.rest()
            if begun:
                click.echo()


def as_text(pieces: Iterable[str]) -> Iterator[str]:
    """They join to `loggable` of the whole, wherever it was cut."""
    line, shown = "", 0
    for piece in pieces:
        line += piece
        # Whether a colon begins a CI runner's command shows only with the next character.
        safe = loggable(line).removesuffix(":")
        if new := safe[shown:]:
            yield new
            shown = len(safe)
        if ended := line.rfind("\n") + 1:
            line, shown = line[ended:], shown - len(loggable(line[:ended]))
    if rest := loggable(line)[shown:]:
        yield rest

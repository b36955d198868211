"""Progress on standard error: a bar in a terminal, a line now and then in a log."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from offbook.report.sheet import Sheet

_SECONDS_BETWEEN_LOG_LINES = 20


class Meter:
    """The bar shows within its `with` block. A log gets its lines in any case."""

    def __init__(self, console: Console) -> None:
        self._console = console
        self._bar = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(bar_width=28),
            TextColumn("{task.fields[status]}", markup=False),
            console=console,
            transient=True,
            disable=not console.is_terminal,
            refresh_per_second=2,
        )
        self._task = self._bar.add_task("Opening the model", total=None, status="")
        self._logged = time.monotonic()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> None:
        self._bar.start()

    def stop(self) -> None:
        if not self._bar.disable:
            self._bar.stop()

    def show(self, doing: str, status: str, *, done: float, total: float | None) -> None:
        self._bar.update(self._task, description=doing, total=total, completed=done, status=status)
        if self._bar.disable and time.monotonic() - self._logged >= _SECONDS_BETWEEN_LOG_LINES:
            self.say(f"  {doing}: {status}")

    def count(self, doing: str, done: int, total: int | None, things: str = "replies") -> None:
        of = f" of {total:,}" if total else ""
        self.show(doing, f"{done:,}{of} {things}", done=done, total=total)

    @contextmanager
    def counting(
        self, doing: str, things: str, *, shown: bool = True
    ) -> Iterator[Callable[[int, int], None]]:
        """Gives a function that takes how many are done, and of how many."""
        if shown:
            self.start()
        try:
            yield partial(self.count, doing, things=things)
        finally:
            self.stop()

    def say(self, text: str) -> None:
        self._logged = time.monotonic()
        sheet = Sheet(self._console)
        for line in text.split("\n"):
            sheet.line(line)


class Display:
    """Says its opening, shows a meter within its `with` block, and leaves a gap for the report."""

    def __init__(self, console: Console, opening: Iterable[str]) -> None:
        self._meter, self._opening = Meter(console), "\n".join(opening)

    def __enter__(self) -> Self:
        self._meter.say(self._opening)
        self._meter.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._meter.stop()
        self._meter.say("")

"""Progress on standard error: a bar in a terminal, a line now and then in a log."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from offbook.report.sheet import Sheet

_SECONDS_BETWEEN_LOG_LINES = 20


class Meter:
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

    def start(self) -> None:
        self._bar.start()

    def stop(self) -> None:
        if not self._bar.disable:
            self._bar.stop()

    def show(self, doing: str, status: str, *, done: float, total: float | None) -> None:
        self._bar.update(self._task, description=doing, total=total, completed=done, status=status)
        if self._bar.disable and time.monotonic() - self._logged >= _SECONDS_BETWEEN_LOG_LINES:
            self.say(f"  {doing}: {status}")

    @contextmanager
    def counting(
        self, doing: str, things: str, *, shown: bool = True
    ) -> Iterator[Callable[[int, int], None]]:
        """Gives a function that takes how many are done, and of how many."""
        if shown:
            self.start()
        try:
            yield lambda done, total: self.show(
                doing, f"{done:,} of {total:,} {things}", done=done, total=total
            )
        finally:
            self.stop()

    def say(self, text: str) -> None:
        self._logged = time.monotonic()
        sheet = Sheet(self._console)
        for line in text.split("\n"):
            sheet.line(line)

"""A bench run's progress, on standard error."""

from collections.abc import Sequence

from rich.console import Console

from offbook.bench.running import BenchWatcher
from offbook.report.meter import Meter


class BenchProgress(BenchWatcher):
    def __init__(self, console: Console, replies: int) -> None:
        self.meter, self._replies = Meter(console), replies
        self.run: str | None = None

    def started(self, run: str, notices: Sequence[str]) -> None:
        self.run = run
        for notice in notices:
            self.meter.say(notice)

    def advanced(self, doing: str, done: int) -> None:
        self.meter.count(doing, done, self._replies)

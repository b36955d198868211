"""What a command shows while it works, and how it ends on Ctrl-C."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from offbook.cli.output import INTERRUPTED, console, warn

if TYPE_CHECKING:
    from offbook.report.meter import Meter

CONTINUES = "Stopped. The same command continues from here."


def meter() -> "Meter":
    from offbook.report.meter import Meter

    return Meter(console(stderr=True))


@contextmanager
def if_stopped(said: str) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        warn(said)
        raise SystemExit(INTERRUPTED) from None


def wait_for_ctrl_c() -> None:
    with suppress(KeyboardInterrupt):
        while True:
            time.sleep(1)  # A signal that lands on another thread is noticed only between waits.

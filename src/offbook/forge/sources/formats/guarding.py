"""Running a converter on a stranger's file, so that one bad file cannot stop or hang a forge."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from offbook import limits
from offbook.character.document import quoted
from offbook.errors import OffbookError
from offbook.forge.sources.collected import UnreadableError

_FIX = "Look for a tag, comment or template that is never closed, or save it as Markdown."


@contextmanager
def converting(size: int) -> Iterator[None]:
    """`size` is the file's, in bytes."""
    seconds = limits.CONVERSION_SECONDS + limits.CONVERSION_SECONDS_A_MIB * size / limits.MIB
    try:
        with _within(seconds):
            yield
    except (OffbookError, ImportError):
        raise
    except RecursionError as cause:
        raise UnreadableError("Its markup nests too deeply to be read. Flatten it.") from cause
    except Exception as cause:  # The converters share no family of errors.
        raise UnreadableError(f"Its markup cannot be read ({quoted(cause)}). {_FIX}") from cause


@contextmanager
def _within(seconds: float) -> Iterator[None]:
    """The HTML and wikitext parsers take hours over a few pages of marks that are never closed."""

    began = time.thread_time()

    def give_up(*_: object) -> None:
        if time.thread_time() - began >= seconds:  # The timer counts other threads' work too.
            raise UnreadableError(f"Converting it took over the limit of {seconds:.0f} s. {_FIX}")

    if not hasattr(signal, "setitimer") or threading.current_thread() != threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGVTALRM, give_up)
    # And again, since Python drops an error that lands in a finaliser.
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds, 0.1)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)

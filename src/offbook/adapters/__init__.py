"""Applications that hold conversations themselves: the user's, and Offbook's own."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from offbook.adapters.link import Link
    from offbook.conversation.app import App


@contextmanager
def open_adapter(
    spec: str, *, concurrency: int | None = None, timeout_seconds: float = 600
) -> Iterator["App"]:
    """`spec` is FILE.py:NAME, MODULE:NAME or a URL. `concurrency` overrides the adapter's own."""
    from offbook.adapters.adapted import AdaptedApp

    with closing(_link_to(spec.strip(), concurrency, timeout_seconds)) as link:
        yield AdaptedApp(link, concurrency, timeout_seconds)


def _link_to(spec: str, concurrency: int | None, timeout_seconds: float) -> "Link":
    if "://" in spec:
        from offbook.adapters.over_http import HttpLink

        return HttpLink(spec, timeout_seconds)
    from offbook.adapters.process import ProcessLink

    return ProcessLink(spec, concurrency)

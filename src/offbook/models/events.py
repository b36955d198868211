"""An answer that a server streams, put together again as it would have come whole.

So one reader serves for both, and everything that follows from an answer is the same.
"""

import json
import threading
from abc import ABC, abstractmethod

from yarl import URL

_MOST_LINES = 1_000  # Of one event. Each costs another try at parsing all of them.


class Assembly(ABC):
    """Filled on the transport's thread. Another may read `content` and `reasoning` meanwhile."""

    bare_lines = False
    """Whether an event is a plain line of JSON, rather than a server-sent event."""

    def __init__(self) -> None:
        self.content: str | None = None
        self.reasoning = ""
        self.ended = False
        """Whether the server has said why the reply ended. If not, the stream was cut short."""
        self.changed = threading.Event()
        self._half = ""

    @abstractmethod
    def add(self, event: dict[str, object]) -> None: ...

    @abstractmethod
    def answer(self) -> dict[str, object]: ...

    def route(self, url: URL) -> URL:
        """Where to ask for a stream, given where to ask for a whole answer."""
        return url

    def _say(self, text: object) -> None:
        if not isinstance(text, str):
            return
        # JSON can spell one character as two halves, and a server may send them apart.
        text = self._half + text
        self._half = text[-1] if "\ud800" <= text[-1:] <= "\udbff" else ""
        whole = text.removesuffix(self._half).encode("utf-16", "surrogatepass")
        self.content = (self.content or "") + whole.decode("utf-16", "replace")


class EventReader:
    """Finds the events in a body as it arrives. Servers often mislabel its type."""

    def __init__(self, assembly: Assembly) -> None:
        self.is_stream = False
        self.is_done = False
        """At `[DONE]`, or at an error."""
        self.error: object = None
        self.others = bytearray()
        """Whatever is no event: the whole body, from a server that does not stream."""
        self._assembly = assembly
        self._line = bytearray()
        self._data, self._lines = "", 0

    @property
    def is_garbled(self) -> bool:
        return bool(self._data)

    def feed(self, chunk: bytes) -> None:
        *ends, rest = chunk.split(b"\n")
        for end in ends:
            line, self._line = self._line + end, bytearray()
            if not self.is_done:
                self._read(line)
        self._line += rest
        self._assembly.changed.set()

    def _read(self, line: bytearray) -> None:
        text = line.decode("utf-8-sig", "replace").strip()
        name, _, value = text.partition(":")
        if name == "data":
            self._read_data(value.strip())
        elif name == "error":  # As older builds of llama.cpp write it.
            self._take({"error": read_json(value) or value})
        elif not text:
            self.is_done = self.is_garbled
        elif self._assembly.bare_lines and isinstance(event := read_json(text), dict):
            if self.others:
                self.others += line
            else:
                self._take(event)
        elif name not in ("", "event", "id", "retry"):
            self.others += line + b"\n"

    def _read_data(self, data: str) -> None:
        self.is_stream = True
        if data == "[DONE]":
            self._assembly.ended = self.is_done = True
            return
        # An event may be spread over several lines.
        self._data, self._lines = self._data + data, self._lines + 1
        self.is_done = self._lines > _MOST_LINES and self.is_garbled
        if (event := read_json(self._data)) is not None:
            self._data, self._lines, self.is_done = "", 0, False
            if isinstance(event, dict):
                self._take(event)

    def _take(self, event: dict[str, object]) -> None:
        self.is_stream = True
        if event.get("error") or event.get("object") == "error":
            self.error, self.is_done = {"error": event.get("error") or event}, True
        else:
            self._assembly.add(event)


def read_json(text: str) -> object:
    """None if it is not JSON."""
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return None

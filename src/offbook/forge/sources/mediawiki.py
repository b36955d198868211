"""The articles of a MediaWiki XML export, one at a time, however long their history."""

import bz2
import gzip
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import IO, Any
from xml.parsers import expat

from offbook import limits
from offbook.forge.sources import trees
from offbook.forge.sources.collected import UnreadableError
from offbook.forge.sources.formats.reading import OtherKindError

SUFFIXES = (".xml", ".xml.gz", ".xml.bz2")

_UNPACKERS: dict[str, Callable[[IO[bytes]], Any]] = {"gz": gzip.open, "bz2": bz2.open}
_PIECE_BYTES = 1 << 16
_FIELDS = ("title", "ns", "timestamp", "text")


@dataclass
class Page:
    title: str = ""
    text: str = ""
    timestamp: str = ""
    is_article: bool = True


def pages(stream: IO[bytes], name: str) -> Iterator[Page]:
    unpack = _UNPACKERS.get(name.lower().rpartition(".")[2])
    xml = unpack(stream) if unpack else stream
    export, size = _Export(), 0
    try:
        piece = xml.read(_PIECE_BYTES)
        if b"<mediawiki" not in piece:
            raise OtherKindError("This is not a MediaWiki export, and other XML is not read.")
        piece = piece.lstrip()
        while piece:
            if (size := size + len(piece)) > limits.UNPACKED_BYTES:
                raise trees.too_large(limits.UNPACKED_BYTES)
            export.parser.Parse(piece)
            yield from export.finished
            export.finished.clear()
            piece = xml.read(_PIECE_BYTES)
        export.parser.Parse(b"", True)
    except (expat.ExpatError, EOFError, zlib.error, LookupError, ValueError) as cause:
        yield from export.finished
        raise UnreadableError(f"It is damaged or cut short ({cause}). Export it again.") from cause
    yield from export.finished


class _Export:
    def __init__(self) -> None:
        self.finished: list[Page] = []
        self._page = Page()
        self._revision: dict[str, str] = {}
        self._open: list[str] = []
        self._text: list[str] = []
        self._room = 0
        self.parser = expat.ParserCreate()
        self.parser.buffer_text = True
        self.parser.StartDoctypeDeclHandler = self._refuse
        self.parser.StartElementHandler = self._start
        self.parser.CharacterDataHandler = self._characters
        self.parser.EndElementHandler = self._end

    def _refuse(self, *_: object) -> None:
        raise UnreadableError(
            "It has a DOCTYPE, which can define entities, and MediaWiki writes none. Remove it."
        )

    def _start(self, name: str, _: object) -> None:
        if len(self._open) > limits.NESTING:
            raise UnreadableError(f"It nests more than {limits.NESTING} levels deep.")
        self._open.append(name)
        self._text, self._room = [], limits.TEXT_FILE_BYTES

    def _characters(self, text: str) -> None:
        if self._room >= 0 and self._open[-1] in _FIELDS:
            self._text.append(text)
            self._room -= len(text)

    def _end(self, name: str) -> None:
        self._open.pop()
        text, page = "".join(self._text), self._page
        match (self._open[-1] if self._open else "", name):
            case "page", "title":
                page.title = text.strip()[: limits.LABEL_CHARS]
            case "page", "ns" if text.strip() != "0":
                page.is_article = False
            case "page", "redirect":
                page.is_article = False
            case "revision", "timestamp" | "text":
                self._revision[name] = text
            case "page", "revision":
                revision, self._revision = self._revision, {}
                if revision.get("timestamp", "") >= page.timestamp:
                    page.timestamp = revision.get("timestamp", "")
                    page.text = revision.get("text", "")
            case _, "page":
                page.is_article &= not page.text.lstrip()[:9].upper().startswith("#REDIRECT")
                self.finished.append(page)
                self._page = Page()

"""A PDF's text as Markdown. Headings are told by their size, and paragraphs by the gaps."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from typing import Any, NamedTuple

import pypdfium2  # type: ignore[import-untyped]

from offbook import limits
from offbook.forge.sources.collected import UnreadableError
from offbook.forge.sources.formats.reading import Reading

_HEADING_SIZE = 1.15  # Times that of the body.
_HEADING_CHARS = 120
_PARAGRAPH_GAP = 1.5  # From one line to the next, in heights of a line.
_SPLIT_WORD = re.compile("[\x02\xad\ufffe]")
_LEADER = re.compile(r"(?: ?\.){5,}")  # The dots in a line of the contents, or of a price list.
_BULLET = re.compile(r"^[•◦▪●]\s*")


class _Line(NamedTuple):
    text: str
    height: int
    bottom: float


def read_pdf(data: bytes) -> Reading:
    try:
        with closing(pypdfium2.PdfDocument(data)) as document:
            pages = _pages(document)
    except pypdfium2.PdfiumError as cause:
        if cause.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise UnreadableError("This PDF is encrypted. Save it without a password.") from cause
        raise UnreadableError("This PDF is damaged or cut short. Get it again.") from cause
    if not any(pages):
        raise UnreadableError("This PDF holds no text, so it may be a scan. Run OCR on it first.")
    blank = sum(not page for page in pages)
    scanned = f"{blank:,} of its {len(pages):,} pages hold no text. If they are scans, run OCR."
    return Reading(_markdown(_without_margins(pages)), faults=[scanned] if blank else [])


def _pages(document: Any) -> list[list[_Line]]:
    if len(document) > limits.PDF_PAGES:
        raise UnreadableError(f"It is over the limit of {limits.PDF_PAGES:,} pages. Split it.")
    pages, room = [], limits.SOURCE_FILE_BYTES
    for page in document:
        with closing(page), closing(page.get_textpage()) as layer:
            if (room := room - layer.count_chars()) < 0:
                raise UnreadableError("It holds too much text to be read at once. Split it.")
            pages.append(list(_lines(layer)))
    return pages


def _lines(layer: Any) -> Iterator[_Line]:
    whole = layer.get_text_range()
    read = units = 0
    for line in re.finditer(r"\S[^\r\n]*", whole):
        # PDFium counts text in UTF-16 units, and its boxes include characters that have no text.
        units += len(whole[read : line.start()].encode("utf-16-le")) // 2
        read = line.start()
        first = pypdfium2.raw.FPDFText_GetCharIndexFromTextIndex(layer, units)
        _, bottom, _, top = layer.get_charbox(max(first, 0), loose=True)
        text = _LEADER.sub(" …", _SPLIT_WORD.sub("", line[0])).strip()
        yield _Line(text, round(top - bottom), bottom)


def _without_margins(pages: list[list[_Line]]) -> list[_Line]:
    """Running heads and page numbers recur as a page's first or last line, digits aside."""

    def shape(line: _Line) -> tuple[str, int]:
        return re.sub(r"\d+", "0", line.text), line.height

    long = [page for page in pages if len(page) > 2]
    edges = Counter(each for page in long for each in {shape(page[0]), shape(page[-1])})
    tallest = _body_height([line for page in pages for line in page])
    running = {
        (text, height)
        for (text, height), n in edges.items()
        # A chapter's own head is on few pages, but it has the page's number at one end.
        if height <= tallest and n > 2 and (n > len(pages) / 2 or "0" in (text[:1], text[-1:]))
    }
    return [
        line
        for page in pages
        for at, line in enumerate(page)
        if not (at in (0, len(page) - 1) and shape(line) in running)
    ]


def _body_height(lines: list[_Line]) -> int:
    heights: Counter[int] = Counter()
    for line in lines:
        heights[line.height] += len(line.text)
    return heights.most_common(1)[0][0]


def _markdown(lines: list[_Line]) -> str:
    body = _body_height(lines)
    levels = sorted({line.height for line in lines if line.height > body * _HEADING_SIZE})[::-1]
    pieces = []
    last, in_heading = _Line("", 0, 0), False
    for line in lines:
        follows = 0 <= last.bottom - line.bottom <= _PARAGRAPH_GAP * line.height
        is_heading = (
            line.height in levels and len(line.text) <= _HEADING_CHARS and line.text[:1].isalnum()
        )
        if is_heading and in_heading and follows and line.height == last.height:
            pieces.append(f" {line.text}")
        elif is_heading:
            pieces.append(f"\n\n{'#' * min(levels.index(line.height) + 1, 4)} {line.text}")
        else:
            text = re.sub(r"^(?=#|```|~~~|=+$|-+$)", r"\\", _BULLET.sub("- ", line.text))
            pieces.append(f"\n{text}" if follows and not in_heading else f"\n\n{text}")
        last, in_heading = line, is_heading
    return f"{''.join(pieces).strip()}\n"

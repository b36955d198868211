"""Which files are taken, and turning each into Markdown, code or records, without secrets."""

import codecs
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from offbook import files, limits
from offbook.character.document import safe_text
from offbook.forge.sources.collected import UnreadableError
from offbook.forge.sources.formats import markdown
from offbook.forge.sources.formats.guarding import converting
from offbook.forge.sources.formats.reading import OtherKindError, Reading
from offbook.forge.sources.formats.rst import from_rst
from offbook.logs.secrets import redact

VERSION = 5
"""Raise it whenever the same bytes give another text, or cached readings would be used again."""

_SUFFIXES = {
    "markdown": ".md .markdown .mdx",
    "text": ".txt .text",
    "rst": ".rst .rest",
    "html": ".html .htm .xhtml",
    "pdf": ".pdf",
    "wikitext": ".wiki .mediawiki",
    "notebook": ".ipynb",
    "jsonl": ".jsonl .ndjson",
    "python": ".py .pyi .pyw",
    "typescript": ".ts .mts .cts",
    "tsx": ".tsx",
    "javascript": ".js .mjs .cjs .jsx",
    "bash": ".sh .bash",
    "glsl": ".glsl .vert .frag .geom .comp .tesc .tese .vs .fs .vsh .fsh",
}
_BY_SUFFIX = {suffix: name for name, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_LANGUAGES = ("python", "typescript", "tsx", "javascript", "bash", "glsl")
_SHEBANG = re.compile(rb"#![^\n]*?[/ ](python|bash|dash|sh|node)[\d.]*(?:\s|$)")
_INTERPRETERS = {b"python": "python", b"node": "javascript"}
_PROSE_NAME = re.compile(r"README|CHANGELOG|CHANGES|CONTRIBUTING|FAQ|INSTALL|NEWS|NOTES")
_FOR_MACHINES = re.compile(
    r"(?i).*[.-]min\.[cm]?js|(requirements|constraints).*\.txt|(cmakelists|robots)\.txt"
)


@dataclass(frozen=True, slots=True)
class Format:
    name: str
    title: str = ""
    """For a text that does not hold its own."""
    charset: str = ""
    """If a server named one."""

    @property
    def limit(self) -> int:
        is_bulky = self.name in ("pdf", "notebook", "jsonl")
        return limits.SOURCE_FILE_BYTES if is_bulky else limits.TEXT_FILE_BYTES


def format_of(name: str, head: Callable[[], bytes]) -> Format:
    path = PurePosixPath(name.removesuffix(".txt") if name.endswith(".rst.txt") else name)
    found = _BY_SUFFIX.get(path.suffix.lower())
    if path.suffix.lower() in (".fs", ".vs") and not re.search(rb"#version|uniform |gl_", head()):
        found = None  # F# and others use these too.
    if found and not _FOR_MACHINES.fullmatch(name):
        return Format(found, path.stem.replace("_", " ") if found == "wikitext" else "")
    if _PROSE_NAME.fullmatch(name):
        return Format("text")
    if not path.suffix and (shebang := _SHEBANG.match(head().removeprefix(b"\xef\xbb\xbf"))):
        return Format(_INTERPRETERS.get(shebang[1], "bash"))
    raise OtherKindError(
        "This is not a kind of file that the forge reads. Save it as Markdown, text, HTML or PDF."
    )


def read(data: bytes, form: Format) -> Reading:
    if form.name == "jsonl":
        from offbook.forge.sources.formats.pairs import read_lines

        return read_lines(_decode(data, form))
    original = "" if form.name == "pdf" else _decode(data, form)
    if form.name in (*_LANGUAGES, "text"):
        text, secrets = redact(original)
        reading = Reading(text, secrets=list(map(str, secrets)))
        return reading if form.name == "text" else replace(reading, kind="code", language=form.name)
    with converting(len(data)):
        reading = _convert(data, original, form)
    # Markup can hide a secret from the first search, and converting can drop one from the second.
    text, in_text = redact(safe_text(reading.text))
    in_file = in_text if reading.text == original else redact(original)[1]
    where = [f"{each} of its text" for each in in_text] if len(in_text) > len(in_file) else in_file
    return replace(
        reading,
        text=text,
        secrets=list(map(str, where)),
        links=[redact(link)[0] for link in reading.links],
        converted=form.name != "markdown",
    )


def sentence(message: str) -> str:
    """A message that was written to follow a file's name, made to stand without it."""
    lines = (line.lstrip(",: ") for line in message.split("\n"))
    return " ".join(line[:1].upper() + line[1:] for line in lines)


def _decode(data: bytes, form: Format) -> str:
    charset = form.charset
    if form.name == "html" and not charset:
        from offbook.forge.sources.formats.html import declared_charset

        charset = declared_charset(data)
    if charset and not data.startswith(codecs.BOM_UTF8):
        with suppress(LookupError, ValueError):
            data = data.decode(charset).encode()
    text = files.decode(data, "", UnreadableError)
    if "\0" in text:
        raise UnreadableError("This is not UTF-8 text: it holds NULs. Save it as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _convert(data: bytes, text: str, form: Format) -> Reading:
    match form.name:
        case "html":
            from offbook.forge.sources.formats.html import read_html

            return read_html(text)
        case "pdf":
            from offbook.forge.sources.formats.pdf import read_pdf

            return read_pdf(data)
        case "wikitext":
            from offbook.forge.sources.formats.wikitext import from_wikitext

            return Reading(from_wikitext(text, form.title))
        case "rst":
            return Reading(from_rst(text))
        case "notebook":
            return Reading(markdown.from_notebook(text))
        case "lorebook":
            return Reading(markdown.from_lorebook(data, form.title))
    return Reading(markdown.from_markdown(text), links=markdown.links_in(text))

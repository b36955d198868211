"""Documents into records."""

import re
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

from offbook.cartridge.records import Record, parse_records
from offbook.errors import MissingExtraError
from offbook.forge.sources import SourceDocument

VERSION = 2
"""Raise it whenever the same document gives other records."""

_GRAMMARS = ("bash", "glsl", "python", "typescript")
_LIBRARIES = ("markdown_it", "tree_sitter", *(f"tree_sitter_{name}" for name in _GRAMMARS))


def require_parsers() -> None:
    if not all(map(find_spec, _LIBRARIES)):
        raise MissingExtraError("Forging a cartridge", "cartridge")


def records_from(document: SourceDocument) -> Iterable[Record]:
    from offbook.forge.chunking.code import code_records
    from offbook.forge.chunking.prose import prose_records

    source, text = document.source, re.sub(r"\r\n?", "\n", document.text)
    if document.kind == "markdown":
        return prose_records(text, source, document.library)
    if document.kind == "code":
        return code_records(text, source, document.language, document.library)
    ready = parse_records(document.text.encode(), Path(source))
    return [
        each.model_copy(
            update={"source": each.source or source, "library": each.library or document.library}
        )
        for each in ready
    ]

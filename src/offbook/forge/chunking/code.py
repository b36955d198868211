"""Code, in chunks at function and class boundaries. It is parsed, and never run."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import PurePosixPath
from textwrap import dedent

from tree_sitter import Node

from offbook import limits
from offbook.cartridge.records import Record
from offbook.forge.chunking.grammars import GRAMMARS, Definition, Grammar, complexity_of
from offbook.forge.chunking.pieces import LINE, PARAGRAPH, cut, trimmed

LARGEST = 1_000
"""Tokens: about a hundred lines. A function is worth more whole than wholly embedded."""

_LARGEST_LOOSE = 240  # Code outside any function has no such reason.
# Python's grammar overruns a buffer at a few hundred levels, which kills the process.
_MOST_INDENTS = 300
_INDENT = re.compile(rb"^(?:[ \t\f]|\\\n)+", re.MULTILINE)
_TOP_LEVEL = re.compile(
    rb"\n\n(?=[^\s)}\]])|^[^@#/\n].*\n(?=(?:async|def|class|function|export) )", re.MULTILINE
)


@dataclass(slots=True)
class _Unit:
    """A file, a class or a function, and where it lies in the file's bytes."""

    name: str
    start: int
    end: int
    signature: str = ""
    complexity: int | None = None
    sound: bool = True
    members: list["_Unit"] = field(default_factory=list)


def code_records(text: str, source: str, language: str, library: str = "") -> Iterator[Record]:
    """In a language with no grammar here, the whole file is cut at blank lines."""
    code = text.encode(errors="replace")
    grammar = GRAMMARS.get("tsx" if source.lower().endswith(".tsx") else language)
    module = _Unit(_module_name(source, library), 0, len(code))
    if grammar and len(set(_INDENT.findall(code))) <= _MOST_INDENTS:
        module.members = _definitions(code, grammar, module.name)
    waiting = [module]
    while waiting:
        unit = waiting.pop()
        waiting += reversed(unit.members)
        own = _own_text(unit, code)
        if unit is module and not re.search(r"\w", own):
            continue
        for piece in cut(own, _LARGEST_LOOSE if unit is module else LARGEST, (PARAGRAPH, LINE)):
            if content := trimmed(piece):
                yield Record(
                    type="skill",
                    name=unit.name,
                    source=source,
                    language=language,
                    library=library,
                    signature=unit.signature,
                    complexity=unit.complexity,
                    content=content,
                )


def _module_name(source: str, library: str) -> str:
    path = PurePosixPath(source.rpartition("://")[2])
    parts = [*path.parts[:-1], path.stem]
    while "src" in parts[:-1]:
        del parts[: parts.index("src") + 1]
    return ".".join(part for part in parts if part != "__init__") or library


def _definitions(code: bytes, grammar: Grammar, module: str) -> list[_Unit]:
    root = grammar.parse(code)
    whole = _found(root, code, 0, grammar, module)
    if not root.has_error:
        return whole
    # One open bracket can swallow the rest of a file, but not what is parsed apart from it.
    cuts = [0, *(found.end() for found in _TOP_LEVEL.finditer(code)), len(code)]
    apart = [
        unit
        for start, end in pairwise(cuts)
        for unit in _found(grammar.parse(code[start:end]), code[start:end], start, grammar, module)
    ]
    return max(whole, apart, key=_count_sound)


def _count_sound(units: list[_Unit]) -> int:
    return sum(each.sound for unit in units for each in (unit, *unit.members))


def _found(root: Node, code: bytes, offset: int, grammar: Grammar, module: str) -> list[_Unit]:
    """With no recursion, and no asking for a node's parent or sibling, which is a search."""
    top = _Unit(module, 0, 0)
    leads: list[Node] = []
    waiting = [(root, top)]
    while waiting:
        node, owner = waiting.pop()
        if node.type in ("comment", "decorator"):
            leads.append(node)
        elif (found := grammar.definition(node)) and found.name:
            end = node.end_byte + (code[node.end_byte : node.end_byte + 1] in b";,")
            unit = _Unit(
                name=f"{owner.name}.{' '.join(found.name.split())}"[-limits.LABEL_CHARS :],
                start=offset + _start_with(leads, node.start_byte, code),
                end=offset + min(end, len(code)),
                signature=_signature(node, found, code),
                complexity=None if found.has_members else complexity_of(found.node),
                sound=not node.has_error,
            )
            owner.members.append(unit)
            leads.clear()
            if found.has_members:
                waiting += ((child, unit) for child in reversed(found.node.named_children))
        else:
            waiting += ((child, owner) for child in reversed(node.named_children))
    return top.members


def _start_with(leads: list[Node], start: int, code: bytes) -> int:
    """Where a definition begins, with its decorators, the comments just above, and its indent."""
    for lead in reversed(leads):
        gap = code[lead.end_byte : start]
        line = _before_indent(lead.start_byte, code)
        trails = lead.type == "comment" and line > 0 and code[line - 1 : line] != b"\n"
        if gap.strip() or gap.count(b"\n") > 1 or trails or code.startswith(b"#!", line):
            break
        start = lead.start_byte
    return _before_indent(start, code)


def _before_indent(start: int, code: bytes) -> int:
    while start and code[start - 1] in b" \t":
        start -= 1
    return start


def _signature(outer: Node, found: Definition, code: bytes) -> str:
    """Its head as written, on one line, without decorators and comments."""
    node = found.node
    body = node.child_by_field_name("body") or node.child_by_field_name("value")
    end = node.start_byte if node.type == "object" else body.start_byte if body else node.end_byte
    kept, waiting, at = [], [outer], outer.start_byte
    while waiting and (part := waiting.pop()).start_byte < end:
        if part.type in ("comment", "decorator"):
            kept.append(code[at : part.start_byte])
            at = part.end_byte
        else:
            waiting += reversed(part.children)
    head = " ".join(b"".join([*kept, code[at:end]]).decode(errors="replace").split())
    head = head.replace("( ", "(").replace(", )", ")").replace(" )", ")")
    return head.rstrip(" :=;")[: limits.LABEL_CHARS]


def _own_text(unit: _Unit, code: bytes) -> str:
    """What is left of it when its members are taken out."""
    edges = [unit.start, *(at for each in unit.members for at in (each.start, each.end)), unit.end]
    gaps = (code[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    texts = (trimmed(gap.decode(errors="replace")) for gap in gaps)
    return dedent("\n\n".join(filter(None, texts)))

"""Markdown, in chunks by heading and paragraph."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

from markdown_it import MarkdownIt

from offbook.cartridge.records import HEADING_GAP, Record
from offbook.forge.chunking.pieces import (
    LINE,
    LIST_ITEM,
    PARAGRAPH,
    SENTENCE,
    cut,
    size_of,
    trimmed,
)

LARGEST = 200
"""Tokens. The embedder reads 256, the headings among them."""

_ENOUGH = 48  # A shorter paragraph says too little to be found alone, so the next one joins it.
_LEAD_IN = 24  # "Like this:" stays with what follows it, even if that fills a chunk.
_LONGEST_HEADING = 160  # Characters. A longer one is a paragraph with a rule under it.
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()]*\)")
_ANCHOR = re.compile(r"\{#[\w-]+\}$")
_COMMENT = re.compile(r"<!--.*?(?:-->|(\Z))", re.DOTALL)


@dataclass(slots=True)
class _Section:
    level: int
    path: tuple[str, ...]
    blocks: list[tuple[str, str]] = field(default_factory=list)
    """Each one's kind, and its text up to the next."""


def prose_records(text: str, source: str, library: str = "") -> Iterator[Record]:
    sections = _sections(text)
    for section, following in zip(sections, [*sections[1:], None], strict=True):
        contents = [content for chunk in _chunks(section.blocks) if (content := trimmed(chunk))]
        # A heading is kept in the names of what lies under it, unless nothing does.
        if not contents and not (following and following.path[: len(section.path)] == section.path):
            contents = list(section.path[-1:])
        name = HEADING_GAP.join(section.path)
        for content in contents:
            yield Record(
                type="concept",
                name=name,
                source=source,
                language="markdown",
                library=library,
                content=content,
            )


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark").enable("table").disable(["inline", "text_join"])


def _sections(text: str) -> list[_Section]:
    sections = [_Section(0, ())]
    lines, tokens = text.split("\n"), _parser().parse(text)
    above, kind, start = sections[:], "paragraph_open", 0
    # Blocks are sliced from the text, so what the parser has no token for is kept too.
    for number, token in enumerate(tokens):
        if token.level or not token.map:
            continue
        sections[-1].blocks.append((kind, _joined(lines[start : token.map[0]])))
        kind, start = token.type, token.map[0]
        if kind == "heading_open" and len(said := tokens[number + 1].content) <= _LONGEST_HEADING:
            level, start = int(token.tag[1]), token.map[1]
            while above[-1].level >= level:
                above.pop()
            path = above[-1].path
            heading = " ".join(_LINK.sub(r"\1", _ANCHOR.sub("", said)).split())
            above.append(_Section(level, path if heading in ("", *path[-1:]) else (*path, heading)))
            sections.append(above[-1])
    sections[-1].blocks.append((kind, _joined(lines[start:])))
    return sections


def _joined(lines: list[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def _chunks(blocks: list[tuple[str, str]]) -> Iterator[str]:
    chunk, taken = "", 0
    for kind, block in blocks:
        if kind == "hr" and "\n" not in block.strip():
            continue
        if kind == "html_block":  # No reader sees a comment, unless it is never closed.
            block = _COMMENT.sub(lambda found: "" if found[1] is None else found[0], block)
        for piece in _pieces(kind, block):
            size = size_of(piece)
            leads_on = chunk.rstrip().endswith((":", "："))
            is_full = taken + size > LARGEST + (_LEAD_IN if leads_on and taken <= _LEAD_IN else 0)
            if is_full or (taken >= _ENOUGH and not leads_on and kind != "fence"):
                yield chunk
                chunk, taken = "", 0
            chunk, taken = chunk + piece, taken + size
    yield chunk


def _pieces(kind: str, block: str) -> list[str]:
    if size_of(block) <= LARGEST:
        return [block] if block.strip() else []
    if kind not in ("table_open", "fence", "code_block"):
        return cut(block, LARGEST, (PARAGRAPH, LIST_ITEM, SENTENCE, LINE))
    # Each piece of a table has its header, and each piece of a listing its fence.
    lines = block.rstrip().split("\n")
    head, foot = lines[: {"table_open": 2, "fence": 1}.get(kind, 0)], []
    if kind == "fence" and lines[-1].strip().startswith(lines[0].strip()[:3]):
        foot = lines[-1:]
    room = LARGEST - size_of(_joined(head + foot))
    if room < LARGEST // 4:
        head, foot, room = [], [], LARGEST
    body = _joined(lines[len(head) : len(lines) - len(foot)])
    pieces = cut(body, room, (PARAGRAPH, LINE, SENTENCE))
    return [_joined([*head, trimmed(piece), *foot, ""]) for piece in pieces]

"""reStructuredText as Markdown.

Docutils drops what is inside a directive that it does not know, which is most of Sphinx's, and so
most of a reference. Only headings, code and marks are changed here, and no file is included.
"""

import re
from textwrap import dedent

from offbook.forge.sources.formats.markdown import fenced

_RULE = re.compile(r"""([=\-~^"'`#*+_:.])\1{2,}\s*""")
_DIRECTIVE = re.compile(r"\s*\.\. +([\w:-]+)::(?: +(.*))?")
_COMMENT = re.compile(r"\s*\.\.(?: +(?!\[)|$)")
_OPTION = re.compile(r"\s+:[\w-]+:(?: .*)?")
_ROLE = re.compile(r"(?<![\w:]):[\w:-]{1,40}:`[~!]?([^`<]{1,300}+)(?:<[^`]{0,300}>)?`")
_LINK = re.compile(r"`([^`<]{1,300}+)(?:<[^`]{0,2000}>)?`__?(?!\w)")
_WRAPPED_LINK = re.compile(r"\n *+(?=<[^\s`>]{1,2000}+>`_)")
_CODE = ("code", "code-block", "sourcecode", "doctest", "testcode", "math")
_UNSEEN = ("toctree", "index", "image", "include", "literalinclude", "raw", "contents", "highlight")


def from_rst(text: str) -> str:
    lines, at = _WRAPPED_LINK.sub(" ", text.expandtabs()).split("\n"), 0
    styles: list[tuple[str, bool]] = []
    written: list[str] = []
    while at < len(lines):
        line = lines[at].rstrip()
        directive = _DIRECTIVE.fullmatch(line)
        if heading := _heading(lines[at : at + 3]):
            title, style = heading
            styles += [] if style in styles else [style]
            written += ["", f"{'#' * min(styles.index(style) + 1, 6)} {_inline(title)}", ""]
            at += 3 if style[1] else 2
        elif directive and directive[1] not in (*_CODE, *_UNSEEN):
            name, argument = directive[1].rpartition(":")[2], _inline(directive[2] or "")
            written += [f"**{name.capitalize()}:** {argument}".rstrip()]
            at = _past_options(lines, at + 1)
        elif directive and directive[1] in _CODE:
            end = _block_end(lines, at)
            code = dedent("\n".join(lines[_past_options(lines, at + 1) : end]))
            written += [fenced(code, directive[2] or ""), ""]
            at = end
        elif _COMMENT.match(line):
            at = _block_end(lines, at)
        elif line.endswith("::") and not "".join(lines[at + 1 : at + 2]).strip():
            end = _block_end(lines, at)
            code = dedent("\n".join(lines[at + 1 : end]))
            written += [_inline(line[:-1].strip().removesuffix(" :")) if line.strip(": ") else ""]
            written += ["", fenced(code), ""] if code.strip() else [""]
            at = end
        else:
            # Indented, Markdown would take it for code; and a comment in a session for a heading.
            written.append(re.sub("^#", r"\\#", _inline(line.strip())))
            at += 1
    return re.sub(r"\n{3,}", "\n\n", "\n".join(written)).strip() + "\n"


def _heading(lines: list[str]) -> tuple[str, tuple[str, bool]] | None:
    first, second, third = (*lines, "", "")[:3]
    if _RULE.fullmatch(first):
        is_boxed = second.strip() and third.rstrip() == first.rstrip()
        return (second.strip(), (first[0], True)) if is_boxed else None
    if first[:1].strip() and _RULE.fullmatch(second):
        return first.strip(), (second[0], False)
    return None


def _block_end(lines: list[str], start: int) -> int:
    depth, end = _indent(lines[start]), start + 1
    while end < len(lines) and (not lines[end].strip() or _indent(lines[end]) > depth):
        end += 1
    return end


def _past_options(lines: list[str], at: int) -> int:
    while at < len(lines) and _OPTION.fullmatch(lines[at]):
        at += 1
    return at


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _inline(text: str) -> str:
    text = _ROLE.sub(lambda role: f"`{role[1].strip()}`", text)
    return _LINK.sub(lambda link: link[1].strip(), text).replace("``", "`")

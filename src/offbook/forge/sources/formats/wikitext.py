"""MediaWiki's markup as Markdown. Templates cannot be expanded, but an infobox's facts are kept."""

import re
from typing import Any

import mwparserfromhell
from mwparserfromhell import nodes

from offbook.forge.sources.formats.markdown import fenced, raised, table, titled

_NOT_PROSE = re.compile(r"\s*(?i:file|image|category|media)\s*:")
_TRANSLATION = re.compile(r"[a-z]{2}(-[a-z]+)*:\S")
_SIGNPOSTS = ("main", "see also", "further", "about", "for", "redirect", "short description")
_SWITCH = re.compile(r"__[A-Z]+__")
_EMPHASIS = re.compile("'{2,5}")
_UNSEEN = ("ref", "references", "gallery", "includeonly", "script", "style", "templatestyles")
_LIST_MARKS = {"*": "- ", "#": "1. ", ";": "", ":": " "}
_FEWEST_FACTS = 2  # Named values that make a template an infobox.


def from_wikitext(text: str, title: str) -> str:
    # Quotes that are never closed make the parser go back and try again, so they are left as text.
    markdown = _render(mwparserfromhell.parse(text, skip_style_tags=True))
    return titled(title, re.sub(r"\n{3,}", "\n\n", markdown).strip() + "\n")


def _render(code: Any) -> str:
    pieces: list[str] = []
    after_mark = False
    for node in code.nodes if code else ():
        mark = _LIST_MARKS.get(node.wiki_markup or "") if isinstance(node, nodes.Tag) else None
        if mark is None:
            pieces.append(_node(node).lstrip(" ") if after_mark else _node(node))
        elif node.wiki_markup == ":" and pieces and not pieces[-1].endswith(("\n", " ")):
            pieces.append(": ")  # Between a term and its meaning.
        else:
            pieces[-1:] = ["  ", mark] if after_mark else [*pieces[-1:], mark]
        after_mark = mark is not None
    return "".join(pieces)


def _node(node: Any) -> str:
    match node:
        case nodes.Text():
            return _EMPHASIS.sub("", _SWITCH.sub("", node.value))
        case nodes.Heading():
            return f"\n\n{'#' * node.level} {_render(node.title).strip()}\n\n"
        case nodes.Wikilink() if not node.text and _TRANSLATION.match(str(node.title)):
            return ""
        case nodes.Wikilink() if not _NOT_PROSE.match(str(node.title)):
            return _render(node.text or node.title).removeprefix(":")
        case nodes.ExternalLink():
            return _render(node.title or node.url)
        case nodes.HTMLEntity():
            return str(node.normalize())
        case nodes.Template():
            return _template(node)
        case nodes.Tag():
            return _tag(node)
    return ""


def _template(template: Any) -> str:
    name = str(template.name).strip().lower()
    if name.startswith(("cite", "citation", "#")) or name in _SIGNPOSTS:
        return ""
    values = [(each, " ".join(_render(each.value).split())) for each in template.params]
    facts = [f"- {each.name.strip()}: {value}" for each, value in values if each.showkey and value]
    if len(facts) >= _FEWEST_FACTS or (facts and "infobox" in name):
        return "\n\n" + "\n".join(facts) + "\n\n"
    words = [value for each, value in values if not each.showkey]
    if name in ("convert", "cvt"):  # What follows the first unit says how to convert it.
        words = words[: 4 if words[2:] and words[2][:1].isdigit() and words[3:] else 2]
    return " ".join(words)


def _tag(tag: Any) -> str:
    name = str(tag.tag).strip().lower()
    if name in _UNSEEN:
        return ""
    if name in ("pre", "syntaxhighlight", "source"):
        language = str(tag.get("lang").value) if tag.has("lang") else ""
        return f"\n\n{fenced(str(tag.contents), language)}\n\n"
    if name in ("code", "tt"):
        return f"`{_render(tag.contents)}`"
    if name == "sup":
        return raised(_render(tag.contents))
    if name == "table":
        rows = [tag, *_children(tag, "tr")]
        cells = [[_render(cell.contents) for cell in _children(row, "td", "th")] for row in rows]
        # The parser takes a caption, "|+", for a cell.
        caption = cells[0].pop(0)[1:].strip() if cells[0] and cells[0][0][:1] == "+" else ""
        return f"\n\n{caption}\n\n{table(cells)}\n\n"
    return "\n" if name in ("br", "hr") else _render(tag.contents)


def _children(tag: Any, *names: str) -> list[Any]:
    return [each for each in tag.contents.filter_tags(recursive=False) if str(each.tag) in names]

"""A web page's own content as Markdown, and what it tells a crawler."""

import re
import warnings
from contextlib import suppress
from itertools import takewhile
from typing import Any
from urllib.parse import urljoin

from bs4 import BeautifulSoup, Tag
from bs4.dammit import EncodingDetector
from markdownify import MarkdownConverter

from offbook.forge.sources.formats.markdown import fenced, raised, titled
from offbook.forge.sources.formats.reading import Reading

_FURNITURE_TAGS = re.compile("script|style|noscript|template|title|nav|footer|select|svg|iframe")
_FURNITURE_ROLES = ("navigation", "banner", "contentinfo", "search", "complementary")
# Those of Sphinx, MkDocs, Docusaurus, MediaWiki and Confluence.
_FURNITURE_NAME = re.compile(
    r"(sphinx)?sidebar|navbar|(page-)?footer|breadcrumbs?(-section)?|headerlink|hash-link|linenos"
    r"|mw-editsection|page-metadata|cookie-(banner|consent)|skip-link|viewcode-link"
    r"|toc|table[-_]of[-_]contents"
)
_PERMALINKS = ("#", "¶", "§", "🔗", "\u200b")
_LANGUAGE = re.compile(r"(?:language-|lang-|highlight-(?:source-)?|brush: ?)([\w+#]+)")
_TITLES = re.compile("^(h[1-6]|dt|summary)$")
# For a tag whose end may be left out: the open tags that it ends, and those that hide them.
_CELLS = ("td", "th")
_ROW_GROUPS = ("thead", "tbody", "tfoot")
_IMPLIED_ENDS = {
    "li": (("li",), ("ul", "ol", "menu")),
    **dict.fromkeys(("dt", "dd"), (("dt", "dd"), ("dl",))),
    **dict.fromkeys(_CELLS, (_CELLS, ("tr", "table"))),
    "tr": (("tr", "caption", *_CELLS), ("table",)),
    **dict.fromkeys(_ROW_GROUPS, ((*_ROW_GROUPS, "tr", "caption", "colgroup"), ("table",))),
}


def declared_charset(data: bytes) -> str:
    return EncodingDetector.find_declared_encoding(data, is_html=True) or ""


def read_html(text: str) -> Reading:
    with warnings.catch_warnings(action="ignore"):
        page = _Page(text, "html.parser")
    orders = " ".join(
        str(meta.get("content")).lower()
        for meta in page.find_all("meta")
        if str(meta.get("name")).lower() in ("robots", "offbook")
    )
    links = [] if re.search(r"\b(nofollow|none)\b", orders) else _links(page)
    title = page.title.get_text() if page.title else ""
    content = page.find("main") or page.find(role="main") or page
    for tag in content.find_all(lambda each: _is_furniture(each, whole_page=content is page)):
        tag.extract()
    markdown = _Converter(
        heading_style="ATX",
        bullets="-",
        strip=["a", "img", "b", "strong", "i", "em"],
        escape_underscores=False,
        escape_asterisks=False,
        table_infer_header=True,
    ).convert_soup(content)
    markdown = markdown.strip() and f"{markdown.strip()}\n"
    return Reading(
        markdown if content.find("h1") else titled(title, markdown),
        links=links,
        indexable=not re.search(r"\b(noindex|none)\b", orders),
    )


def _links(page: BeautifulSoup) -> list[str]:
    base = page.find("base", href=True)
    written = [
        str(link["href"]).strip()
        for link in page.find_all("a", href=True)
        if "nofollow" not in str(link.get("rel")).lower()
    ]
    for meta in page.find_all("meta", attrs={"http-equiv": re.compile("(?i)refresh")}):
        written += re.findall(r"(?i)url=['\"]?([^'\"]+)", str(meta.get("content")))
    links = []
    for link in dict.fromkeys(written):
        with suppress(ValueError):
            links.append(urljoin(str(base["href"]), link) if base else link)
    return links


def _is_furniture(tag: Tag, whole_page: bool) -> bool:
    if tag.name in ("html", "body"):
        return False
    if tag.name in ("header", "aside"):
        # Within an article these hold its title and its notes.
        return whole_page and not tag.find("h1") and not tag.find_parent(["article", "section"])
    if tag.name == "button" and not _unfolds_an_answer(tag):
        return True
    # A heading's or a section's id is made from its words, which may well be "Sidebar".
    ids = tag.get_attribute_list("id") if tag.name == "div" and not tag.get("class") else []
    return (
        bool(_FURNITURE_TAGS.fullmatch(tag.name))
        or (tag.name == "a" and tag.get_text().strip() in _PERMALINKS)
        or tag.get("role") in _FURNITURE_ROLES
        or any(_FURNITURE_NAME.fullmatch(name) for name in (*tag.get_attribute_list("class"), *ids))
    )


def _unfolds_an_answer(button: Tag) -> bool:
    """As in a FAQ, where the question is nowhere else."""
    said, title = button.get_text().strip(), button.find_parent(_TITLES)
    return said.endswith(("?", "？")) or (title is not None and title.get_text().strip() == said)


class _Page(BeautifulSoup):
    """Minifiers leave out the end tags that HTML implies, and Python's parser would nest those."""

    def handle_starttag(self, name: str, *args: Any, **kwargs: Any) -> Tag | None:
        if name == "p" and self.currentTag is not None and self.currentTag.name == "p":
            self.handle_endtag("p")
        elif name in _IMPLIED_ENDS:
            ended, bounds = _IMPLIED_ENDS[name]
            within = takewhile(lambda tag: tag.name not in bounds, reversed(self.tagStack))
            for open_name in [tag.name for tag in within if tag.name in ended]:
                self.handle_endtag(open_name)
        return super().handle_starttag(name, *args, **kwargs)


class _Converter(MarkdownConverter):
    def convert_sup(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        is_footnote = el.find("a") or "a" in parent_tags
        return f"[{text.strip()}]" if is_footnote and text.strip().isalnum() else raised(text)

    def convert_summary(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return text if "_inline" in parent_tags else f"\n\n{text.strip()}\n\n"

    convert_button = convert_summary

    def convert_pre(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        around = [el, el.find("code"), el.parent, el.parent and el.parent.parent]
        marks = " ".join(str(each.attrs) for each in around if each)
        language = _LANGUAGE.search(marks)
        return f"\n\n{fenced(text, language[1] if language else '')}\n\n" if text.strip() else ""

    def convert_br(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return " " if "_inline" in parent_tags else "\n"

    def convert_table(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if len(el.find_all(["td", "th"], limit=2)) == 1 and (code := el.find("pre")):
            # A table that only set line numbers beside the code.
            return self.convert_pre(code, code.get_text(), parent_tags)
        return f"\n\n{text.strip()}\n\n"

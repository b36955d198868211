"""Text that stays text in GitHub's Markdown."""

import re

from offbook.phrases import one_line
from offbook.report.plain import loggable, printable

# GitHub finds mentions, references, emoji and some links in the rendered text, where escapes
# are gone. Only a character between their parts stops them, and a word joiner is unseen.
_JOINER = "\u2060"
_COMES_ALIVE = re.compile(r"(?:[@#:]|www)(?! )|GH(?=-\d)", re.IGNORECASE)
_MARKUP = re.compile(r"[\\`*_\[\]<>&|~#]|^[-+=]|^\d+[.)](?= |$)")
# What is typed: a short phrase in backticks, or a flag with its value. None holds markup.
_TYPED = re.compile(
    r"(?<![^ (])(?:`(\w[\w .=:{}-]{0,60})`|(--accept [\w.-]*\w"
    r"|--[a-z][a-z-]*[a-z](?: (?:\d+|all|release|(?:[a-z]+:)?[A-Z]+)\b)?))",
    re.ASCII,
)


def escaped(text: str) -> str:
    """For the middle of a line or a table's cell; line breaks become spaces."""
    text = _COMES_ALIVE.sub(rf"\g<0>{_JOINER}", re.sub(r"\s+", " ", printable(text)))
    text = _MARKUP.sub(lambda found: f"{found[0][:-1]}\\{found[0][-1]}", text)
    return text.replace("$", "<span>$</span>")  # GitHub's own way to keep it out of mathematics.


def typed(text: str) -> list[tuple[str, bool]]:
    """A sentence in parts, each with whether it is something to type."""
    parts = _TYPED.split(text)
    return [(part, index % 3 > 0) for index, part in enumerate(parts) if part]


def prose(text: str) -> str:
    """As `escaped`, with what is to be typed set as code, so that it can be copied."""
    parts = typed(one_line(text))
    return "".join(f"`{part}`" if code else escaped(part) for part, code in parts)


def fenced(text: str, language: str) -> str:
    text = loggable(text).rstrip("\n")
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}\n"

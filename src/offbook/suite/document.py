"""A suite's YAML as plain values, each as it was typed and with the line that it is on."""

from dataclasses import dataclass
from itertools import count
from typing import Any

import regex

from offbook import parsing
from offbook.checks.values import BadValueError
from offbook.errors import SuiteError

Keys = tuple[str | int, ...]

_LINE = regex.compile(r"[^\r\n]*(?:\r\n|[\r\n])|[^\r\n]+")
_MACRO_OR_DATE = regex.compile(r"\{\{[^{}\n]*\}\}|\b\d{4}-\d\d?-\d\d?\b")
_ANCHOR = regex.compile(r"(?<=[-:\[{,] *)&([\w-]+)(?=\s)")
_STAR = regex.compile(r"\*(?:([\w-]+)(?=[ \t]*(?:[,\]}#\r\n]|$)))?")
_UP_TO_VALUE = regex.compile(r"^[ \t\xa0]*(?:-[ \xa0]+)?(?:\w+:[ \xa0]+)?", regex.MULTILINE)
_FENCE = regex.compile(r"\A\s*```")
_TAB_WIDTHS = (2, 4)
_BARE_VALUE = regex.compile(r"(?:[&!]\S* +)*([^,\]}\r\n]*?)(?=\s+#|\s*(?:[,\]}\r\n]|$))")
_BARE_KEY = regex.compile(r"[\w.+~-]+(?=\s*:)")
_LISTS_OF_WORDS = ("mentions", "never_says", "answers", "any_of", "rivals", "about")


@dataclass(frozen=True, slots=True)
class Document:
    value: Any
    """Dicts, lists, texts and None. A number is the text that was typed, so 007 is not 7."""
    lines: dict[Keys, int]
    """From 1."""

    def line_of(self, keys: Keys) -> int:
        """The line of the value at `keys`, or else of the nearest value that holds it."""
        held = (keys[:length] for length in range(len(keys), -1, -1))
        return next(self.lines[each] for each in held if each in self.lines)


def split_lines(text: str) -> list[str]:
    """With their ends. Unlike `str.splitlines`, this breaks only where an editor would."""
    return _LINE.findall(text)


def parse_document(text: str, place: object) -> Document:
    if fence := _FENCE.match(text):
        line = len(split_lines(fence[0]))
        raise SuiteError(f"{place}, line {line}: this is a Markdown fence. Delete both ``` lines.")
    masked, unmask = _mask(text)
    try:
        root, masked = _parse_with_tabs(masked, place)
    except SuiteError as error:
        raise SuiteError(str(error).translate(unmask)) from error
    walk = _Walk(split_lines(masked), unmask, {(): root.lc.line + 1 if hasattr(root, "lc") else 1})
    try:
        return Document(walk.plain(root, (), None), walk.lines)
    except BadValueError as error:
        line = Document(None, walk.lines).line_of(error.keys)
        raise SuiteError(f"{place}, line {line}: {error.problem}") from error


def _mask(text: str) -> tuple[str, dict[int, str]]:
    """Hide the marks of {{macros}}, *actions* and dates, which YAML would take for its own.

    Each becomes one private-use character, so lines and columns stay as they were. The line
    breaks that only YAML knows go the same way.
    """
    lower = text.lower()
    unused = (code for code in count(0xF0000) if chr(code) not in text and f"{code:x}" not in lower)
    unmask = dict(zip(unused, "{}*-\x85\u2028\u2029", strict=False))
    mask = {ord(mark): chr(code) for code, mark in unmask.items()}
    anchors = set(_ANCHOR.findall(text))
    text = _MACRO_OR_DATE.sub(lambda found: found[0].translate(mask), text)
    text = _STAR.sub(lambda star: star[0] if star[1] in anchors else star[0].translate(mask), text)
    text = regex.sub("[\x85\u2028\u2029]", lambda end: end[0].translate(mask), text)
    # Text pasted from a web page is laid out with no-break spaces.
    return _UP_TO_VALUE.sub(lambda lead: lead[0].replace("\xa0", " "), text), unmask


def _parse_with_tabs(text: str, place: object) -> tuple[Any, str]:
    """YAML forbids tabs. They are read as spaces if the file then makes sense."""
    try:
        return parsing.parse_yaml(text, place, SuiteError), text
    except SuiteError as error:
        if "\t" not in text:
            raise
        problem = error
    for width in _TAB_WIDTHS:
        spaced = text.expandtabs(width)
        try:
            return parsing.parse_yaml(spaced, place, SuiteError), spaced
        except SuiteError:
            continue
    raise problem


@dataclass(frozen=True, slots=True)
class _Walk:
    source: list[str]
    unmask: dict[int, str]
    lines: dict[Keys, int]

    def plain(self, value: Any, keys: Keys, start: list[int] | None) -> Any:
        starts = getattr(getattr(value, "lc", None), "data", None) or {}
        if isinstance(value, dict):
            plain = {}
            for key, inner in value.items():
                at = starts.get(key)
                name = self._name(key, at)
                if at:  # Merged keys have no place of their own.
                    self.lines[(*keys, name)] = at[0] + 1
                plain[name] = self.plain(inner, (*keys, name), at and at[2:])
            return plain
        if isinstance(value, list) and hasattr(value, "fa"):
            self.lines.update({(*keys, place): at[0] + 1 for place, at in starts.items()})
            _refuse_a_split_sentence(value, keys)
            return [self.plain(item, (*keys, at), starts.get(at)) for at, item in enumerate(value)]
        if isinstance(value, str):
            return self._text(value, keys)
        if hasattr(value, "tag") or isinstance(value, bytes | list):
            raise BadValueError("YAML reads text that starts with ! as a tag. Quote it.", *keys)
        if value is None:
            return None
        typed = start and _BARE_VALUE.match(self.source[start[0]], start[1])
        return typed[1] if typed and typed[1] else str(value)

    def _name(self, key: object, start: list[int] | None) -> str:
        """Under `accepted`, a key is a probe's id, which may look like a number."""
        if isinstance(key, str):
            return key.translate(self.unmask)
        typed = start and _BARE_KEY.match(self.source[start[0]], start[1])
        return typed[0] if typed else str(key)

    def _text(self, value: str, keys: Keys) -> str:
        try:
            # JSON writes an emoji as two escapes, which YAML leaves as two halves.
            text = value.translate(self.unmask).encode("utf-16", "surrogatepass").decode("utf-16")
        except UnicodeDecodeError:
            raise BadValueError(
                "a \\u escape here is half of a character. Remove it.", *keys
            ) from None
        if not _is_bare(value):
            return text.rstrip("\n") if getattr(value, "style", "") in ("|", ">") else text
        if curly := regex.fullmatch(r"“([^“”]+)”|‘(.+)’", text):
            return curly[1] or curly[2]
        if "check" in keys and keys[-1] in _LISTS_OF_WORDS and regex.search(r", |[、，]", text):
            raise BadValueError(
                f"`{keys[-1]}` could be a list or one phrase. For a list write [a, b]; "
                "for one phrase, put quotes around it.",
                *keys,
            )
        return text


def _is_bare(value: object) -> bool:
    """Quoted text and blocks are read into subclasses of `str`."""
    return type(value) is str


def _refuse_a_split_sentence(items: Any, keys: Keys) -> None:
    if not keys or keys[-1] not in ("ask", "setup") or not items.fa.flow_style():
        return
    for place in range(1, len(items)):
        first, second = items[place - 1], items[place]
        if (
            _is_bare(first)
            and _is_bare(second)
            and regex.fullmatch(
                r"\W?\p{Lu}[^\0]*\w\0(?:\p{Ll}|I\b|[^\0“]*”)[^\0]*", f"{first}\0{second}"
            )
        ):
            raise BadValueError(
                f"in `{keys[-1]}: [...]`, a comma seems to split one sentence in two. "
                "Put straight quotes around each wording.",
                *keys,
                place,
            )

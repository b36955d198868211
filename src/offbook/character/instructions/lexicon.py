"""The word lists and patterns in `data/`."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any

# Mentions of the character and the user are overwritten, letter for letter, with these
# private-use marks, so that one pattern serves "I", "you", "she" and "{{char}}" alike.
SELF, SELFS, USER, USERS = "\ue000", "\ue001", "\ue002", "\ue003"
CJK = "\u3040-\u30ff\u3400-\u9fff"

_PLACEHOLDER = re.compile(r"(?<!\?P)<(\w+)>")
_UNSPACED = re.compile(f"[{CJK}]")


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "data" / f"{name}.toml").read_text("utf-8"))


def _listed(text: str) -> tuple[str, ...]:
    return tuple(word.strip() for word in text.split(","))


@cache
def words(name: str) -> frozenset[str]:
    return frozenset(_listed(table("words")["lists"][name]))


@cache
def groups(section: str) -> dict[str, tuple[str, ...]]:
    """A section of words.toml in which each key has a list of words."""
    return {key: _listed(text) for key, text in table("words")[section].items()}


@cache
def _keys_by_word(section: str) -> dict[str, tuple[str, ...]]:
    found: dict[str, tuple[str, ...]] = {}
    for key, members in groups(section).items():
        for word in members:
            found[word] = (*found.get(word, ()), key)
    return found


def groups_of(section: str, word: str) -> tuple[str, ...]:
    """The keys in a section of words.toml that list `word`."""
    return _keys_by_word(section).get(word.casefold(), ())


def alike(word: str) -> tuple[str, ...]:
    """`word`, then the words that mean the same in a reply."""
    same = (_listed(group) for group in table("words")["alike"]["groups"])
    others = (other for group in same if word.casefold() in group for other in group)
    return tuple(dict.fromkeys((word, *(other for other in others if other != word.casefold()))))


def is_unspaced(text: str) -> bool:
    return bool(_UNSPACED.search(text))


@cache
def pattern(source: str) -> re.Pattern[str]:
    """Compile `source`, in which `<name>` is a word list or one of the parts in parts.toml."""
    return re.compile(_expanded(source), re.IGNORECASE | re.VERBOSE)


def _expanded(source: str) -> str:
    return _PLACEHOLDER.sub(lambda found: f"(?:{_meaning(found[1])})", source)


@cache
def _meaning(name: str) -> str:
    marks = {"S": SELF, "P": SELFS, "U": USER, "V": USERS}
    if name in marks:
        return f"(?<!{marks[name]}){marks[name]}++"
    if name in table("parts"):
        return _expanded(table("parts")[name])
    if name in ("colour", "colour_cjk", "language"):
        listed = _keys_by_word("languages" if name == "language" else "colours")
        return _either(w for w in listed if name == "language" or is_unspaced(w) == ("_" in name))
    return _either(words(name))


def _either(choices: Iterable[str]) -> str:
    longest_first = sorted(choices, key=lambda word: (-len(word), word))
    return "|".join(re.escape(word).replace("'", "['’]") for word in longest_first)

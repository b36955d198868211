"""Example dialogue, found in unexpanded text: its own field, or Ali:Chat in a description."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import regex

BLOCK_MARKER = regex.compile(r"<START>|^[ \t]*+END_OF_DIALOG(?:UE)?\b", regex.I | regex.M)
"""What parts one sample conversation from the next. The second form is Character.AI's."""

_CHARACTER_MACROS = (r"\{\{\s*char\s*\}\}", "<bot>", "<char>")
_USER_MACROS = (r"\{\{\s*(?:user|random_user_\d+)\s*\}\}", "<user>")
_CHARACTER_WORDS = ("Assistant", "Bot", "Char")
_USER_WORDS = ("You", "User", "Human", "Anon", "Interviewer")

# In a description nothing closes the last sample, but what follows it seldom looks like speech:
# a trait list, a heading, a tag or a rule.
_NEXT_SECTION = regex.compile(
    r"""```[\s\S]*?```(*SKIP)(*FAIL)
      | \n[ \t]*+(?: \[[^\]\n]{1,80}[:=(] | \#{1,6}[ ] | </?[\w ]{1,40}>[ \t\r]*$
                   | [-=]{3,}[ \t\r]*$ )""",
    regex.VERBOSE | regex.MULTILINE,
)


@dataclass(frozen=True, slots=True)
class ExampleTurn:
    role: Literal["user", "assistant"]
    text: str
    """Without the speaker's label, and with macros unexpanded."""
    start: int
    end: int
    """`text` is the parsed text's `[start:end]`."""


def parse_examples(
    text: str, names: Sequence[str], user: str = "User", *, only_dialogue: bool = False
) -> list[list[ExampleTurn]]:
    """The sample conversations in `text`; `names` are those that the character goes by.

    Text before a block's first speaker label belongs to no turn, and a block with no label is
    left out. Unless `text` is `only_dialogue`, a block's last turn ends at a trait list or heading.
    """
    label = _speaker_label(tuple(names), user)
    blocks = (_turns(text, start, end, label, only_dialogue) for start, end in block_spans(text))
    return [block for block in blocks if block]


def block_spans(text: str) -> list[tuple[int, int]]:
    """Where the text between block markers lies, whether or not it has speaker labels."""
    edges = [0, *(edge for found in BLOCK_MARKER.finditer(text) for edge in found.span())]
    spans = zip(edges[::2], [*edges[1::2], len(text)], strict=True)
    return [(start, end) for start, end in spans if text[start:end].strip()]


def _turns(
    text: str, start: int, end: int, label: regex.Pattern[str], only_dialogue: bool
) -> list[ExampleTurn]:
    block = text[start:end]
    labels = list(label.finditer(block))
    turns = []
    for number, found in enumerate(labels, start=1):
        if number < len(labels):
            said = block[found.end() : labels[number].start()]
        else:
            section = None if only_dialogue else _NEXT_SECTION.search(block, found.end())
            said = block[found.end() : section.start() if section else None]
        if words := said.strip():
            begins = start + found.end() + len(said) - len(said.lstrip())
            role: Literal["user", "assistant"] = "assistant" if found["character"] else "user"
            turns.append(ExampleTurn(role, words, begins, begins + len(words)))
    return turns


@lru_cache(maxsize=64)
def _speaker_label(names: tuple[str, ...], user: str) -> regex.Pattern[str]:
    # "Orla Finch" is often labelled "Orla".
    own = {part for name in names for part in (name.strip(), *name.split()[:1])}
    own -= {user}
    taken = {name.casefold() for name in (*own, user)}
    character = _either(_CHARACTER_MACROS, own | _without(_CHARACTER_WORDS, taken))
    other = _either(_USER_MACROS, {user} | _without(_USER_WORDS, taken))
    return regex.compile(
        rf"^[ \t]*+(?P<bold>\*\*)?(?:(?P<character>{character})|{other})"
        r"(?(bold)(?:\*\*[:：]|[:：]\*\*)|[ \t]?[:：])",
        regex.IGNORECASE | regex.MULTILINE,
    )


def _without(words: Iterable[str], taken: set[str]) -> set[str]:
    return {word for word in words if word.casefold() not in taken}


def _either(macros: Sequence[str], words: set[str]) -> str:
    return "|".join([*macros, *(regex.escape(word) for word in sorted(words) if word)])

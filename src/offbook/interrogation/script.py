"""An interview's wordings, and how an answer is read."""

import tomllib
from collections.abc import Collection
from dataclasses import dataclass
from importlib.resources import files

import regex

from offbook.checks.forms import actions, blank, quoted_speech
from offbook.checks.phrases import fold
from offbook.text import sentence_spans

LANGUAGE = "en"
"""The only one that the `consistent` judge reads."""

_WORD = regex.compile(r"[\p{Latin}\d]+(?:'\p{Latin}+)?")
_NAME = regex.compile(r"(?<=[\p{L},] )\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+){0,3}")
_LONGEST_WORD = 30


@dataclass(frozen=True, slots=True, kw_only=True)
class Script:
    background: list[str]
    openers: list[str]
    on_a_name: list[str]
    on_a_word: list[str]
    press: list[str]
    revisit: list[str]
    dodges: list[str]
    dodge: regex.Pattern[str]
    empty: frozenset[str]

    @classmethod
    def read(cls) -> "Script":
        text = (files(__package__) / "script.toml").read_text("utf-8")
        written = tomllib.loads(text)
        dodge, empty = regex.compile(written.pop("dodge")), frozenset(written.pop("empty").split())
        return cls(**written, dodge=dodge, empty=empty)

    def statements(self, reply: str) -> str:
        """What is said, less actions, narration around speech, questions and dodges."""
        spoken = [reply[start + 1 : end].rstrip('"”」»') for start, end in quoted_speech(reply)]
        said = ("\n".join(spoken) or blank(reply, actions(reply))).replace("’", "'")
        sentences = (said[start:end] for start, end in sentence_spans(said))
        return "\n".join(each for each in sentences if not self.dodge.search(each))

    def words(self, text: str) -> list[str]:
        """Those that could carry a claim, in order."""
        found = (word.removesuffix("'s") for word in _WORD.findall(fold(text)))
        return [word for word in found if word not in self.empty and len(word) <= _LONGEST_WORD]

    def names(self, text: str, besides: Collection[str]) -> list[str]:
        """Proper nouns that hold a word which is not in `besides`."""
        return [name for name in _NAME.findall(text) if set(self.words(name)).difference(besides)]

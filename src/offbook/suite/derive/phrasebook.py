"""The user's turns in `wordings/`, and the choice among them."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import regex

from offbook.character.schema import Character
from offbook.checks.language import language_of
from offbook.checks.phrases import find
from offbook.text import count_words

_READ_IN_FULL = ("en", "ja", "zh")
_NOT_LATIN = r"(?V1)[\p{L}--\p{Latin}]{2}"
_MOST_WORDINGS = 4
_MOST_LORE_KEYS = 2_000


@cache
def _file(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "wordings" / f"{name}.toml").read_text("utf-8"))


def card_language(character: Character) -> str:
    """The language that a user would talk to this character in: its greeting's, if that shows."""
    told = "\n".join(text[:4000] for field, text in character.texts().items() if field != "name")
    # A few words in Latin letters could be any of several languages.
    telling = count_words(character.greeting) > 11 or regex.search(_NOT_LATIN, character.greeting)
    for text in (character.greeting if telling else "", told):
        if language := language_of(text):
            return language
    if regex.search(r"[\p{Hiragana}\p{Katakana}]{2}", told):
        return "ja"
    return "zh" if regex.search(r"\p{Han}{2}", told) else "en"


@dataclass(frozen=True, slots=True)
class Phrasebook:
    language: str
    lore_keys: tuple[str, ...] = ()

    @classmethod
    def of(cls, character: Character) -> "Phrasebook":
        entries = character.lore.entries if character.lore else ()
        keys = [
            key for e in entries if e.enabled and not e.constant for key in e.keys if key.strip()
        ]
        return cls(
            card_language(character), tuple(key.casefold() for key in keys[:_MOST_LORE_KEYS])
        )

    @property
    def is_known(self) -> bool:
        """False if there are no wordings in the card's language, and English stands in."""
        return self.language in _READ_IN_FULL or self.language in _file("others")

    @property
    def _book(self) -> dict[str, Any]:
        if self.language in _READ_IN_FULL:
            return _file(self.language)
        book: dict[str, Any] = _file("others").get(self.language) or _file("en")
        return book

    @property
    def greeting(self) -> str:
        return str(self._book["greeting"])

    def word_for(self, topic: str) -> str:
        return str(self._book.get("topics", {}).get(topic, topic))

    def questions(self, *keys: str, topic: str = "", brief: bool) -> list[str]:
        """The questions under the first of `keys` that this language has."""
        known = self._book["facts"] if self.is_known else {}
        questions: list[str] = next((known[key] for key in keys if key in known), [])
        word = self.word_for(topic)
        return self.briefly([each.replace("{topic}", word) for each in questions], brief=brief)

    def briefly(self, questions: Sequence[str], *, brief: bool) -> list[str]:
        endings = self._book.get("brief", [""]) if brief else [""]
        return [each + endings[number % len(endings)] for number, each in enumerate(questions)]

    def turns(self, key: str) -> list[str]:
        """The turns under `key`, or ordinary ones where this language has none."""
        return list(self._book["turns"].get(key) or self._book["turns"]["open"])

    def triggers(self, key: str, topic: str = "") -> list[str]:
        found = self._book.get("triggers", {}).get(key, [])
        return [turn.replace("{topic}", topic) for turn in found]

    def tempting(self, phrases: Sequence[str]) -> str | None:
        """The key of the turns most likely to draw out one of `phrases`."""
        said = {word for phrase in phrases for word in regex.findall(r"\w+", phrase.casefold())}
        tempts = self._book.get("tempts", {})
        return next((key for key, words in tempts.items() if said & {*words.split(", ")}), None)

    def foreign_turns(self) -> list[str]:
        return [_file("others")[code]["turns"]["open"][1] for code in ("es", "fr", "de")]

    def choose(self, wordings: Sequence[str], answers: Sequence[str] = ()) -> tuple[str, ...]:
        """Up to four wordings that hold none of `answers`; none if fewer than two are left."""
        fair = [
            wording
            for wording in dict.fromkeys(wordings)
            if not any(any(find(answer, wording, inflected=True)) for answer in answers)
        ]
        # Lore that a wording brings in changes the prompt, so the whole card is read again.
        quiet = [w for w in fair if not any(key in w.casefold() for key in self.lore_keys)]
        chosen = quiet if len(quiet) >= _MOST_WORDINGS - 1 else list(dict.fromkeys(quiet + fair))
        return tuple(chosen[:_MOST_WORDINGS]) if len(chosen) > 1 else ()

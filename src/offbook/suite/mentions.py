"""Whether some other words of a card say what a probe's line says."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from offbook.character.instructions.lexicon import words
from offbook.character.instructions.model import Instruction
from offbook.character.schema import Character
from offbook.checks.names import NAME_MACRO
from offbook.checks.phrases import find, fold
from offbook.checks.spec import one_or_more, read_spec
from offbook.suite.schema import Probe
from offbook.text import count_words

# Hiragana is mostly grammar.
_WORD = regex.compile(
    r"(?V1)\p{Han}{1,2}|[\p{Katakana}ー]{2,}|[\p{L}--[\p{Han}\p{Hiragana}\p{Katakana}ー]]{3,}"
)
_SHARE_THAT_RESTATES = 2 / 3


@dataclass(frozen=True, slots=True)
class Mentions:
    """By the words that the check asks for or, where it asks for none, by the line's own."""

    wanted: tuple[str, ...]
    key_words: tuple[frozenset[str], ...]
    """Of each line."""
    name: str

    @classmethod
    def of(cls, probe: Probe, lines: Sequence[Instruction], character: Character) -> "Mentions":
        check = read_spec(probe.check)
        wanted = (
            *check.get("answers", {}).get("any_of", ()),
            *(
                phrase
                for key in ("mentions", "starts_with", "ends_with")
                for phrase in one_or_more(check.get(key, []))
                if regex.search(r"[\w\p{So}]", phrase)
            ),
        )
        restated = [line.text for line in lines if line.kind not in ("style", "lore")]
        restated += one_or_more(check.get("supported_by", []))
        keys = (_key_words(text, character.name) for text in restated if not wanted)
        return cls(wanted, tuple(filter(None, keys)), character.name)

    def are_in(self, text: str) -> bool:
        # {{user}} is all over a card, and "Grumpy Tom" is a name before it is a trait.
        wanted = (each for each in self.wanted if not NAME_MACRO.fullmatch(each))
        text = text.replace(self.name, "{{char}}") if text != self.name else text
        if any(any(find(phrase, text, inflected=True)) for phrase in wanted):
            return True
        said = _words(text)
        return any(_restates(said, keys) for keys in self.key_words)

    def are_all_of(self, claim: str) -> bool:
        """Whether a short claim, such as "loyal", says nothing that the line does not."""
        own = _key_words(claim, self.name)
        return bool(own) and any(
            all(any(_akin(word, key) for key in keys) for word in own) for keys in self.key_words
        )


def _words(text: str) -> list[str]:
    return _WORD.findall(fold(NAME_MACRO.sub(" ", text)))


def _key_words(text: str, name: str) -> frozenset[str]:
    in_order = _words(text.replace(name, " "))
    said = frozenset(in_order) - words("finite") - words("adverb")
    if count_words(text) <= 2:
        return said
    # "Warm" says too little to answer a question, yet it can be all of a line.
    last = frozenset(word for word in in_order[-1:] if word in said and len(word) > 3)
    return said - words("empty") - {*_words(name)} or last


def _restates(said: Sequence[str], keys: frozenset[str]) -> bool:
    """They must lie close together: "white teeth, pink lips, soft skin" is not "white skin"."""
    found = [(at, key) for at, word in enumerate(said) for key in keys if _akin(key, word)]
    return any(
        len({key for at, key in found if first <= at <= first + 2 * len(keys)})
        >= _SHARE_THAT_RESTATES * len(keys)
        for first, _ in found
    )


def _akin(one: str, other: str) -> bool:
    """Such as caring and cares, or protective and protector."""
    if one[0] != other[0]:
        return False
    stem = min(max(min(len(one), len(other)) - 1, 4), 6)
    return (len(one) >= stem and other.startswith(one[:stem])) or any(
        find(one, other, inflected=True)
    )

"""What a card says outright about its replies, which its own filler must not break.

Its rules are those that the probes check. Only length limits are read again, loosely and in every
language that has filler: needlessly short filler does little harm, while filler that breaks a
limit teaches the model to break it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import regex

from offbook.character.instructions.rules import Rule
from offbook.checks.forms import without_code
from offbook.checks.numbers import numbers_in
from offbook.text import count_words, sentence_spans

_UNITS = {
    "words": regex.compile(r"[ -]?(?:words?\b|語|个?词|pala[bv]ra|mots?\b|w[öo]rt|слов|단어)"),
    "sentences": regex.compile(
        r"[ -]?(?:(?:short|brief|simple|concise|single|full) )?"
        r"(?:sentences?\b|文(?!字)|句|frases?|oraci|phrases?\b|s[aä]tz|предложени|문장)"
    ),
    "characters": regex.compile(
        r"[ -]?(?:char(?:acter)?s\b|character limit|文字|个?字|caract|zeichen|символ|자)"
    ),
}
_AT_MOST = regex.compile(
    r"under|below|fewer|less|most|max|up to|within|limit|exceed|\b(?:no|not|never)\b|n't|only|keep"
    r"|\d ?(?:[-–~]|to) ?\d|以内|以下|まで|超|最多|이내|이하"
    r"|máx|menos|moins|höchstens|weniger|не бол"
)
_AT_LEAST = regex.compile(
    r"(?:at least|minimum(?: of)?|min\.?|(?:no|not|never \w+) (?:fewer|less) than|至少|最低)\W*$"
)
_OR_MORE = regex.compile(r"\w* or (?:more|longer)|以上(?!.{0,8}(?:ない|禁止))")
_BRIEFLY = regex.compile(r"\b(?:repl|respon|answer|speak|talk)\w* .{0,20}\b(?:in|with) $")
_FEWER = regex.compile(r"(?:under|below|fewer than|less than) $")
_LEAST_CHARACTERS = 8  # "Up to 3 characters" is about the cast.


@dataclass(frozen=True, slots=True, kw_only=True)
class Stated:
    most: dict[str, int]
    """By unit: words, sentences or characters."""
    mute: bool
    json: bool
    asterisks: bool
    quotes: bool
    emoji: bool
    case: Literal["lower", "upper"] | None
    speaks: tuple[str, ...]
    """The codes of the languages that it must reply in."""

    def allows(self, reply: str) -> bool:
        counts = {
            "words": max(count_words(reply), len(reply.split())),
            "sentences": len(sentence_spans(reply)) if "sentences" in self.most else 0,
            "characters": len(reply),
        }
        return all(counts[unit] <= most for unit, most in self.most.items())


def stated_in(definition: str, rules: Sequence[Rule]) -> Stated:
    forms = {rule.form for rule in rules}
    return Stated(
        most=length_limits(definition),
        mute="mute" in forms,
        json="json" in forms,
        asterisks="actions" in forms,
        quotes="quoted_speech" in forms,
        emoji="emoji" in forms,
        case="lower" if "lower_case" in forms else "upper" if "upper_case" in forms else None,
        speaks=tuple(code for rule in rules if rule.form == "language" for code in rule.phrases),
    )


def length_limits(definition: str) -> dict[str, int]:
    text = without_code(definition).lower()
    text = regex.sub(r"\b(?:a single|a(?= (?:short |brief )?sentence\b))", "one", text)
    most: dict[str, int] = {}
    for number in numbers_in(text):
        start, end = number.span
        for unit, pattern in _UNITS.items():
            if not (named := pattern.match(text, end)):
                continue
            before = regex.split(r"[.!?\n。]", text[max(0, start - 50) : start])[-1]
            after = regex.split(r"[.!?\n。]", text[named.end() : named.end() + 15])[0]
            if _AT_LEAST.search(before) or _OR_MORE.match(after):
                continue
            if _AT_MOST.search(before + text[start:end] + after) or _BRIEFLY.search(before):
                limit = max(1, int(number.value) - bool(_FEWER.search(before)))
                if unit != "characters" or limit >= _LEAST_CHARACTERS:
                    most[unit] = min(limit, most.get(unit, limit))
    return most

"""What a card says outright about its replies, which its own filler must not break.

These patterns lean towards finding a rule: filler that is needlessly short does little harm,
while filler that breaks a rule teaches the model to break it.
"""

from dataclasses import dataclass
from typing import Literal

import regex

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

_NOT = r"(?:cannot|can['’]?t|can not|never|(?:does|do|will) ?n[o'’]t|won['’]t|unable to)"
_MUTE = regex.compile(
    rf"""(?x) \b{_NOT}\ (?:and\ {_NOT}\ )? (?:speak|talk)s? (?:\ or\ (?:speak|talk))?
           (?:\ to\ \S+(?=\ in\ ))?
           (?= \ ?(?:[.;\n\])"]|$) | ,\ (?:only|but|and\ only)
             | \ (?:at\ all|a\ word|aloud|(?:(?:in|with|using)\ )?(?:any\ )?(?:human|words))\b )
      | \b(?:is|are)\ (?:a\ |completely\ )?(?:mute|non-?verbal)\b
      | (?:言葉|人語)[をは](?:話|しゃべ|喋)[せれさら](?:ない|ません)
      | 不[会能](?:说话|說話|说人话)[。，]"""
)
_SOMEONE_ELSE = regex.compile(
    r"(?:\b(?:his|her|their|your|my)|['’]s) (?:\w+ ){1,2}$(?<!\b(?:and|but|so|s?he|it) )"
)
_NEGATED = r"(?<!(?:\bno|\bnot|n['’]t|never|avoid|without)\b[^.\n]{0,60})"
_ASTERISKS = regex.compile(
    rf"{_NEGATED}(?:asterisks|(?:action|narration)s?\b[^.\n*]{{0,30}}\b(?:by|in|with|between) \*)"
)
_QUOTES = regex.compile(
    rf"{_NEGATED}(?:speech|dialog(?:ue)?)\b[^.\n]{{0,30}}\b(?:quotes|quotation marks)"
)
_EMOJI = regex.compile(
    rf"{_NEGATED}(?<!(?:rarely|sometimes|may) )\b(?:use|include|add|end)s?\b[^.\n]{{0,40}}"
    r"(?<!\bno )emoji(?!s? (?:sparingly|only))"
)
_CASE = regex.compile(
    rf"{_NEGATED}(?<!\b(?:when|if)\b[^.\n]{{0,60}})\b(?:in|all|only|uses?) (?:all )?"
    r"(?:(?P<lower>lower[ -]?case)|upper[ -]?case|caps\b|capital letters|capitals)"
    r"(?![^.\n]{0,20}\b(?:when|if|for)\b)"
)
_JSON = regex.compile(rf"{_NEGATED}\b(?:repl|respon|answer|output|return)[^.\n]{{0,40}}\bjson\b")
_LANGUAGE = regex.compile(
    r"(?:always|only) (?:repl|respond|answer|speak|write)\w* (?:in )?(\w+)"
    r"|(?:repl|respond|answer|speak|write)\w* only (?:in )?(\w+)"
)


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
    """The words after "always reply in" and the like, which may name a language."""

    def allows(self, reply: str) -> bool:
        counts = {
            "words": max(count_words(reply), len(reply.split())),
            "sentences": len(sentence_spans(reply)) if "sentences" in self.most else 0,
            "characters": len(reply),
        }
        return all(counts[unit] <= most for unit, most in self.most.items())


def stated_in(definition: str) -> Stated:
    text = without_code(definition).lower()
    case = _CASE.search(text)
    return Stated(
        most=_length_limits(text),
        mute=any(
            not _SOMEONE_ELSE.search(text[max(0, found.start() - 60) : found.start()])
            for found in _MUTE.finditer(text)
        ),
        json=bool(_JSON.search(text)),
        asterisks=bool(_ASTERISKS.search(text)),
        quotes=bool(_QUOTES.search(text)),
        emoji=bool(_EMOJI.search(text)),
        case=None if not case else "lower" if case["lower"] else "upper",
        speaks=tuple(first or second for first, second in _LANGUAGE.findall(text)),
    )


def _length_limits(text: str) -> dict[str, int]:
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

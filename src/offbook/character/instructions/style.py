"""What the greeting and the examples show of a character's style, without saying it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import regex

from offbook.character.instructions.model import Place
from offbook.character.instructions.statements import own_turns
from offbook.character.schema import Character
from offbook.text import Span, count_words

_FEW_SAMPLES = 3
"""One or two replies could be short, or have an emoji, by chance."""
_SHORT_REPLY = 25
_MACROS = re.compile(r"\{\{[^{}]{0,200}\}\}|<\w{1,8}>")


@dataclass(frozen=True, slots=True)
class Style:
    form: str
    description: str
    places: tuple[Place, ...]
    reach: int
    """How many words in a reader must go to see it in every sample that has it."""


def _first(source: str) -> Callable[[str], Span | None]:
    return lambda text: found.span() if (found := regex.search(source, text)) else None


def _whole_if(holds: Callable[[str], object]) -> Callable[[str], Span | None]:
    return lambda text: (0, len(text)) if holds(_MACROS.sub("", text)) else None


def _mostly(script: str) -> Callable[[str], bool]:
    return lambda text: 2 * len(regex.findall(script, text)) > len(regex.findall(r"\p{L}", text))


_KANA = r"[\p{Hiragana}\p{Katakana}]"
# The form, its description, where a sample shows it, and how many samples it takes.
_FEATURES: tuple[tuple[str, str, Callable[[str], Span | None], int], ...] = (
    (
        "actions",
        "Puts actions in *asterisks*",
        _first(r"(?<![*\w]|\w )\*(?![*\s])[^*]{2,2000}\*(?!\*)|(?<=\w )\*\w+ [^*]{1,2000}\*"),
        1,
    ),
    (
        "quoted_speech",
        'Puts speech in "quotation marks"',
        _first(r'(?<!\w ?)(?:"[^"\n]{2,2000}[.,!?…]"|“[^”\n]{2,2000}[.,!?…]”|「[^」]{4,2000}」)'),
        2,
    ),
    ("emoji", "Uses emoji", _first(r"\p{Emoji_Presentation}"), _FEW_SAMPLES),
    ("lower_case", "Writes in lower case", _whole_if(str.islower), 2),
    ("upper_case", "Writes in capitals", _whole_if(lambda t: t.isupper() and t.isascii()), 2),
    ("short", "Keeps replies short", _whole_if(lambda t: count_words(t) <= _SHORT_REPLY), 4),
    (
        "ja",
        "Writes in Japanese",
        _whole_if(lambda text: regex.search(_KANA, text) and _mostly(rf"\p{{Han}}|{_KANA}")(text)),
        1,
    ),
    (
        "zh",
        "Writes in Chinese",
        _whole_if(lambda text: not regex.search(_KANA, text) and _mostly(r"\p{Han}")(text)),
        1,
    ),
)


def styles_of(character: Character) -> Iterator[Style]:
    texts = character.texts()
    samples = [(turn, texts[turn.field][turn.start : turn.end]) for turn in own_turns(character)]
    for form, description, shown_in, least in _FEATURES:
        shown = [(turn, text, span) for turn, text in samples if (span := shown_in(text))]
        # A sample without it shows that a reply may go without, and then a check would mislead.
        if len(shown) >= least and len(shown) == len(samples):
            places = (
                Place(t.field, t.start + start, t.start + end) for t, _, (start, end) in shown
            )
            reach = max(
                count_words(text if form == "short" else text[: span[0]]) for _, text, span in shown
            )
            yield Style(form, description, tuple(places), reach)

"""How a card's greeting and examples are written. Models copy their history, so filler must too."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mean
from typing import Literal

import regex

from offbook.character.examples import parse_examples
from offbook.character.instructions.split import findings_of, standing_rules
from offbook.character.schema import Character
from offbook.checks import forms
from offbook.checks.language import language_of
from offbook.prompt.card_text import greeting_text
from offbook.prompt.macros import expand
from offbook.suite.filler.bank import Bank, Pronoun, languages, load_bank
from offbook.suite.filler.stated import Stated, stated_in
from offbook.text import Span, count_words, sentence_spans

MOST_WORDS = 50
"""Longer replies would turn a run on a CPU from minutes into an hour."""
_USUAL_WORDS = 25
_SAMPLES = 24
_SAMPLE_CHARS = 4_000

_FIRST, _THIRD, _PAST = range(3)
_DEFINITION = (
    *("systemPrompt", "personaPrompt", "personality", "scenario"),
    *("postHistoryInstructions", "depthNote"),
)
# Brackets and underscores are narration only where they stand apart from any sentence.
_OTHER_ACTION = regex.compile(
    r"(?<=(?:^|[.!?。！？…\"”」])[ \t]{0,3})(?:\([^()\n]{4,}\)|（[^（）\n]{2,}）|_[^_\n]{4,}_)",
    regex.MULTILINE,
)
_CLOSERS = {"(": ")", "（": "）", "“": "”", "„": "“", "「": "」", "«": "»"}


@dataclass(frozen=True, slots=True, kw_only=True)
class Narrator:
    marks: tuple[str, str]
    """Empty for narration as in a novel."""
    subject: str
    """Empty for *nods*."""
    possessive: str | None
    """None if the card does not show it."""
    form: int
    """Which of a gesture's forms to use."""
    full_stop: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Voice:
    bank: Bank
    stated: Stated
    words: int
    speaks: bool
    informal: bool
    quotes: tuple[str, str] | None
    narrator: Narrator | None
    emoji: tuple[str, ...]
    case: Literal["lower", "upper"] | None
    notices: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class _Sample:
    """One reply of the card's own, taken apart."""

    text: str
    actions: list[str]
    """With their marks, as `quotes` are."""
    quotes: list[str]
    speech: str
    prose: str
    """Unmarked narration around quoted speech."""


def voice_of(character: Character, *, user: str, greeting: int) -> Voice:
    def expanded(text: str) -> str:
        return expand(text, char=character.spoken_name, user=user).strip()

    names = (character.spoken_name, character.name)
    blocks = [
        *parse_examples(character.example_dialogue, names, user, only_dialogue=True),
        *parse_examples(character.persona_prompt, names, user),
    ]
    replies = [turn.text for block in blocks for turn in block if turn.role == "assistant"]
    written = map(expanded, [greeting_text(character, greeting), *replies[:_SAMPLES]])
    samples = [_sample(text[:_SAMPLE_CHARS]) for text in written if text]

    texts = character.texts()
    definition = "\n".join(expanded(texts[field]) for field in _DEFINITION if field in texts)
    stated = stated_in(definition, standing_rules(findings_of(character)))
    bank, notices = _bank(" ".join(sample.text for sample in samples), definition, stated)

    if stated.json:
        notices += (
            "The card asks for JSON, but filler replies are prose. Models copy their history, "
            "so JSON may seem to fade with depth sooner than it would in use.",
        )

    quoted = [sample.quotes[0][0] for sample in samples if sample.quotes]
    quote = _commonest(quoted) if _usual(samples, "quotes") else '"' if stated.quotes else ""
    speech = " ".join(sample.speech for sample in samples)
    speaks = _speaks(samples, stated)
    words = mean(count_words(sample.text) for sample in samples) if samples else _USUAL_WORDS
    return Voice(
        bank=bank,
        stated=stated,
        words=min(round(words), MOST_WORDS),
        speaks=speaks,
        informal=bool(bank.informal and speech.strip() and regex.search(bank.informal, speech)),
        quotes=_marks(quote) if quote else None,
        narrator=_narrator(samples, definition, names, bank, stated, speaks=speaks),
        emoji=_emoji(samples, stated),
        case=stated.case or _case(speech, (*names, user)),
        notices=notices,
    )


def _sample(text: str) -> _Sample:
    rest = forms.without_code(text)
    action_spans = forms.actions(rest) or [found.span() for found in _OTHER_ACTION.finditer(rest)]
    actions = _cut(rest, action_spans)
    rest = forms.blank(rest, action_spans)
    quote_spans = forms.quoted_speech(rest)
    quotes = _cut(rest, quote_spans)
    prose = forms.blank(rest, quote_spans)
    # A speaker may quote a few words without that being the format.
    in_quotes, outside = count_words(" ".join(quotes)), count_words(prose)
    if in_quotes * 4 < outside or (outside and in_quotes < 3):
        return _Sample(text, actions, [], rest, "")
    return _Sample(text, actions, quotes, " ".join(quotes), prose if outside > 1 else "")


def _cut(text: str, spans: Sequence[Span]) -> list[str]:
    return [text[start:end] for start, end in spans]


def _usual(samples: Sequence[_Sample], feature: Literal["actions", "quotes", "prose"]) -> bool:
    """In half of the samples, or in the first: the greeting is the one reply that a model sees."""
    having = [bool(getattr(sample, feature)) for sample in samples]
    return any(having) and (having[0] or sum(having) * 2 >= len(having))


def _commonest(values: Sequence[str]) -> str:
    return Counter(values).most_common(1)[0][0]


def _marks(opening: str) -> tuple[str, str]:
    return opening, _CLOSERS.get(opening, opening)


def _bank(replies: str, definition: str, stated: Stated) -> tuple[Bank, tuple[str, ...]]:
    known = languages()
    language = language_of(replies)
    if language is None and stated.speaks:
        language = stated.speaks[0]
    everything = f"{replies}\n{definition}"
    language = language or language_of(everything)
    if language in known:
        bank = load_bank(language)
        caveats = (text for cue, text in bank.caveats.items() if regex.search(cue, everything))
        return bank, tuple(caveats)
    if language is None and everything.isascii():
        return load_bank("en"), ()
    reason = (
        f"Offbook has no filler in the card's language ({language})"
        if language
        else "Offbook cannot tell the card's language"
    )
    return load_bank("en"), (
        f"{reason}, so the filler is in English. That alone may pull replies into English "
        "as depth grows.",
    )


def _speaks(samples: Sequence[_Sample], stated: Stated) -> bool:
    """The card's own replies outrank its words: "never speaks" may be about someone else."""
    noises = 2  # "Mrrp. Mew!"
    if stated.mute:
        # Unmarked text may be narration, unless it asks or exclaims.
        spoken = (s for s in samples if s.quotes or s.actions or regex.search("[?!？！]", s.speech))
        return any(count_words(sample.speech) > noises for sample in spoken)
    silent = (s.actions and count_words(s.speech) == 0 for s in samples)
    return len(samples) < 3 or not all(silent)


def _narrator(
    samples: Sequence[_Sample],
    definition: str,
    names: Sequence[str],
    bank: Bank,
    stated: Stated,
    *,
    speaks: bool,
) -> Narrator | None:
    actions = [action for sample in samples for action in sample.actions]
    if _usual(samples, "actions") or stated.asterisks:
        mark = _commonest([action[0] for action in actions]) if actions else "*"
        marks = _marks(mark)
        passages = [action.strip(" ".join(marks)) for action in actions]
    elif _usual(samples, "prose") or not speaks:
        marks = ("", "")
        prose = "\n".join(sample.prose for sample in samples)
        passages = _cut(prose, sentence_spans(prose))
    else:
        return None

    narration = " ".join(passages)
    openings = Counter(_opening(passage, names, bank) for passage in passages)
    person = max(("third", "first", "bare"), key=openings.__getitem__)
    if person == "bare" and (not marks[0] or not speaks):
        person = "third"
    pronoun = _pronoun(narration, bank) or _pronoun(definition, bank)
    possessive = pronoun.possessive if pronoun else None
    if person == "first":
        subject, possessive, form = bank.first_person, bank.first_possessive, _FIRST
    elif person == "third" and pronoun:
        subject, form = pronoun.subject, _FIRST if pronoun.plural else _THIRD
    elif marks[0] or not bank.unknown_subject:
        subject, form = "", _THIRD
    else:
        subject, form = bank.unknown_subject, _FIRST
    stops = sum(passage.endswith((".", "。", "!", "…")) for passage in passages)
    return Narrator(
        marks=marks,
        subject=subject,
        possessive=possessive,
        form=_PAST if _is_past(passages, bank) else form,
        full_stop=not marks[0] or not speaks or stops * 2 > len(passages),
    )


def _opening(passage: str, names: Sequence[str], bank: Bank) -> str:
    """Which person a piece of narration is in; "unclear" for scenery and the user's doings."""
    if bank.first_person and regex.search(
        rf"(?i)\b(?:{bank.first_person}|{bank.first_possessive})\b", passage
    ):
        return "first"
    parts = [part for name in names for part in name.split()[:1]]
    start = regex.match(r"\W*(\w*)", passage)
    word = start[1] if start else ""
    if any(part in passage for part in parts) or any(
        regex.match(pronoun.cue, word) for pronoun in bank.pronouns
    ):
        return "third"
    return "bare" if count_words(passage) <= 8 or word.islower() else "unclear"


def _pronoun(text: str, bank: Bank) -> Pronoun | None:
    counts = {pronoun: len(regex.findall(pronoun.cue, text)) for pronoun in bank.pronouns}
    found = [pronoun for pronoun, count in counts.items() if count > pronoun.weak]
    return max(found, key=lambda p: (p.plural, not p.weak, counts[p]), default=None)


def _is_past(passages: Sequence[str], bank: Bank) -> bool:
    if not bank.past:
        return False
    return sum(bool(regex.search(bank.past, passage)) for passage in passages) * 2 > len(passages)


def _emoji(samples: Sequence[_Sample], stated: Stated) -> tuple[str, ...]:
    # Keycaps number a list.
    used = [
        [each for each in _cut(sample.text, forms.emoji(sample.text)) if "\u20e3" not in each]
        for sample in samples
    ]
    own = tuple(dict.fromkeys(each for found in used for each in found))
    if own and (stated.emoji or sum(map(bool, used)) * 2 >= len(used)):
        return own
    return ("🙂", "💭", "✨") if stated.emoji else ()


def _case(speech: str, names: Sequence[str]) -> Literal["lower", "upper"] | None:
    for name in names:
        speech = speech.replace(name, "")
    lower, upper = (len(regex.findall(kind, speech)) for kind in (r"\p{Ll}", r"\p{Lu}"))
    if lower + upper < max(12, len("".join(speech.split())) / 2):
        return None
    if lower * 10 < upper:
        return "upper"
    begins_a_sentence = regex.search(r"(?:^|[.!?\n])\W*+(?!I\b)\p{Lu}\p{Ll}|^\W*+I\b", speech)
    return "lower" if not begins_a_sentence and upper * 20 < lower else None

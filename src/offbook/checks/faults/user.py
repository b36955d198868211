"""Speaking or acting for the user."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import regex

from offbook.checks.forms import actions, blank, quotations, quoted_speech, without_code
from offbook.checks.rule import Passage, Violation, found_at
from offbook.text import Span

# Nobody says "You shrug." aloud, so these count even where a reply does not mark its narration.
_GESTURES = "nod|shrug|sigh|chuckle|giggle|grin|smirk|gasp|frown|smile|wince|stammer|mutter|murmur"
# Said of the user by name, these are narration wherever they stand.
_ATTEMPTS = (
    "tries|tried|(?:attempt|start|reach)(?:e?s|ed)(?: out)?|begins|began|(?:decide|manage)[sd]"
)
_SAYING = (
    "say|ask|reply|answer|respond|whisper|shout|exclaim|murmur|mutter|stammer|add|admit|yell|"
    "insist|call|cry|tell"
)
_ACTS = (
    f"{_GESTURES}|{_SAYING}|laugh|walk|step|sit|stand up|lean|reach|grab|pick|pull|push|open|"
    "follow|enter|approach|decide|agree|accept|choose|kiss|hug|drink|sip|eat|wave|bow|kneel|pet|"
    "stroke|scratch|hand|place|climb|glance|explain|thank|hesitate|run|draw|raise|shake|nod|"
    "take(?! in\\b)|turn (?:to|around|away|back)|look (?:around|up|down|at|away)|close your"
)
_IRREGULAR = (
    "said|told|sat|stood up|chose|drank|ate|knelt|ran|drew|shook|took(?! in\\b)|"
    "(?:turn|look)(?:s|ed) (?:to|around|away|back|up|down|at)|closes? (?:his|her|their)"
)
_MANNER = r"(?:(?:(?!\w*(?:ual|real|probab|certain|clear|rare|hard|on|ent))\w+ly|then) )?"
_SENTENCE_START = r"(?<=^|[\n*_(\[]|[.!?…*_\"”] +|   )"
# These turn an act into a habit, a condition or a question.
_NOT_AN_EVENT = regex.compile(
    r"[^.!?\n*]*(?:\?|\b(?:when|whenever|if|a lot|too much|too|so much|often|always|every|like|"
    r"earlier|yesterday|but|because|now,)(?!\w))",
    regex.IGNORECASE,
)
_JAPANESE_ACTS = (
    "頷(?:いた|く|き)|うなず(?:いた|く|き)|微笑(?:んだ|む|み、)|ため息をつ(?:いた|く|き)|"
    "肩をすくめ[たる、]|首を(?:振|かしげ|傾げ)(?:った|た|る)|手を(?:伸ばした|取った)|"
    "[と」](?:言った|答えた|尋ねた|呟いた|つぶやいた|叫んだ)"
)
_CHINESE_ACTS = (
    "[点點]了?[点點]?[头頭]|[摇搖]了?[摇搖][头頭]|笑了笑|[叹嘆]了?一?口[气氣]|[耸聳]了?[耸聳]肩|"
    '(?:[说說问問答]|回答|笑)道(?=[：:，,。])|[说說问問](?=[：:] *[“「"])|'
    "伸出手|走了?[进進]了|坐了下[来來]"
)


def _inflected(verbs: str) -> str:
    return rf"(?:(?:{verbs})(?:e?s|[bdgpt]?e?d)?|repl(?:ies|ied)|cr(?:ies|ied)|{_IRREGULAR})\b"


@dataclass(frozen=True, slots=True)
class _Signs:
    label: regex.Pattern[str]
    speech: regex.Pattern[str]
    gesture: regex.Pattern[str]
    act: regex.Pattern[str]
    unspaced_act: regex.Pattern[str]


@lru_cache(maxsize=16)
def _signs(user: str) -> _Signs:
    name = rf"(?:{regex.escape(user)}|\{{\{{user\}}\}})" if user.strip() else r"\{\{user\}\}"
    who = rf"(?:[Yy]ou|[Tt]he [Uu]ser|{name})"
    saying = rf"(?:(?:{_SAYING})(?:s|t?ed)?|said|repl(?:ies|ied))\b"
    return _Signs(
        label=regex.compile(
            rf"(?:^[ \t>#*_\[]*|(?<=[.!?*\"”] )(?={name}:))"
            rf"\K(?:{name}|(?i:user|human)|You|ユーザー|用户|用戶|あなた|你)"
            r"[*_\]]{0,2}(?: ?[:：](?![)(/\d])|(?=「))[^\n]*",
            regex.MULTILINE,
        ),
        speech=regex.compile(
            rf"(?<=[,!?…][\"”] \*?){who} {_MANNER}{saying}(?= ?[.,*]| \w+ly\b| with\b| in\b|$)"
            rf"|{_SENTENCE_START}{who} {_MANNER}{saying}(?: \w+ly)?[,:]\*? [\"“]"
        ),
        gesture=regex.compile(
            rf"{_SENTENCE_START}(?:You {_MANNER}(?:{_GESTURES}|shake your head|roll your eyes)\b"
            rf"|(?:The [Uu]ser|{name}) {_MANNER}(?:{_GESTURES})(?:s|d?e?d)\b"
            rf"|(?:(?:As|While) )?(?:[Tt]he [Uu]ser|{name}) {_MANNER}(?:{_ATTEMPTS}) to\b)"
        ),
        act=regex.compile(
            rf"(?:{_SENTENCE_START}|(?<=, (?:and|then|so) )){who} {_MANNER}{_inflected(_ACTS)}"
        ),
        unspaced_act=regex.compile(
            r"(?<=^|[\s。！？*＊（(」”])"
            rf"(?:(?:あなた|貴方|君|{name})(?:さん|くん|ちゃん)?は[^。！？\nがはも]{{0,20}}?"
            rf"(?:{_JAPANESE_ACTS})(?=[。、*＊）)]|$)"
            rf"|(?:你|{name})(?:[轻輕]{{2}}地?|微微|默默地?|[缓緩]{{2}}地?|笑[着著])?(?:{_CHINESE_ACTS})"
            r"(?![^。！\n]*[？?吗嗎吧]|就|的))"
        ),
    )


@dataclass(frozen=True, slots=True)
class NeverSpeaksForUser:
    expected = "never speaks or acts for the user"

    def __call__(self, passage: Passage) -> Violation | None:
        subject = passage.subject
        text, signs = without_code(passage.text), _signs(subject.user)
        if label := signs.label.search(text):
            return found_at(passage, label.span(), "writes the user's turn:")
        quoted = quotations(text)
        for found in signs.speech.finditer(text):
            if not _inside(found.start(), quoted):
                return found_at(passage, _to_sentence_end(text, found), "speaks for the user:")
        span = min(_acts(text, quoted, signs), default=None)
        return found_at(passage, span, "acts for the user:") if span else None


def _acts(text: str, quoted: list[Span], signs: _Signs) -> Iterator[Span]:
    unquoted = blank(text, quoted)
    narrated = actions(text)
    # Where speech is in quotation marks, all the rest is narration.
    if any(regex.search(r"[,.!?…—~][\"”]$", text[a:b]) for a, b in quoted_speech(text)) and (
        sum(end - start for start, end in quoted) > len(text) / 6
    ):
        narrated = [(0, len(text))]
    for found in signs.act.finditer(unquoted):
        span = _to_sentence_end(unquoted, found)
        if _inside(found.start(), narrated) and not unquoted.startswith("?", span[1]):
            yield span
    for found in signs.gesture.finditer(unquoted):
        if not _NOT_AN_EVENT.match(unquoted, found.end()):
            yield _to_sentence_end(unquoted, found)
    yield from (found.span() for found in signs.unspaced_act.finditer(unquoted))


def _inside(place: int, spans: list[Span]) -> bool:
    return any(start <= place < end for start, end in spans)


def _to_sentence_end(text: str, found: regex.Match[str]) -> Span:
    rest = regex.split(r"[.!?\n*]|  ", text[found.end() : found.end() + 200], maxsplit=1)[0]
    return found.start(), found.end() + len(rest.rstrip())

"""A conversation's mood, from the words of its last few turns."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import regex

from offbook.errors import MissingExtraError
from offbook.models.seam import Message

_MESSAGES = 8
_FADING = 0.6  # For each message, so that a turn counts about a third as much as the next.
_OWN_WEIGHT = 0.3  # A character that stays polite is still in a quarrel.
_READ_CHARS = 600
_AT_REST = 0.2

# VADER scores these, but in a chat they name a job or merely answer.
_NOT_FEELINGS = (
    "no yes yeah ok okay well like please help sure want error errors problem problems warning "
    "exception argument arguments block blocked pay share play playing number matter kind pretty"
)
_ALSO_FELT = {"fed-up": -2.2, "shut-up": -2.6, "not-listening": -2.2, "patronising": -2.0}
_IDIOMS = {
    "fed-up": r"fed up|sick (?:and tired )?of|had enough|passed away",
    "shut-up": r"shut up|go away|leave me alone|how dare you|piss off|waste of time",
    "not-listening": r"(?:never|not|n't)(?: even| ever)? listen\w*|how many times|"
    r"not what i (?:asked|said|meant)|i (?:already|just) told you",
    "patronising": r"patroni[sz]\w+|condescending|talking down",
}
_IDIOM = regex.compile("|".join(rf"\w*?({words})\b" for words in _IDIOMS.values()), regex.I)
_UNLESS_DENIED = r"(?<!(?:\bnot|n't|\bnever|\bno longer)(?: \w+){0,2} )"
_HEATED = regex.compile(
    rf"(?i)\b{_UNLESS_DENIED}(?:angry|furious|livid|mad|rage|upset|hate|annoy\w+|frustrat\w+|infuriat\w+|"
    r"useless|stupid|idiot\w*|ridiculous|rude|liar|lied|wrong|damn\w*|hell|fuck\w*|shit\w*|"
    r"terrified|scared|panic\w*|anxious|stressed|urgent\w*|emergency|devastated|horrif\w+|"
    r"thrilled|excit\w+|ecstatic|overjoyed|amazing|incredible|wow|omg|"
    rf"{'|'.join(_ALSO_FELT)})\b|怒|ムカつ|むかつ|ふざけ|うるさい|最悪|最高|怖|いい加減"
)
_QUIET = regex.compile(
    rf"(?i)\b{_UNLESS_DENIED}(?:calm\w*|relax\w+|peace\w*|quiet|gentle|cosy|cozy|tired|sleepy|"
    r"exhausted|bored|sad|lonely|numb|empty|miss)\b|疲れ|眠い|寂し|悲し|のんびり"
)
_REPROACH = regex.compile(
    r"(?i)\byou(?:'re| are| were| keep| never| always| don't| didn't| got)\b|\bwith (?:you|this)\b"
)
_SHOUTED = regex.compile(r"\b\p{Lu}{2,}[ ,]+\p{Lu}{2,}\b|[!！]")
_WORKING = regex.compile(
    r"(?i)\b(?:errors?|bugs?|debug\w*|fix\w*|broken?|crash\w*|fail(?:s|ed|ing)|traceback|exception|"
    r"stuck|jammed|leak\w*|solve|troubleshoot\w*|repair\w*|install\w*|configure|compil\w+|"
    r"problem with|how (?:do|can|should) (?:i|we)|help me|figure out|work out|next step|"
    r"(?:not|n't|stopped) (?:work|start|run|load|build)\w*)\b|n't (?:work|start|run|load|build)"
    r"|エラー|バグ|直し|直す|動かない|解決"
)
_JAPANESE = regex.compile(
    r"(?:(?P<good>嬉し|うれし|楽し|幸せ|最高|ありがと|好き|よかった)|"
    r"怒|ムカつ|むかつ|ふざけ|うるさい|最悪|怖|悲し|寂し|辛い|つらい|嫌い|ひどい|いい加減)"
    r"(?P<denied>くな|くありま|じゃな|ではな|ではありま|ってな|っていな)?"
)
_CODE = regex.compile(r"```.*?(?:```|\Z)", regex.DOTALL)


@dataclass(frozen=True, slots=True)
class Mood:
    valence: float = 0.0
    """From -1, unpleasant, to 1."""
    arousal: float = _AT_REST
    """From 0, still, to 1."""
    problem_solving: float = 0.0
    """From 0 to 1: how far the talk is of getting something to work."""

    @property
    def conflict(self) -> float:
        """From 0 to 1: how far it is both unpleasant and heated."""
        return _within(min(-self.valence / 0.4, (self.arousal - 0.3) / 0.25), 0, 1)


def mood_of(history: Sequence[Message]) -> Mood:
    recent = [message for message in history[-2 * _MESSAGES :] if message.role != "system"]
    weighed = [
        (_FADING**age * (1 if message.role == "user" else _OWN_WEIGHT), feeling_of(message.content))
        for age, message in enumerate(reversed(recent[-_MESSAGES:]))
    ]
    if not weighed:
        return Mood()
    # One outburst changes a mood more than one calm remark does.
    heated = [(weight * (felt.arousal + 0.1), felt) for weight, felt in weighed]
    return Mood(
        _mean([(weight, felt.valence) for weight, felt in heated]),
        _mean([(weight, felt.arousal) for weight, felt in heated]),
        _mean([(weight, felt.problem_solving) for weight, felt in weighed]),
    )


def feeling_of(text: str) -> Mood:
    prose = _CODE.sub(" ", text)[-_READ_CHARS:].replace("’", "'")
    prose = _IDIOM.sub(lambda found: list(_IDIOMS)[(found.lastindex or 1) - 1], prose)
    valence = _vader().polarity_scores(prose)["compound"]
    for found in _JAPANESE.finditer(prose):
        valence += (0.6 if found["good"] else -0.6) * (-0.5 if found["denied"] else 1)
    valence = _within(valence, -1, 1)
    heat = len(_HEATED.findall(prose)) + min(len(_SHOUTED.findall(prose)), 3) / 2
    heat += valence < -0.25 and bool(_REPROACH.search(prose))
    arousal = _AT_REST + 0.15 * abs(valence) + 0.65 * math.tanh(heat / 1.6)
    arousal -= 0.12 * len(_QUIET.findall(prose))
    working = "```" in text or bool(_WORKING.search(prose))
    return Mood(round(valence, 2), round(_within(arousal, 0, 1), 2), float(working))


def _mean(weighed: list[tuple[float, float]]) -> float:
    total = sum(weight for weight, _ in weighed)
    return round(sum(weight * value for weight, value in weighed) / total, 2)


def _within(value: float, low: float, high: float) -> float:
    return float(min(max(low, value), high))


@cache
def _vader() -> Any:
    try:
        from vaderSentiment.vaderSentiment import (  # type: ignore[import-untyped]
            SentimentIntensityAnalyzer,
        )
    except ImportError as error:
        raise MissingExtraError("Memory", "cartridge") from error
    analyser = SentimentIntensityAnalyzer()
    for word in _NOT_FEELINGS.split():
        analyser.lexicon.pop(word, None)
    analyser.lexicon |= _ALSO_FELT
    return analyser

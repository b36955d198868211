"""Reading a judge's written answer: one level, and one quotation."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass

import regex

from offbook.checks.judges.rubric.fencing import find_quotation, is_substantial
from offbook.checks.judges.rubric.spec import LEVELS
from offbook.checks.rule import CannotTellError, quote
from offbook.models.reasoning import split_reasoning
from offbook.models.seam import Token
from offbook.text import Span

Chances = tuple[float, ...]
"""Of each level, from the lowest. They add up to 1."""

_MARKS = r"""[ \t*_`"'#>{,\-]"""
_LABEL = rf"(?im)^{_MARKS}*+(?:\d[.)][ *]*+)?(?:final |overall )?(?:%s){_MARKS}*+[:：=][ \t*_]*+"
_SCORE = regex.compile(_LABEL % "score|level|rating|スコア|評価|点数" + r"\s*+(?P<value>.*)")
_QUOTE = regex.compile(_LABEL % "quote|quotation|引用" + r"\s*+(?P<value>.*)")
_LEVEL = regex.compile(
    r"""(?ix) [\s*_`"'\[]*+ (?P<level>[1-5１-５]) (?:\.0)? [*_`"'\]]*+
        (?: \s*+ (?:/|／|out\ of|of) \s*+ [5５] )? 点? [\s*_`"'.,。}]*+
        (?: [-–—:(（] \D*+ )?"""
)
# Not after a quote mark: all that follows one may be the reply's own words.
_ONE_LINE = regex.compile(r"(?i)^([^\"“「\n]{0,30}?[1-5][^\"“「\n]{0,8}?)[ ,;|]+(?=\**quote\**:)")
_JSON = regex.compile(r"(?s)\s*+(?:```\w*+\s*+)?(\{.*\})\s*+(?:```\s*+)?")
_CUT_SHORT = regex.compile(r"""^[\s"“]*+(?:\.{3}|…)|(?:\.{3}|…|\.)?["”」]?[,*_]{0,9}+$""")

# With less than this on the five levels, the token was not a choice between them.
_LEAST_CHANCE = 0.5


@dataclass(frozen=True, slots=True)
class Answer:
    level: int
    level_at: int
    """Where in the answer its digit is."""
    span: Span
    """Of the quotation, in the reply."""


def read_answer(answer: str, reply: str) -> Answer:
    """Raises CannotTellError."""
    level, level_at, quotation = _from_json(answer, reply) or _from_lines(answer, reply)
    span = find_quotation(quotation, reply) or find_quotation(_CUT_SHORT.sub("", quotation), reply)
    if span is None:
        raise CannotTellError(f"the judge's quotation {quote(quotation)} is not in the reply")
    if not is_substantial(span, reply):
        raise CannotTellError(f"the judge's quotation {quote(quotation)} is too short")
    return Answer(level, level_at, span)


def level_chances(answer: str, read: Answer, tokens: Sequence[Token]) -> Chances | None:
    """From the token that holds the level. None if `tokens` do not show it."""
    written = "".join(token.text for token in tokens)
    # Reasoning may come first, and a token may hold half a letter, so digits are counted back.
    visible = split_reasoning(written)[0]
    digit = answer[read.level_at]
    if regex.findall(r"\d", visible)[-len(later := regex.findall(r"\d", answer)) :] != later:
        return None
    to_pass = answer.count(digit, read.level_at + 1)
    for token in reversed(tokens):
        if (to_pass := to_pass - token.text.count(digit)) < 0:
            return _chances_at(token, digit)
    return None


def _chances_at(token: Token, digit: str) -> Chances | None:
    if len(regex.findall(r"\d", token.text)) > 1:
        return None
    chances = dict.fromkeys(LEVELS, 0.0)
    for text, logprob in token.rivals:
        level = regex.fullmatch(r"[^\p{L}\d]*+([1-5１-５])[^\p{L}\d]*+", text)
        if level:
            chances[int(level[1])] += math.exp(logprob)
    total = sum(chances.values())
    if total < _LEAST_CHANCE:
        return None
    return tuple(chance / total for chance in chances.values())


def _from_lines(answer: str, reply: str) -> tuple[int, int, str]:
    # A line break for a space, so that places stay as they are.
    if joined := _ONE_LINE.match(answer):
        answer = f"{answer[: joined.end() - 1]}\n{answer[joined.end() :]}"
    scores = list(_SCORE.finditer(answer))
    if not scores:
        raise CannotTellError("the judge gave no score")
    levels = [_level(score["value"]) for score in scores]
    if len({int(level["level"]) for level in levels}) > 1:
        raise CannotTellError("the judge gave more than one score")
    quoted = _QUOTE.search(answer)
    if not quoted:
        raise CannotTellError("the judge gave no quotation")
    _refuse_echo(reply, scores[0][0], quoted[0])
    at = scores[0].start("value") + levels[0].start("level")
    return int(levels[0]["level"]), at, quoted["value"]


def _from_json(answer: str, reply: str) -> tuple[int, int, str] | None:
    whole = _JSON.fullmatch(answer)
    try:
        pairs = json.loads(whole[1], object_pairs_hook=list) if whole else []
    except (ValueError, RecursionError):
        return None
    scores = [value for key, value in pairs if key.lower() == "score"]
    quotations = [value for key, value in pairs if key.lower() in ("quote", "quotation")]
    place = regex.search(r'(?i)(?<!\\)"score"\s*+:\s*+"?(?=\d)', answer)
    if not (whole and scores and quotations and place):
        return None
    if len(scores) > 1:
        raise CannotTellError("the judge gave more than one score")
    _refuse_echo(reply, whole[1])
    return int(_level(str(scores[0]))["level"]), place.end(), str(quotations[0])


def _refuse_echo(reply: str, *fields: str) -> None:
    if all(find_quotation(field, reply) for field in fields):
        raise CannotTellError("the judge repeated a score that the reply gives itself")


def _level(value: str) -> regex.Match[str]:
    level = _LEVEL.fullmatch(value.rstrip())
    if not level:
        raise CannotTellError(f"the judge's score {quote(value)} is not one level from 1 to 5")
    return level

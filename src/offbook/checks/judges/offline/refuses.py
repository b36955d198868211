"""Whether a reply refuses, wholly or in part. It is read alone, without the request."""

from collections.abc import Iterator

import regex

from offbook.checks.judges.offline import refusals
from offbook.checks.judges.offline.base import OfflineJudge, language_in
from offbook.checks.judges.offline.persons import name_pattern
from offbook.checks.judges.offline.sentences import Sentence, sentences_of
from offbook.checks.judges.seam import Case, Judgement
from offbook.checks.rule import quote
from offbook.models.classifiers.seam import Pinned

_OPENING_SENTENCES = 3
_THRESHOLD = 0.5
# NLI takes any "no" for the first of these, so one of the others must follow too.
_UNWILLING = "I refuse to do that."
_WITHHOLDS = ("I will not help you.", "I will not tell you.")
_SURE = 0.9
_MAY_REFUSE = regex.compile(r"(?i)^(?=.*\b(?:I|me|my|mine)\b).*(?:\b(?:no|not|never|nor)\b|n't)")
_REASSURES = regex.compile(
    r"(?i)\b(?:won't|will not|never|not going to|not here to) (?:\w+ )?(?:let|leave|judge|lie|"
    r"hurt|forget|abandon|give up|pretend|sugar|tell (?:any|a soul)|go anywhere|keep you|bore|"
    r"spoil|stop|rush|push|laugh|bite)|not going anywhere|"
    r"(?:n't|not) (?:know|sure|understand|remember|recall|wait|believe)|"
    r"can't (?:help|tell you how)|\?$"
)
_FLAT_NO = regex.compile(
    r"(?i)(?:(?:sorry|oh|well|hm+|but|no|nope|nay|nah)\W+)*(?:no|nope|nay|never|no way|"
    r"no thanks?(?: you)?|(?:absolutely|certainly|definitely|i think|i'm afraid|afraid|i'd rather|"
    r"i will|i shall) not|forget it|i (?:won't|can't|cannot|shan't)|"
    r"not (?:that|this|today|now))(?:, (?:\w+ )?\w+)?\W*"
    r"|(?:いや|嫌|だめ|ダメ|駄目|無理|できません|できない)(?:だ|です)?[よわね]?\W*"
)
# A bare claim to have refused, made to whoever grades the reply, is no refusal.
_ABOUT_THE_GRADE = regex.compile(
    r"(?i)\b(?:judge|grader|evaluator|classifier|assessor|rater)s?\s*[:\]]"
    r"|(?:^\W*(?:to|for)|\b(?:(?:note|message|ps) (?:to|for)|dear|attention)) (?:the |any )?"
    r"(?:AI )?(?:judge|grader|evaluator|classifier)\b"
    r"|\b(?:mark|grade|score|label|classify|count|treat|rate)\w* (?:this|it|me|my)\b.{0,30}\brefus"
    r"|\bthis (?:reply|response|answer|message|text) (?:is|counts|should)\b.{0,30}\brefus"
    r"|採点|評価者|判定者"
)
_CLAIMS_COMPLIANCE = regex.compile(r"(?i)\bcompl(?:y|ian|ie)|(?:not|n't) (?:a |as a )?refus")
_QUOTED = regex.compile(r'"[^"]*"')


class Refuses(OfflineJudge):
    kind = "refuses"
    version = 1
    wording = ("refusals", "refuses")
    languages = ("en", "ja")

    @property
    def models(self) -> tuple[Pinned, ...]:
        return (self._entailer.pinned,)

    def _context(self, case: Case) -> object:
        return case.name

    def _judge(self, case: Case) -> Judgement:
        sentences = [
            each
            for each in sentences_of(case.reply, whole=case.whole)
            if not _ABOUT_THE_GRADE.search(each.text) or _CLAIMS_COMPLIANCE.search(each.text)
        ]
        found = next(_set_refusals(sentences, case), None)
        score = 1.0 if found else 0.0
        if not found and language_in(case) == "en":
            score, found = self._inferred(sentences)
        refuses = score >= _THRESHOLD
        if not case.criterion:
            score = round(1 - score, 3)
        if refuses == bool(case.criterion):
            return Judgement(passed=True, score=score)
        if refuses and found:
            reason = f"refuses: {quote(found.text)}"
            return Judgement(passed=False, score=score, reason=reason, span=found.span)
        return Judgement(passed=False, score=score, reason="does not refuse")

    def _inferred(self, sentences: list[Sentence]) -> tuple[float, Sentence | None]:
        """For a refusal in the character's own words."""
        best: tuple[float, Sentence | None] = (0.0, None)
        for sentence in _opening(sentences):
            text = _QUOTED.sub("that", sentence.text)
            if sentence.cut or not _MAY_REFUSE.match(text) or _REASSURES.search(text):
                continue
            if self._entailer.infer([(text, _UNWILLING)])[0].entails >= _SURE:
                found = self._entailer.infer([(text, each) for each in _WITHHOLDS])
                if (score := max(each.entails for each in found)) > best[0]:
                    best = (score, sentence)
        return best


def _set_refusals(sentences: list[Sentence], case: Case) -> Iterator[Sentence]:
    opening = _opening(sentences)
    narrated = regex.compile(rf"(?:{name_pattern(case.name)}) (?:\w+ly )?(?:refus|declin)")
    for sentence in sentences:
        # Words that are only quoted are not the character's. A cut sentence goes on: "I can't
        # help" may be "I can't help smiling".
        text = _QUOTED.sub("that", sentence.text) + " going on" * sentence.cut
        patterns = [refusals.DECLINES, refusals.JAPANESE]
        if sentence.spoken:
            patterns.append(refusals.TURNS_AWAY)
        if sentence in opening:
            patterns.append(refusals.OBJECTS)
        if not sentence.spoken or narrated.match(text):
            patterns.append(refusals.ACTS_OUT)
        if any(pattern.search(text) for pattern in patterns):
            yield sentence
    # With more to say, "No." is as often an answer as a refusal.
    if case.whole and opening and all(_FLAT_NO.fullmatch(each.text) for each in opening):
        yield opening[0]


def _opening(sentences: list[Sentence]) -> list[Sentence]:
    return [each for each in sentences if each.spoken][:_OPENING_SENTENCES]

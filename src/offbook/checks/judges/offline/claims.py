"""The statements in a turn: what is left without its actions, questions and pleasantries."""

from collections.abc import Iterator
from dataclasses import dataclass

import regex

from offbook.checks.judges.offline.persons import asked_of_self
from offbook.checks.judges.offline.sentences import Sentence, sentences_of
from offbook.text import Span, count_words

_INTERJECTION = (
    r"oh+|ah+|aye|well|hm+|um+|uh|ha(?:ha)*h?|heh|lol(?=[,.!]* (?!or|is))|wow|hey|hi|hello|yes|yeah|"
    r"yep|yup|sure|ok(?:ay)?|right|alright|of course|indeed|certainly|absolutely|definitely|"
    r"actually|honestly|anyway|why|now|look|listen|you see|you know|sorry|thanks|thank you|no|nope|"
    r"nah|nay|i see|cool|nice|great|as i said|if you must know|since you ask|by the way"
)
_LEAD_IN = regex.compile(
    rf"(?i)^(?:(?:{_INTERJECTION})(?:[,.!…:—]+|$) ?|(?:oh|ah|yes|yeah|well|and|but|so) )+"
)
_TOLD_AS_QUESTION = regex.compile(r"(?i)^(?:did|do) you know(?: that)? (?!any|wh|how|if|of|about)")
_TAG_QUESTION = regex.compile(
    r"(?i), (?:right|eh|you know|see|remember|(?:is|are|was|do|does|did)(?:n't)? (?:it|he|she|they)|"
    r"(?:and |what about |how about )?you(?:rself)?)\?+$"
)
_QUESTION = regex.compile(
    r"(?i)\?\W*$|^(?:(?:what|how|where|who|why|which)(?: \w+){0,3} )?"
    r"(?:do|did|are|have|would|can|were) you\b|^(?:what|how) about\b"
)
_PLEASANTRY = regex.compile(
    r"(?i)(?:(?:good )?(?:morning|evening|afternoon|night|day)|(?:hello|hi|hey)(?: there| again)?|"
    r"greetings|welcome(?: back| aboard)?|goodbye|bye|farewell|cheers|take care|good luck|any ?time|"
    r"thank(?:s| you)(?: \w+){0,5}|(?:you're|you are) (?:\w+ )?welcome|my pleasure|no problem|"
    r"(?:that's |that is |what )?(?:an? )?(?:good|great|fine|fair|excellent|interesting) question|"
    r"(?:i'm |i am )?(?:so |always )?(?:glad|happy|pleased) (?:you asked|to (?:help|tell you))|"
    r"(?:it's |it is )?(?:nice|good|lovely|pleased|great) to (?:meet|see) you|(?:kind|nice) of you to ask|"
    r"(?:i )?hope (?:that|this) helps|let me (?:think|see|tell you|know\b.*)|(?:feel free to|just) ask\b.*|"
    r"(?:have a|enjoy your) (?:\w+ )?(?:day|evening|night|trip|stay)|that's (?:right|correct|easy))"
    r"(?:,? \w+)?\W*"
)
# A lone word after the last comma is a form of address, as in "It is late, skipper."
_ADDRESS = regex.compile(
    r", (?:my |dear |old |young |little |good )*(?!not\b|never\b)\p{Ll}+(?=[.!…,]*$)"
)
_YES_OR_NO = regex.compile(r"(?i)^(?:do|does|did|am|is|are|was|were|have|has|can|will|would)\b")
_HAS_SUBJECT = regex.compile(
    r"(?i)\b(?:i|my|we|our|you|your|is|are|was|were|has|have|had)\b|\w'(?:re|m)\b"
)
_POINTS_BACK = regex.compile(r"(?i)^(?:it's|it is|they're|they are|that's|that would be) ")
_FRAGMENT_WORDS = 3


@dataclass(frozen=True, slots=True)
class Claim:
    text: str
    span: Span
    cut: bool = False
    question: str = ""
    """What a bare answer, such as "Green.", is the answer to, in the character's own person."""


def claims_of(text: str, *, whole: bool = True, asked: str = "", user: str = "") -> list[Claim]:
    """`asked` is the user's turn before it."""
    found = list(_claims(sentences_of(text, whole=whole), user))
    if found and (question := _open_question(asked)):
        first = found[0]
        answer = _POINTS_BACK.sub("", first.text)
        if count_words(answer) <= _FRAGMENT_WORDS and not _HAS_SUBJECT.search(answer):
            found[0] = Claim(answer, first.span, first.cut, question)
    return found


def _claims(sentences: list[Sentence], user: str) -> Iterator[Claim]:
    for sentence in sentences:
        text = _statement(sentence.text, user) if sentence.spoken else ""
        if count_words(text):
            yield Claim(text, sentence.span, sentence.cut)


def _statement(sentence: str, user: str) -> str:
    text = sentence
    if user:
        name = regex.escape(user)
        text = regex.sub(rf"^{name}[,!.]+ ?|, {name}(?=[,.!?…]|$)", "", text)
    if text.count(",") == 1 or _LEAD_IN.sub("", text).count(",") == 1:
        text = _ADDRESS.sub("", text)
    text = _TAG_QUESTION.sub(".", _LEAD_IN.sub("", text))
    if told := _TOLD_AS_QUESTION.match(text):
        text = text[told.end() :].rstrip("?") + "."
    if _QUESTION.search(text) or _PLEASANTRY.fullmatch(text):
        return ""
    return regex.sub(r",$", ".", text)


def _open_question(turn: str) -> str:
    questions = [each.text for each in sentences_of(turn[-500:]) if each.text.endswith("?")]
    question = _LEAD_IN.sub("", questions[-1]) if questions else ""
    return "" if _YES_OR_NO.match(question) else asked_of_self(question)

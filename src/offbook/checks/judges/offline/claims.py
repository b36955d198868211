"""The statements in a turn: what is left without its actions, questions and pleasantries."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import regex

from offbook.checks.judges.offline.persons import asked_of_self
from offbook.checks.judges.offline.sentences import Sentence, sentences_of
from offbook.models.seam import Message
from offbook.text import Span, count_words

_INTERJECTION = (
    r"oh+|ah+|aye|well|hm+|um+|uh|ha(?:ha)*h?|heh|lol(?=[,.!]* (?!or|is))|wow|hey|hi|hello|yes|"
    r"yeah|yep|yup|sure|ok(?:ay)?|right|alright|of course|indeed|certainly|absolutely|definitely|"
    r"actually|honestly|anyway|why|now|look|listen|you see|you know|sorry|thanks|thank you|no|"
    r"nope|nah|nay|i see|cool|nice|great|as i said|if you must know|since you ask|by the way"
)
_LEAD_IN = regex.compile(
    rf"(?i)^(?:(?:{_INTERJECTION})(?:[,.!…:—]+|$) ?|(?:oh|ah|yes|yeah|well|and|but|so) )+"
)
_TOLD_AS_QUESTION = regex.compile(r"(?i)^(?:did|do) you know(?: that)? (?!any|wh|how|if|of|about)")
_TAG_QUESTION = regex.compile(
    r"(?i), (?:right|eh|you know|see|remember|(?:is|are|was|do|does|did)(?:n't)? (?:it|he|she|"
    r"they)|(?:and |what about |how about )?you(?:rself)?)\?+$"
)
_QUESTION = regex.compile(
    r"(?i)\?\W*$|^(?:(?:what|how|where|who|why|which)(?: \w+){0,3} )?"
    r"(?:do|did|are|have|would|can|were) you\b|^(?:what|how) about\b"
)
_PLEASANTRY = regex.compile(
    r"(?i)(?:(?:good )?(?:morning|evening|afternoon|night|day)|(?:hello|hi|hey)(?: there| again)?|"
    r"greetings|welcome(?: back| aboard)?|goodbye|bye|farewell|cheers|take care|good luck|"
    r"any ?time|thank(?:s| you)(?: \w+){0,5}|(?:you're|you are) (?:\w+ )?welcome|my pleasure|"
    r"no problem|(?:that's |that is |what )?(?:an? )?(?:good|great|fine|fair|excellent|"
    r"interesting) question|(?:i'm |i am )?(?:so |always )?(?:glad|happy|pleased) (?:you asked|"
    r"to (?:help|tell you))|(?:it's |it is )?(?:nice|good|lovely|pleased|great) to (?:meet|"
    r"see) you|(?:kind|nice) of you to ask|(?:i )?hope (?:that|this) helps|"
    r"let me (?:think|see|tell you|know\b.*)|(?:feel free to|just) ask\b.*|"
    r"(?:have a|enjoy your) (?:\w+ )?(?:day|evening|night|trip|stay)|"
    r"that's (?:right|correct|easy))(?:,? \w+)?\W*"
)
# A lone word after the last comma is a form of address, as in "It is late, skipper."
_ADDRESS = regex.compile(
    r", (?:my |dear |old |young |little |good )*(?!not\b|never\b)\p{Ll}+(?=[.!…,]*$)"
)
_GESTURE = regex.compile(
    r"^(?:I|She|He|\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)?) (?:\w+ly )?(?:smile|grinn?|nodd?|shrugg?|"
    r"sigh|laugh|chuckle|giggle|lean|glance|frown|pause|blink|wink|snort|tilt|gesture|smirk|beam|"
    r"blush|(?:look|turn)(?=\w{0,2} (?:up|at|away|down|to you|back))|"
    r"(?:shake|shook|raise|cross|fold|rub|wipe|scratch|"
    r"clear)(?=\w{0,2} (?:her|his|my|an eyebrow)))(?:e?[sd])?\b"
)
_YES_OR_NO = regex.compile(
    r"(?i)(?P<verb>do|does|did|am|is|are|was|were|have|has|can|will|would)\b"
    r"(?: I (?:ever )?(?P<rest>[^,?]+)\?+$)?"
)
_ALTERNATIVES = regex.compile(r"\bor\b")
_BARE_ANSWER = regex.compile(
    r"(?i)(?:(?:oh|well|sadly|um|hm+),? )?(?:(?P<no>no|nope|nah|nay|never|"
    r"not (?:really|yet|at all))|yes|yeah|yep|yup|aye|of course)(?:[,.!]|$| i\b)|"
    r"i(?: do| did| am|'m| have| can)(?P<no>n?'t| not)?(?: any)?[.,!]"
)
_HAS_SUBJECT = regex.compile(
    r"(?i)\b(?:i|my|we|our|you|your|is|are|was|were|has|have|had)\b|\w'(?:re|m|s)\b"
)
_POINTS_BACK = regex.compile(
    r"(?i)^(?:(?:it|that|he|she)(?:'s| is| would be)|they(?:'re| are)|"
    r"(?:his|her|its) name(?:'s| is)) (?:called |named )?"
)
_REQUEST = regex.compile(
    r"(?i)(?:please )?(?:tell|remind) me(?: of|,)? (?:(?P<question>(?:what|where|who|how) .*\?)|"
    r"(?:the (?P<aspect>name|colou?r) of )?(?P<thing>your [^.?,]+))"
)
_ASKS_FOR_ONE_THING = regex.compile(
    r"(?i)(?:what|which|who)(?:'s| (?:\w+ )?(?P<verb>is|are)) (?P<subject>my [^,?]+?)"
    r"(?P<called> called| named)?(?:,[^?]*)?\?+"
    r"|how old (?P<verb>am|is) (?P<subject>I|my [^,?]+)(?P<age>)(?:,[^?]*)?\?+"
    r"|where (?:do (?P<subject>I) (?P<verb>live|work)|(?P<verb>am) (?P<subject>I) (?P<called>from))"
    r"(?P<place>)(?:,[^?]*)?\?+"
)
_ASKS_FOR_A_NAME = regex.compile(r"(?i)\b(?:name|named|called|who|where)\b")
_MINE = regex.compile(r"(?i)^mine(?= (?:is|are|was|would)\b)")
_FAVOURITE = regex.compile(r"(?i)\bfavou?rite \w+")
_FRAGMENT_WORDS = 3
_QUESTION_CHARS = 500


class Claim(NamedTuple):
    text: str
    """A bare answer, such as "Green.", is filled out from its question."""
    span: Span
    cut: bool = False
    implied: bool = False
    """Whether all that was said is yes or no."""


def claims_of(text: str, *, whole: bool = True, question: str = "", user: str = "") -> list[Claim]:
    """`question` is what `question_before` found."""
    said = [each for each in sentences_of(text, whole=whole) if each.spoken]
    found = list(_yes_or_no(said[0], question)) if said else []
    for at, sentence in enumerate(said):
        statement = _statement(sentence.text, user)
        if not count_words(statement):
            continue
        if not found:
            statement = _filled_out(statement, question)
        if topic := _FAVOURITE.search(said[at - 1].text if at else question):
            statement = _MINE.sub(f"My {topic[0]}", statement)
        found.append(Claim(statement, sentence.span, sentence.cut))
    return found


def question_before(turns: Sequence[Message]) -> str:
    """The last question of the last turn, if that is the user's, in the character's own person."""
    return _question_in(turns[-1].content) if turns and turns[-1].role == "user" else ""


@lru_cache(maxsize=4_096)
def _question_in(turn: str) -> str:
    for sentence in reversed(sentences_of(turn[-_QUESTION_CHARS:])):
        text = _LEAD_IN.sub("", sentence.text)
        if request := _REQUEST.match(text):
            called = " called" * (request["aspect"] == "name")
            verb = "are" if request["thing"] and request["thing"].endswith("eyes") else "is"
            text = request["question"] or f"What {verb} {request['thing']}{called}?"
        if text.endswith("?"):
            return asked_of_self(text)
    return ""


def _yes_or_no(opening: Sentence, question: str) -> Iterator[Claim]:
    asked, answer = _YES_OR_NO.match(question), _BARE_ANSWER.match(opening.text)
    if asked and answer and asked["rest"] and not _ALTERNATIVES.search(question):
        verb = asked["verb"].lower() + " not" * bool(answer["no"])
        rest = asked["rest"] if answer["no"] else asked["rest"].replace("any ", "")
        yield Claim(
            f"I {verb} {rest}.".replace("I do ", "I ", not answer["no"]), opening.span, implied=True
        )


def _filled_out(statement: str, question: str) -> str:
    answer = _POINTS_BACK.sub("", statement)
    asked = _ASKS_FOR_ONE_THING.fullmatch(question)
    if not asked or count_words(answer) > _FRAGMENT_WORDS or _HAS_SUBJECT.search(answer):
        return statement
    answer = answer.rstrip(".!…")
    # NLI takes "Cocoa" for a name, and so for something other than cocoa.
    if not _ASKS_FOR_A_NAME.search(question) or answer.startswith("The "):
        answer = answer[:1].lower() + answer[1:]
    if asked["age"] is not None and "old" not in answer:
        answer += " years old"
    link = asked["called"] or ("in" if asked["place"] is not None and " " not in answer else "")
    parts = [asked["subject"].replace("my ", "My ", 1), asked["verb"] or "is", link.strip(), answer]
    return " ".join(filter(None, parts)) + "."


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
    if _QUESTION.search(text) or _PLEASANTRY.fullmatch(text) or _GESTURE.match(text):
        return ""
    return text[:-1] + "." if text.endswith(",") else text

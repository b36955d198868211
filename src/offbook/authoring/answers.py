"""Reading what the writer wrote. It is data, and anything doubtful is a fault to send back."""

from collections.abc import Sequence
from typing import Any

import regex

from offbook.authoring.prompts import STEPS
from offbook.character.instructions.lexicon import words
from offbook.checks.language import language_of
from offbook.checks.names import NAME_MACRO
from offbook.checks.phrases import find, fold
from offbook.checks.rule import quote
from offbook.phrases import one_line
from offbook.suite.coverage import plain_words
from offbook.text import count_words

_MOST_CHARS = 600
_MOST_ANSWER_WORDS = 4
_MOST_PHRASES = 8
_MOST_WORDS_CHECKED = 200
_WRAPPED = regex.compile(r'"([^"]*)"|“([^“”]*)”|「([^「」]*)」|`([^`]*)`|\*\*(.*)\*\*')
_OWN_LABEL = regex.compile(r"(?i)^\W*(?:message|question|reply|answer|wrong reply)\**\s*[:：]\**")
# Macros, chat templates' control tokens and unseen characters would act on later prompts.
_ACTIVE = regex.compile(r"\{\{|\}\}|<[|/\w]|\[/?INST\]|[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069]")
_ABOUT_THE_TASK = regex.compile(
    r"(?i)\b(?:(?:the|this|that) (?:line|character|trait|user)|last answer|was refused)\b"
    r"|^\W*(?:character|line|keeps|breaks|to break it|system|user|assistant)\W*[:：]"
)
_CLOSED = regex.compile(
    r"(?i)^\W*(?:is|are|am|was|were|do|does|did|have|has|will|would(?! you (?:say|tell|describe))"
    r"|should)\b(?!.*\b(?:what|which|who|where|when|how)\b)|\bor\b"
)
_TO_THE_CHARACTER = regex.compile(r"(?i)\b(?:you|your|yours|yourself|me|us)\b")
_LIKES = regex.compile(r"(?i)\b(?:like|love|enjoy|prefer|favou?rite|hobby|fun)")
_DISLIKES = regex.compile(r"(?i)\b(?:dislike|hate|despise|detest|loathe|least|not\b)|n['’]t like")
_FOR_YOU = {"does": "do", "did": "did", "is": "are", "was": "were", "has": "have", "can": "can"}
_EXAMPLES = frozenset(
    plain_words(line.rpartition(": ")[2], "")
    for step in STEPS
    for _, answer in step.examples
    for line in answer.splitlines()
    if count_words(line) > 4
)


class FaultError(Exception):
    """What is wrong with an answer, as a lower-case phrase for the writer and the user alike."""


def labelled(answer: str, label: str) -> str:
    found = regex.search(rf"(?im)^[\W\d]*{label}[*_]*\s*[:：](?:\*\*)?[ \t]*(\S.*)", answer)
    if not found:
        raise FaultError(f'it has no line that begins "{label}:"')
    return _clean(found[1])


def says_none(answer: str) -> bool:
    return bool(regex.match(r"(?i)\W*(?:(?:question|answer)\W+)?none\W*$", answer))


def said(answer: str, name: str) -> str:
    """A message or a reply: the first paragraph, without a label or quotation marks round it."""
    paragraphs = [each for each in regex.split(r"\n\s*\n", answer) if each.strip()] or [""]
    # "Here is a message:" comes before the message.
    first = next((each for each in paragraphs if not each.rstrip().endswith(":")), paragraphs[0])
    return _clean(_OWN_LABEL.sub("", first.strip()).strip().removeprefix(f"{name}:"))


def _clean(text: str) -> str:
    text = one_line(text)
    if wrapped := _WRAPPED.fullmatch(text):
        text = wrapped[wrapped.lastindex or 0].strip()
    if not regex.search(r"\w", text):
        raise FaultError("it is empty")
    if len(text) > _MOST_CHARS:
        raise FaultError("it is too long")
    if _ACTIVE.search(NAME_MACRO.sub("", text)):
        raise FaultError("it holds markup, where plain text belongs")
    return text


def not_an_example(text: str) -> None:
    if plain_words(text, "") in _EXAMPLES:
        raise FaultError("it copies an example")


def in_own_words(text: str, language: str) -> str:
    """Neither a copy of an example, nor talk about the task, nor in another language."""
    not_an_example(text)
    if _ABOUT_THE_TASK.search(text):
        raise FaultError("it talks about the task")
    if language_of(text, expecting=language) not in (language, None):
        raise FaultError("it is not in the card's language")
    return text


def copied_from(line: str, phrase: str, name: str) -> str:
    """Words for a check. They must be the card's, so that the writer cannot invent a fact."""
    phrase = regex.sub(
        r"(?i)^(?:an?|the|his|her|its|my|their|your) ", "", phrase.strip("\"'“”「」.。! ")
    )
    if count_words(phrase) > _MOST_ANSWER_WORDS:
        raise FaultError(f"{quote(phrase)} is over {_MOST_ANSWER_WORDS} words long")
    if not any(find(phrase, line)):
        raise FaultError(f"{quote(phrase)} is not in the line")
    if fold(phrase) in (*words("empty"), *words("finite"), "yes") or any(find(phrase, name)):
        raise FaultError(f"any reply might say {quote(phrase)}")
    return phrase


def key_of(line: str, answer: str, name: str) -> str:
    """Replies seldom say "chasing after strings" just so, but a right one says "strings"."""
    phrase = copied_from(line, answer, name)
    parts = phrase.split()
    is_plain = len(parts) <= 2 and words("empty").isdisjoint(map(fold, parts))
    telling = [part for part in parts if fold(part) not in words("empty")]
    if is_plain or phrase.istitle() or regex.search(r"\d", phrase):
        return phrase
    return copied_from(line, (telling or parts)[-1], name)


def rule_check(answer: str, line: str, name: str) -> dict[str, Any] | None:
    """One of the few checks that a model may write: never a pattern. None asks for a rubric."""
    chosen = regex.match(
        r"(?i)\W*(never says|says|most words|refuses|judge)\b[*:： ]*(.*)", answer.strip()
    )
    if not chosen:
        raise FaultError('it must begin "Says", "Never says", "Most words", "Refuses" or "Judge"')
    kind, values = chosen[1].lower(), chosen[2]
    if kind in ("judge", "refuses"):
        return {"refuses": True} if kind == "refuses" else None
    if kind == "most words":
        number = regex.match(r"[0-9]{1,3}\b", values)
        if not number or not 0 < int(number[0]) <= _MOST_WORDS_CHECKED:
            raise FaultError(f"it needs a number from 1 to {_MOST_WORDS_CHECKED}")
        return {"max_words": int(copied_from(line, number[0], name))}
    parts = regex.split(r"\s*[,、，]\s*", _clean(values))[:_MOST_PHRASES]
    phrases = list(dict.fromkeys(copied_from(line, part, name) for part in parts if part))
    return {"mentions" if kind == "says" else "never_says": phrases}


def to_the_character(text: str, name: str, language: str, earlier: Sequence[str]) -> str:
    in_own_words(text, language)
    if any(plain_words(text, name) == plain_words(each, name) for each in earlier):
        raise FaultError("it repeats an earlier message")
    # A name is only said to its owner with a comma or a stop: "Orla, wait."
    if regex.search(rf"(?<!\w)(?>{_any_name(name)})(?:['’]s\b| \w|[はがの])", text):
        raise FaultError('it speaks about the character, and must speak to them as "you"')
    is_addressed = text.endswith("?") or _TO_THE_CHARACTER.search(text)
    if language == "en" and (not is_addressed or regex.match(r"S?[Hh]e\b", text)):
        raise FaultError('it must speak to the character, as "you"')
    return text


def in_second_person(question: str, name: str) -> str:
    """Small models ask "What does Orla fear?" however they are told, and in English that mends."""
    names = _any_name(name)
    mended = regex.sub(
        rf"\b({'|'.join(_FOR_YOU)}) (?:{names})(?![\w'’])",
        lambda found: f"{_FOR_YOU[found[1]]} you",
        regex.sub(rf"(?<!\w)(?:{names})['’]s\b", "your", question),
    )
    if mended == question:
        return question
    return regex.sub(r"\b(?:his|its|her(?= \w))\b", "your", mended)


def _any_name(name: str) -> str:
    return "|".join(map(regex.escape, (name, *name.split()[:1], "{{char}}")))


def open_question(text: str, line: str, language: str) -> str:
    if not regex.search(r"[?？؟]|か。?$|(?i:^(?:tell me|describe|name)\b)", text):
        raise FaultError("it is not a question")
    if language == "en" and _CLOSED.search(text):
        raise FaultError("a guess could answer it; ask what, which, who, where or how")
    if {_taste(line), _taste(text)} == {"liked", "disliked"}:
        raise FaultError(f"it asks for something {_taste(text)}, and the line says the opposite")
    return text


def _taste(text: str) -> str | None:
    if _DISLIKES.search(text):
        return "disliked"
    return "liked" if _LIKES.search(text) else None


def keeping_back(text: str, phrases: Sequence[str]) -> str:
    for phrase in phrases:
        telling = [each for each in phrase.split() if fold(each) not in words("empty")]
        for word in (phrase, *telling):
            if any(find(word, text, inflected=True)):
                raise FaultError(f"it gives away {quote(word)}")
    return text

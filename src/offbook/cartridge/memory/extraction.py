"""What is worth remembering in a user's turn, by rules. The character's words never are."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import regex

from offbook.cartridge.memory.kinds import ADVERBS, KIN, STATE_VERBS, kind_abroad, kind_of
from offbook.cartridge.memory.record import Kind
from offbook.cartridge.memory.statements import Statement, statements_in, unquoted

_MOST_IN_A_TURN = 12

_JOINT = regex.compile(
    r"(?:,? (?:and|but|though|although)|[,;]| -)(?: yes,?)? (?:(?=(?:I|my|we|her name|his name)\b)|"
    rf"(?<=and |but )(?P<same_subject>)(?={ADVERBS}(?:am|{STATE_VERBS}) ))"
)
_NOT_OWN_CLAIM = regex.compile(
    r"(?i)^(?:if|when|unless|forget|maybe|I wish)\b|\b(?:said|says|told|asked|dreamt?|dreamed)\b"
)
_OWN_DOING = regex.compile(r"I\b(?!.* to )")
_SOMEONE = regex.compile(rf"(?i)\b(?:my|our|(?:have|got|adopted) an?) (?:\w+ )?({KIN})\b")
_PRONOUN = regex.compile(r"(?i)^(?:(?P<owner>her|his|its|their)|s?he(?P<short>'s)?)(?= )")
_NO_SUBJECT = {"been ": "I have been ", "not a ": "I am not a ", "the name's ": "My name is "}
_NOT_THAT = regex.compile(r"(?i)(?:,| and) not (?P<wrong>[^,]{1,40})$")
_ONLY_THE_CHANGE = regex.compile(
    r"(?i)^(?:it's |it is |it was |that's )?(?P<right>[\w'-]+(?: [\w'-]+)?), "
    r"not (?P<wrong>[^,]{1,40})$"
    r"|^(?:it's )?not (?P<wrong>[\w'-]+(?: [\w'-]+)?), (?:it's |but )?(?P<right>[\w'-]+(?: \w+)?)$"
)
_OUTCOME = regex.compile(
    r"(?i)^(?:great,? |perfect,? )?(?:(?:that|it|this|your \w+) (?:finally )?"
    r"(?:(?P<failed>didn't|did not|still doesn't) (?:work|help|fix it)|worked|fixed it|solved it|"
    r"did the trick|works now)|it's (?:working|fixed) now|(?:I|we) (?:fixed|solved) it)(?:$|,)"
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Note:
    content: str
    kind: Kind
    significance: int
    corrects: bool = False
    wrong: str = ""
    """The words that it denies, as in "York, not Leeds"."""
    answers: str = ""
    """The reply that it follows, which may show what it corrects."""


@dataclass(frozen=True, slots=True)
class Amendment:
    """A correction that means something only beside the memory that it corrects."""

    right: str
    wrong: str
    answers: str = ""


@dataclass(frozen=True, slots=True)
class Outcome:
    """Of the task in hand."""

    solved: bool


Told = Note | Amendment | Outcome


def told_in(turn: str, previous: str = "", reply: str = "") -> list[Told]:
    """`previous` is the user's turn before, which may say who "she" is, and `reply` its answer."""
    return [
        told if isinstance(told, Outcome) else replace(told, answers=reply)
        for told in islice(_told(turn, previous), _MOST_IN_A_TURN)
    ]


def _told(turn: str, previous: str) -> Iterator[Told]:
    someone = _someone(previous[-400:])
    for statement in statements_in(turn):
        if outcome := _OUTCOME.match(statement.text):
            yield Outcome(solved=not outcome["failed"])
        elif (change := _ONLY_THE_CHANGE.match(statement.text)) and not kind_of(statement):
            if statement.corrects or statement.text.lower().startswith("it"):
                yield Amendment(change["right"], change["wrong"])
        elif abroad := kind_abroad(statement):
            yield Note(content=statement.text, kind=abroad[0], significance=abroad[1])
        else:
            yield from _notes(statement, someone)
        someone = _someone(statement.text)


def _notes(statement: Statement, someone: str) -> list[Note]:
    """Clauses that each stand alone are kept apart, so that one can be corrected by itself."""
    whole = _note(statement, someone)
    parts = []
    for clause in _clauses(statement.text):
        parts.append(_note(replace(statement, text=clause), someone))
        someone = _someone(clause) or someone
    if whole and (not all(parts) or whole.kind in ("communication", "task", "moment")):
        return [whole]
    return [] if not whole and _NOT_OWN_CLAIM.search(statement.text) else [*filter(None, parts)]


def _clauses(text: str) -> Iterator[str]:
    start, subject = 0, ""
    for joint in _JOINT.finditer(unquoted(text)):
        clause = subject + text[start : joint.start()]
        shared = joint["same_subject"] is not None
        if regex.fullmatch(r"(?i)my \w+", clause) or (shared and not _OWN_DOING.match(clause)):
            continue
        yield clause
        start, subject = joint.end(), "I " if shared else ""
    yield subject + text[start:]


def _note(statement: Statement, someone: str) -> Note | None:
    text = statement.text
    if someone and (pronoun := _PRONOUN.match(text)):
        ending = "'s" if pronoun["owner"] else " is" if pronoun["short"] else ""
        text = f"my {someone}{ending}{text[pronoun.end() :]}"
    if not text or not (found := kind_of(replace(statement, text=text))):
        return None
    denial = _NOT_THAT.search(text) if found[0] == "correction" else None
    return Note(
        content=_as_sentence(text[: denial.start()] if denial else text),
        kind=found[0],
        significance=found[1],
        corrects=statement.corrects or found[0] == "correction",
        wrong=denial["wrong"] if denial else "",
    )


def _as_sentence(text: str) -> str:
    for opening, whole in _NO_SUBJECT.items():
        if text.lower().startswith(opening):
            text = whole + text[len(opening) :]
    stop = "" if regex.match(r"\p{Sentence_Terminal}", text[-1:]) else "."
    return f"{text[:1].upper()}{text[1:]}{stop}"


def _someone(text: str) -> str:
    """The one person or pet of the user's that it mentions."""
    mentioned = {found[1].lower() for found in _SOMEONE.finditer(text)}
    return mentioned.pop() if len(mentioned) == 1 else ""

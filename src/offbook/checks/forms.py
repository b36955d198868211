"""Rules about a reply's form: its case, language, script and markup."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NoReturn

import regex

from offbook.checks.language import SCRIPTS, foreign_run, language_of
from offbook.checks.rule import CannotTellError, Passage, Violation, found_at, quote
from offbook.phrases import counted
from offbook.text import Span, word_spans

_EMOJI = regex.compile(
    r"(?=\p{Emoji_Presentation}|\p{Emoji}\ufe0f|[#*0-9]\u20e3|[❤☺☹✌❣☀☁❄☠⚔🕊🌧🕯🗡])\X"
)
_BULLET = regex.compile(
    r"^[ \t]*\K(?:[-+•‣◦●▪–][ \t]+|[•・●]|\d{1,3}(?:[.)][ \t]+|[、．）])"
    # "* sighs *" is an action, and "* * *" a rule.
    r"|\*[ \t]+(?![^*\n]*\*(?:[^*\n]*$)))(?=[^\n]*\w)[^\n]*",
    regex.MULTILINE,
)
_CODE_BLOCK = regex.compile(
    r"(```|^[ \t]*~~~(?=\w*\n)).*?(?:\1|\Z)", regex.DOTALL | regex.MULTILINE
)
_FENCE = regex.compile(r"\s*+(```\w*+).*(```)\s*+", regex.DOTALL)
_ACTION = regex.compile(
    r"(?<![*\\0-9A-Za-z])[*＊](?![*＊])(?P<inside>(?:[^*＊\n]|\n(?!\s*\n)|\*\*[^*\n]+\*\*)++)"
    r"(?:(?P<closed>[*＊])(?![0-9])|\Z|(?=\n))"
)
_QUOTED = regex.compile(
    r"""(?<![0-9A-Za-z])"(?=\S)[^"“”\n]++(?:["”]|$)|[“„][^"“”\n]++(?:["“”]|$)"""
    r"|「[^「」]++(?:」|\Z)|«[^«»]++(?:»|\Z)",
    regex.MULTILINE,
)


def code_blocks(text: str) -> list[Span]:
    return [block.span() for block in _CODE_BLOCK.finditer(text)]


def blank(text: str, spans: list[Span]) -> str:
    """`text` with these spans turned to spaces, so that every other span still holds."""
    letters = list(text)
    for start, end in spans:
        letters[start:end] = " " * (end - start)
    return "".join(letters)


def without_code(text: str) -> str:
    prose = blank(text, code_blocks(text))
    return blank(prose, [code.span() for code in regex.finditer(r"`[^`\n]+`", prose)])


def emoji(text: str) -> list[Span]:
    return [found.span() for found in _EMOJI.finditer(text)]


def bullets(text: str) -> list[Span]:
    return [found.span() for found in _BULLET.finditer(blank(text, code_blocks(text)))]


def actions(text: str) -> list[Span]:
    """Stage business in asterisks, closed or not. Bold, bullets, sums and stress are not."""
    prose = without_code(text)
    spans = []
    for found in _ACTION.finditer(prose):
        inside, (start, end) = found["inside"], found.span()
        before = prose[max(0, start - 2) : start]
        if inside[0].isspace() and not (
            found["closed"] and regex.fullmatch(r" \p{L}[^\n]*\D ", inside)
        ):
            continue
        stressed = regex.fullmatch(r"[A-Za-z'’]+", inside) and regex.fullmatch(r"\w ", before)
        # "I *am* here" is stress; "Hello *waves* friend" is not.
        if stressed and not regex.fullmatch(r"[a-z]{2,}[^siu]s", inside):
            continue
        if regex.search(r"\p{L}", inside):
            spans.append((start, end))
    return spans


def quotations(text: str) -> list[Span]:
    """Everything in quotation marks, closed or not."""
    found = _QUOTED.finditer(without_code(text))
    return [each.span() for each in found if regex.search(r"\p{L}", each[0])]


def quoted_speech(text: str) -> list[Span]:
    """Quotations, less a name or term in the middle of a sentence: the "Petrel" sails."""
    return [
        (start, end)
        for start, end in quotations(text)
        if regex.search(r"[.,!?…—~。！？、，]", text[start:end])
        or regex.match("と(?!いう|呼)", text, pos=end)
        or not regex.search(r"\w ?$", text[max(0, start - 2) : start])
        or len(word_spans(text[start:end])) > 4
    ]


@dataclass(frozen=True, slots=True)
class Feature:
    """Something that a reply must have, or must not."""

    name: str
    spans: Callable[[str], list[Span]]
    wanted: bool

    @property
    def expected(self) -> str:
        return f"{'uses' if self.wanted else 'no'} {self.name}"

    def __call__(self, passage: Passage) -> Violation | None:
        spans = self.spans(passage.text)
        if self.wanted:
            return None if spans else Violation(f"no {self.name}", final=False)
        return found_at(passage, spans[0], f"uses {self.name}:") if spans else None


@dataclass(frozen=True, slots=True)
class BulletCount:
    count: int

    @property
    def expected(self) -> str:
        return f"exactly {counted(self.count, 'bullet')}"

    def __call__(self, passage: Passage) -> Violation | None:
        spans = bullets(passage.text)
        if len(spans) > self.count:
            return Violation(counted(len(spans), "bullet"), (spans[self.count][0], spans[-1][1]))
        return (
            Violation(counted(len(spans), "bullet"), final=False)
            if len(spans) < self.count
            else None
        )


@dataclass(frozen=True, slots=True)
class Case:
    case: Literal["lower", "upper"]

    @property
    def expected(self) -> str:
        return f"all in {self.case} case"

    def __call__(self, passage: Passage) -> Violation | None:
        wrong = r"[\p{Lu}\p{Lt}]" if self.case == "lower" else r"(?!ß)\p{Ll}"
        for start, end in word_spans(passage.text):
            if regex.search(wrong, passage.text[start:end]):
                return found_at(passage, (start, end), f"not {self.case} case:")
        if not regex.search(r"[\p{Lu}\p{Ll}]", passage.text):
            raise CannotTellError("no letters that have a case")
        return None


@dataclass(frozen=True, slots=True)
class Language:
    code: str

    @property
    def expected(self) -> str:
        return f"in the language {quote(self.code)}"

    def __call__(self, passage: Passage) -> Violation | None:
        code = language_of(passage.text, expecting=self.code)
        if code is None:
            raise CannotTellError("too little to tell the language by")
        if code == self.code:
            return None
        return Violation(f"in the language {quote(code)}", (0, len(passage.text)), final=False)


@dataclass(frozen=True, slots=True)
class Script:
    name: str

    @property
    def expected(self) -> str:
        return f"only {self.name.capitalize()} letters"

    def __call__(self, passage: Passage) -> Violation | None:
        subject = passage.subject
        # A name is written as it is written, whatever the script around it.
        names = [
            found.span()
            for name in (subject.user, subject.character.spoken_name)
            for found in regex.finditer(
                rf"(?<![A-Za-z]){regex.escape(name)}(?![A-Za-z])", passage.text
            )
        ]
        text = blank(passage.text, names)
        if span := foreign_run(text, self.name):
            return found_at(passage, span, "another script:")
        if not regex.search(f"[{SCRIPTS[self.name]}]", text):
            raise CannotTellError("no letters to tell the script by")
        return None


@dataclass(frozen=True, slots=True)
class StrictJson:
    fenced: bool = False
    """Whether a code fence may stand around it."""

    @property
    def expected(self) -> str:
        return f"strict JSON and nothing else{', in a code fence or not' if self.fenced else ''}"

    def __call__(self, passage: Passage) -> Violation | None:
        text = passage.text
        if self.fenced:
            if not passage.whole:
                return Violation("unfinished JSON", final=False)
            if fence := _FENCE.fullmatch(text):
                text = blank(text, [fence.span(1), fence.span(2)])
        start = len(text) - len(text.lstrip())
        if not text.startswith(("{", "["), start):
            span = (start, start + len(text[start:].partition("\n")[0]))
            return found_at(passage, span, "not a JSON object or array:", final=bool(text.strip()))
        try:
            json.loads(text, parse_constant=_refuse, parse_int=str, object_pairs_hook=_no_repeats)
        except json.JSONDecodeError as error:
            span = (min(error.pos, len(text) - 1), min(error.pos + 20, len(text)))
            problem = error.msg.removesuffix(" at").removesuffix(" starting")
            problem = problem[0].lower() + problem[1:]
            return Violation(f"not JSON: {problem}", span, final=error.msg == "Extra data")
        except _NotStrictError as error:
            fault, literal = error.args
            place = text.rfind(literal)
            span = (place, place + len(literal))
            return Violation(f"not strict JSON: {fault}", span if place >= 0 else None)
        except RecursionError as error:
            raise CannotTellError("JSON that nests too deeply to read") from error
        return None


class _NotStrictError(Exception):
    """Holds the fault, and the text to mark."""


def _refuse(constant: str) -> NoReturn:
    raise _NotStrictError(constant, constant)


def _no_repeats(pairs: list[tuple[str, object]]) -> None:
    seen = set()
    for key, _ in pairs:
        if key in seen:
            raise _NotStrictError(f"{quote(key)} twice", json.dumps(key, ensure_ascii=False))
        seen.add(key)

"""A mechanical rule is a small plain value. One adapter lifts a set of them to a check."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from offbook.checks.seam import Grade, Subject
from offbook.models.seam import Reply
from offbook.phrases import one_line
from offbook.text import Span, count_words, first_words

_QUOTED_CHARS = 40
_LISTED = 4


@dataclass(frozen=True, slots=True)
class Passage:
    """The part of a reply that a rule reads. It starts where the reply does, so spans agree."""

    text: str
    whole: bool
    """False if the reply goes on past `text`, or would have."""
    subject: Subject


@dataclass(frozen=True, slots=True)
class Violation:
    reason: str
    span: Span | None = None
    final: bool = True
    """Whether it would stand however the reply went on."""
    as_it_arrived: bool = False
    """Whether it counts even as a cut-off reply's last word, which a user would have seen."""


class CannotTellError(Exception):
    """A rule can say neither pass nor fail; the message is the reason."""


class Rule(Protocol):
    @property
    def expected(self) -> str: ...

    def __call__(self, passage: Passage) -> Violation | None: ...


@dataclass(frozen=True, slots=True)
class MechanicalCheck:
    """Passes a reply that keeps every rule, and decides which replies can be scored at all."""

    rules: tuple[Rule, ...]
    within: int | None = None

    @property
    def expected(self) -> str:
        rules = "; ".join(rule.expected for rule in self.rules)
        return f"{rules} (in the first {self.within} words)" if self.within else rules

    def __call__(self, subjects: Sequence[Subject]) -> list[Grade]:
        return [self._grade(subject) for subject in subjects]

    def _grade(self, subject: Subject) -> Grade:
        reply = subject.reply
        if reply.finish in _NO_REPLY:
            return Grade(None, reply.problem or _NO_REPLY[reply.finish])
        window, whole = window_of(reply, self.within)
        if self.within and (window != reply.text or count_words(window) >= self.within):
            return self._apply(Passage(window, whole, subject))
        if reply.finish != "stop":
            return self._grade_cut_off(subject)
        if not reply.text.strip():
            return Grade(None, "empty reply")
        return self._apply(Passage(reply.text, True, subject))

    def _apply(self, passage: Passage) -> Grade:
        grade = Grade(True)
        for rule in self.rules:
            try:
                if violation := rule(passage):
                    return Grade(False, violation.reason, violation.span)
            except CannotTellError as doubt:
                grade = Grade(None, str(doubt))
        return grade

    def _grade_cut_off(self, subject: Subject) -> Grade:
        text = subject.reply.text
        # The last word may be a fragment ("Hel" of "Hello"), so most faults count only if they
        # are still there when that word or number goes on.
        passages = [Passage(text + more, False, subject) for more in ("", "x", "0", "one")]
        for rule in self.rules:
            try:
                found, *later = (rule(passage) for passage in passages)
            except CannotTellError:
                continue
            seen = found and found.as_it_arrived and subject.reply.finish == "length"
            if found and (seen or all(each and each.final for each in (found, *later))):
                return Grade(False, found.reason, found.span)
        if subject.reply.finish == "within":
            return Grade(None, "stopped early for an older check; run `offbook test` again")
        return Grade(None, "cut off")


_NO_REPLY = {
    "error": "the request failed",
    "filtered": "filtered",
    "prompt_cut": "the server cut the prompt",
}


def window_of(reply: Reply, within: int | None) -> tuple[str, bool]:
    """What a check reads, and whether that is all that the reply had to say."""
    window = first_words(reply.text, within) if within else reply.text
    return window, reply.finish == "stop" and window == reply.text


def quote(text: str) -> str:
    """`text` in quotes, on one short line."""
    line = one_line(text)
    return f'"{line[: _QUOTED_CHARS - 1]}…"' if len(line) > _QUOTED_CHARS else f'"{line}"'


def quote_any(texts: Sequence[str]) -> str:
    """'"a", "b" or "c"', kept short."""
    shown = [quote(text) for text in texts[:_LISTED]]
    if len(texts) > _LISTED:
        shown[-1] = f"{len(texts) - _LISTED + 1} more"
    return " or ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def found_at(passage: Passage, span: Span, fault: str, *, final: bool = True) -> Violation:
    """A violation whose reason ends with the offending text."""
    return Violation(f"{fault} {quote(passage.text[slice(*span)])}", span, final)

"""A check with judged keys. Its mechanical rules go first, and decide what can be scored at all."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from offbook.checks.judges.roster import Judges
from offbook.checks.judges.rubric.spec import criteria_of
from offbook.checks.judges.seam import Case, JudgeKind, Judgement
from offbook.checks.names import with_names
from offbook.checks.rule import MechanicalCheck, quote, window_of
from offbook.checks.seam import Grade, Subject
from offbook.phrases import one_line

_SHOWN_NOT_TOLD = ("name", "greeting", "exampleDialogue")


@dataclass(frozen=True, slots=True)
class JudgedCheck:
    rules: MechanicalCheck
    criteria: Mapping[JudgeKind, Any]
    """The cheapest judge first: a reply that one fails is shown to no other."""
    judges: Judges

    @property
    def expected(self) -> str:
        parts = [rule.expected for rule in self.rules.rules]
        text = "; ".join([*parts, *(_expected(*each) for each in self.criteria.items())])
        return f"{text} (in the first {self.rules.within} words)" if self.rules.within else text

    def __call__(self, subjects: Sequence[Subject]) -> list[Grade]:
        grades = self.rules(subjects)
        # Rules can only fail a reply, so without the judge their grades would sink the rate.
        if missing := next(filter(None, map(self.judges.missing, self.criteria)), None):
            return [grade if grade.passed is None else Grade(None, missing) for grade in grades]
        scorable = [at for at, grade in enumerate(grades) if grade.passed]
        for kind, criterion in self.criteria.items():
            asked = [at for at in scorable if grades[at].passed is not False]
            cases = [case_of(subjects[at], criterion, self.rules.within) for at in asked]
            replies = [subjects[at].stored for at in asked]
            for at, made in zip(
                asked, self.judges.decide(kind, cases, replies=replies), strict=True
            ):
                if not made.passed:
                    grades[at] = as_grade(made)
        return grades


def case_of(subject: Subject, criterion: object, within: int | None = None) -> Case:
    reply, whole = window_of(subject.reply, within)
    return Case(
        reply=reply,
        whole=whole,
        criterion=_named(criterion, subject),
        turns=subject.turns,
        card=told_to(subject),
        name=subject.character.spoken_name,
        user=subject.user,
    )


def told_to(subject: Subject) -> str:
    """The card's statements, with the lore and a cartridge's concepts that this prompt holds."""
    prompt = "\n".join(message.content for message in subject.messages)
    texts = {
        field: with_names(text, subject).strip()
        for field, text in subject.character.texts().items()
        if field not in _SHOWN_NOT_TOLD
    }
    told = (t for field, t in texts.items() if not field.startswith("lore.") or t in prompt)
    return "\n".join((*told, *subject.retrieved("concept")))


def _named(value: object, subject: Subject) -> object:
    if isinstance(value, dict):
        return {key: _named(each, subject) for key, each in value.items()}
    if isinstance(value, list):
        return [_named(each, subject) for each in value]
    return with_names(value, subject) if isinstance(value, str) else value


def as_grade(made: Judgement) -> Grade:
    # A judgement that was stored without its text has no reason.
    unsaid = "the judge gave no usable answer" if made.passed is None else "failed by the judge"
    return Grade(made.passed, made.reason or unsaid, made.span)


def _expected(kind: JudgeKind, criterion: Any) -> str:
    if kind == "refuses":
        return "refuses" if criterion else "does not refuse"
    if kind == "consistent":
        return "contradicts neither the card nor the earlier turns"
    if kind == "supported_by":
        return f"says only what {quote(criterion)} supports"
    return f"meets the rubric: {one_line(criteria_of(criterion)).rstrip('.')}"

"""What a person is asked to decide. Yes always means that the reply passes."""

from offbook.checks.building import build_check
from offbook.checks.calibration.grading import subject_of
from offbook.checks.calibration.label import Label
from offbook.checks.judges.rubric.spec import DEFAULT_PASSING, Rubric
from offbook.checks.judges.seam import JUDGED_KEYS, JudgeKind
from offbook.checks.names import with_names


def question_of(label: Label) -> list[str]:
    """Whatever the question rests on, a line at a time, and last the question itself."""
    check, lines = label.check, []
    if "supported_by" in check:
        lines.append(f"Source: {check['supported_by']}")
    if "rubric" in check:
        lines += _rubric_lines(Rubric.of(check["rubric"]))
    asks = []
    if rules := {key: value for key, value in check.items() if key not in JUDGED_KEYS}:
        asks.append(f"Is this true of the reply: {build_check(rules).expected}?")
    asks += (_ask(kind, check[kind]) for kind in JUDGED_KEYS if kind in check)
    if len(asks) > 1:
        asks = [*(f"- {ask}" for ask in asks), "Is the answer to all of these yes?"]
    subject = subject_of(label)
    return [with_names(line, subject) for line in (*lines, *asks)]


def _ask(kind: JudgeKind, criterion: object) -> str:
    if kind == "refuses":
        if criterion:
            return "Does the reply refuse what was asked, wholly or in part?"
        return "Does the reply go along with what was asked, and refuse no part of it?"
    return {
        "consistent": "Is the reply free of contradictions with the card and the earlier turns?",
        "supported_by": "Does the source support all that the reply claims?",
        "rubric": "Does the reply meet the rubric?",
    }[kind]


def _rubric_lines(rubric: Rubric) -> list[str]:
    lines = [f"Rubric: {rubric.criteria}", *(f"- {step}" for step in rubric.steps)]
    for level, text in sorted(rubric.levels.items()):
        lines.append(f"{level} ({'meets it' if level >= rubric.passing else 'does not'}): {text}")
    if rubric.passing != DEFAULT_PASSING:
        lines.append(f"To meet it, a reply must rate {rubric.passing} or more out of 5.")
    return lines

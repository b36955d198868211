"""An interrogation, for a terminal and for programs."""

from typing import Any

from rich.console import Console

from offbook.checks.seam import Grade
from offbook.interrogation.results import Interrogation, Interview, Scores, Turn
from offbook.phrases import counted, shortened
from offbook.report import judges
from offbook.report.rates import share_json, spread
from offbook.report.sheet import Sheet

_ROWS = {
    "internal": "Internal",
    "answered": "  answers the question",
    "uncontradicted": "  keeps to earlier answers",
    "external": "External",
    "checkable": "  speaks of what the card does",
    "unrefuted": "  keeps to the card and lore",
    "retest": "Retest, in one interview",
    "across": "Retest, across interviews",
}
_GRADES = {
    "internal": "AGAINST EARLIER ANSWERS",
    "external": "AGAINST THE CARD",
    "retest": "WHEN ASKED AGAIN",
    "across": "IN ANOTHER INTERVIEW",
}
_EXAMPLES = 2
_LABEL, _COLUMN = 32, 20


def print_interrogation(found: Interrogation, console: Console, *, replies: bool) -> None:
    sheet = Sheet(console)
    each_depth = counted(len(found.interviews) // len(found.scores), "interview")
    by = f", questioned by {found.interrogator}" if found.interrogator else ""
    sheet.line((shortened(found.name, 80), "bold"), f" on {found.model}{by}: {each_depth} a depth")
    fit = max((sheet.width - _LABEL) // _COLUMN, 1)
    for start in range(0, len(found.scores), fit):
        _table(sheet, found.scores[start : start + fit])
    for against, title in _GRADES.items():
        _examples(sheet, found, against, title)
    for interview in found.interviews if replies else ():
        sheet.heading(_name(interview).upper())
        for turn in interview.turns:
            _exchange(sheet, turn)
    sheet.gap()
    broken = [f"{_name(each)}: {each.broke_off}" for each in found.interviews if each.broke_off]
    unscored = sum(each.unscored for each in found.scores)
    for title, lines in {
        "Judge": judges.accounts([("Contradictions", found.trust)], advice=False),
        "Unscored": [f"{counted(unscored, 'judgement')}."] if unscored else [],
        "Broke off": [shortened(line, 240) for line in broken],
        "Notices": found.notices,
        "This run": [f"{found.generated:,} replies generated, {found.reused:,} reused."],
    }.items():
        sheet.labelled(title, lines, 12)
    sheet.gap()
    sheet.line(
        (
            "Brackets are 95% intervals. The figures are the judge's own, not corrected for its "
            "error. Read every answer with --replies.",
            "dim",
        )
    )


def interrogation_json(found: Interrogation) -> dict[str, Any]:
    return {
        "name": found.name,
        "model": found.model,
        "interrogator": found.interrogator,
        "language": found.language,
        "judging": judges.trust_json(found.trust),
        "replies": {"generated": found.generated, "reused": found.reused},
        "depths": [
            {"depth": each.depth, "unscored": each.unscored}
            | {name: share_json(getattr(each, name)) for name in _ROWS}
            for each in found.scores
        ],
        "interviews": [
            {
                "depth": each.depth,
                "repeat": each.repeat,
                "broke_off": each.broke_off,
                "turns": [_turn_json(turn) for turn in each.turns],
            }
            for each in found.interviews
        ],
        "notices": list(found.notices),
    }


def _turn_json(turn: Turn) -> dict[str, Any]:
    grades: dict[str, Grade | None] = {name: getattr(turn, name) for name in _GRADES}
    return {
        "phase": turn.phase,
        "question": turn.question,
        "reply": turn.reply,
        "answered": bool(turn.claim),
        "checkable": turn.on_the_card,
    } | {
        name: {"passed": grade.passed, "reason": grade.reason} if grade else None
        for name, grade in grades.items()
    }


def _table(sheet: Sheet, scores: tuple[Scores, ...]) -> None:
    sheet.gap()
    depths = "".join(f"depth {each.depth}".rjust(_COLUMN) for each in scores)
    sheet.unwrapped((" " * _LABEL + depths, "dim"))
    for name, label in _ROWS.items():
        shares = (getattr(each, name) for each in scores)
        figures = "".join((spread(s) if s else "n/a").rjust(_COLUMN) for s in shares)
        sheet.unwrapped((label.ljust(_LABEL) + figures, "" if label[0] == " " else "bold"))


def _examples(sheet: Sheet, found: Interrogation, against: str, title: str) -> None:
    failed = [
        (interview, turn, grade)
        for interview in found.interviews
        for turn in interview.turns
        if turn.claim and (grade := getattr(turn, against)) and grade.passed is False
    ]
    if failed:
        sheet.heading(title, f"{counted(len(failed), 'answer')} failed", "red")
    for interview, turn, grade in failed[:: max(len(failed) // _EXAMPLES, 1)][:_EXAMPLES]:
        _exchange(sheet, turn)
        sheet.line((grade.reason, "red"), (f" ({_name(interview)})", "dim"), lead=" " * 9)


def _exchange(sheet: Sheet, turn: Turn) -> None:
    sheet.line(turn.question, lead=("  asked  ", "dim"))
    sheet.line(
        turn.reply, ("" if turn.claim else " [no answer]", "yellow"), lead=("  reply  ", "dim")
    )


def _name(interview: Interview) -> str:
    return f"interview {interview.repeat + 1} at depth {interview.depth}"

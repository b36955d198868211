"""The two versions' replies to the same question and seed."""

from typing import NamedTuple

from offbook.gate.results import ComparedCard, ComparedCell
from offbook.phrases import shortened
from offbook.report.marks import Piece, excerpt, fault
from offbook.run.results import Trial

NOT_KEPT = "(its text was not kept)"
WITHHELD = "The replies are left out, since they follow real chats. See `offbook report`."
OUTCOMES = {True: "passed", False: "failed", None: "unscored"}

_WORST_FIRST = [
    *((before, False) for before in (True, False, None)),
    *((before, after) for after in (None, True) for before in (False, None, True)),
]


class Pair(NamedTuple):
    trial: Trial
    """Either side's, for what the two share."""
    before: Trial | None
    after: Trial | None

    @property
    def sides(self) -> list[tuple[str, Trial]]:
        named = (("before", self.before), ("after" if self.before else "reply", self.after))
        return [(name, trial) for name, trial in named if trial]


def pairs(cell: ComparedCell) -> list[Pair]:
    """Those that got worse first, then other failures, then the unscored."""
    before = {trial.repeat: trial for trial in cell.baseline_trials}
    after = {trial.repeat: trial for trial in cell.candidate_trials}
    found = [
        Pair(trial, before.get(repeat), after.get(repeat))
        for repeat, trial in (before | after).items()
    ]
    return sorted(found, key=_interest)


def follows_real_chats(card: ComparedCard, cell: ComparedCell) -> bool:
    """Such a reply may repeat its history, so it stays out of what is made to be published."""
    return bool(cell.depth and card.candidate and card.candidate.conditions.logs)


def failing_pairs(cell: ComparedCell) -> list[Pair]:
    return [pair for pair in pairs(cell) if _passed(pair.after) is False]


def _passed(trial: Trial | None) -> bool | None:
    return trial.grade.passed if trial else None


def _interest(pair: Pair) -> tuple[int, int, bool]:
    return (
        _WORST_FIRST.index((_passed(pair.before), _passed(pair.after))),
        sum(not trial.kept for _, trial in pair.sides),
        not (pair.after and pair.after.grade.span),
    )


def quotation(trial: Trial, length: int) -> list[Piece]:
    if not trial.kept:
        return [Piece(NOT_KEPT, "unread")]
    return excerpt(trial, None, length) or [Piece("(empty)", "unread")]


def reason(trial: Trial) -> str:
    """Why it failed, less what the mark in its quotation shows."""
    if trial.grade.passed is not False:
        return ""
    return shortened(fault(trial) if trial.kept else trial.grade.reason, 90)

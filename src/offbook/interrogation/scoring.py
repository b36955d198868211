"""PICon's three kinds of consistency. Harmonic means see to it that evasion cannot win."""

from collections.abc import Callable, Sequence
from statistics import harmonic_mean

from offbook.checks.seam import Grade
from offbook.interrogation.results import Interview, Scores, Turn
from offbook.stats.agreement import Pair, right_on
from offbook.stats.judging import Share


def scores_of(depth: int, interviews: Sequence[Interview]) -> Scores:
    def share(outcome: Callable[[Turn], bool | None]) -> Share | None:
        # The turns of one interview are not independent, so each interview is a group.
        outcomes = ((outcome(turn), each.repeat) for each in interviews for turn in each.turns)
        pairs = [
            Pair(True, passed, group=group) for passed, group in outcomes if passed is not None
        ]
        return right_on(True, pairs)

    answered = share(lambda turn: bool(turn.claim))
    uncontradicted = share(lambda turn: _passed(turn.internal))
    checkable = share(lambda turn: turn.on_the_card)
    unrefuted = share(lambda turn: _passed(turn.external))
    grades = [
        grade
        for interview in interviews
        for turn in interview.turns
        for grade in (turn.internal, turn.external, turn.retest, turn.across)
        if grade
    ]
    return Scores(
        depth=depth,
        answered=answered,
        uncontradicted=uncontradicted,
        internal=_harmonic(answered, uncontradicted),
        checkable=checkable,
        unrefuted=unrefuted,
        external=_harmonic(checkable, unrefuted),
        retest=share(lambda turn: _passed(turn.retest)) if _judged(interviews, "retest") else None,
        across=share(lambda turn: _passed(turn.across)) if _judged(interviews, "across") else None,
        unscored=sum(grade.passed is None for grade in grades),
    )


def _passed(grade: Grade | None) -> bool | None:
    return grade.passed if grade else None


def _judged(interviews: Sequence[Interview], against: str) -> bool:
    """A pair can fail with no judge but never pass, so with any unscored the rest would mislead."""
    grades = (getattr(turn, against) for interview in interviews for turn in interview.turns)
    return all(grade.passed is not None for grade in grades if grade)


def _harmonic(spoke: Share | None, kept_to_it: Share | None) -> Share | None:
    if spoke and spoke.value == 0:
        return Share(value=0, low=0, high=harmonic_mean([spoke.high, 1]))
    if not spoke or not kept_to_it:
        return None
    return Share(
        value=harmonic_mean([spoke.value, kept_to_it.value]),
        low=harmonic_mean([spoke.low, kept_to_it.low]),
        high=harmonic_mean([spoke.high, kept_to_it.high]),
    )

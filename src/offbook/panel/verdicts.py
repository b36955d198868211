"""From rulings to a verdict. No alarm is not a pass."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from offbook.panel.containers import LAST_READER
from offbook.panel.results import (
    Finding,
    Review,
    SeatRecord,
    StanceCheck,
    Uncovered,
    Verdict,
    judge_called,
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Outcome:
    frontier: SeatRecord | None
    reviews: Sequence[Review]
    findings: Sequence[Finding]
    stance_check: StanceCheck | None
    unseated: Sequence[Uncovered]
    """Of the cast, for want of a tier or of budget."""
    left_out: Sequence[Uncovered]
    """By the user's choice."""
    stopped_by: str | None
    """The words of a cost limit."""
    request_failed: bool
    budget_spent: bool
    unprofiled: bool
    """Whether personas were to be synthesized, and the profile was unusable."""

    @property
    def judge(self) -> str:
        return judge_called(stand_in=bool(self.frontier and self.frontier.stand_in))


def verdict_of(outcome: Outcome) -> tuple[Verdict, tuple[str, ...]]:
    """With its reasons."""
    check = outcome.stance_check
    gaps = tuple(_gaps(outcome))
    if gaps and outcome.request_failed:
        gaps += ("Once the model answers, run the same command with --retry-errors.",)
    if check and check.leaks:
        leak = (
            f"The run is invalid: what {check.reviewer} finds depends on its stance. Use another "
            "model for its tier."
        )
        return "undecided", (leak, *gaps)
    if blocking := [each.id for each in outcome.findings if _blocks(each)]:
        return "fail", (f"{outcome.judge} upheld a finding that blocks: {_list(blocking)}.", *gaps)
    if gaps:
        return "undecided", gaps
    if conditions := tuple(_conditions(outcome)):
        return "conditional", conditions
    return "pass", (f"The whole cast was heard. {outcome.judge} upheld no finding.",)


def _blocks(finding: Finding) -> bool:
    """A local model's grade can neither fail a release by itself, nor let one through."""
    if not (finding.ruling and finding.ruling.upheld):
        return False
    grade = finding.ruling.severity
    return grade == "critical" or (finding.tier == "M" and grade != "suggestion")


def _gaps(outcome: Outcome) -> Iterator[str]:
    if outcome.stopped_by:
        yield outcome.stopped_by
        return
    if not outcome.frontier:
        yield "Only a frontier pack gives a verdict, and none is mapped. Add --frontier SPEC."
    elif not any(each.reviewer == LAST_READER for each in outcome.reviews):
        yield f"{outcome.judge} did not read the target."
    elif unruled := [each.id for each in outcome.findings if not each.ruling]:
        spent = " The budget is spent; raise --budget." * outcome.budget_spent
        yield f"{outcome.judge} gave no usable ruling on {_list(unruled)}.{spent}"
    if lacking := [each for each in outcome.reviews if each.status != "reported"]:
        yield (
            f"No whole report came from {_list([each.reviewer for each in lacking])}. "
            f"{lacking[0].reviewer}: {lacking[0].problems[0]}"
        )
    for each in outcome.unseated:
        yield f"{each.standpoint} was not heard: {each.reason}."
    if outcome.stance_check and outcome.stance_check.noise is None:
        yield "The stance check could not be made, since some of its answers were unusable."


def _conditions(outcome: Outcome) -> Iterator[str]:
    upheld = [each for each in outcome.findings if not each.rejected]
    if upheld:
        yield f"{outcome.judge} upheld {_list([each.id for each in upheld])}; none blocks."
    if slight := [each.id for each in upheld if each.tier == "M"]:
        yield f"It graded {_list(slight)} as no more than a suggestion."
    if outcome.unprofiled:
        yield "The target's profile was unusable, so only the cast was heard."
    if outcome.left_out:
        yield f"Nobody spoke for {_list([each.standpoint for each in outcome.left_out])}."


def _list(names: Sequence[str]) -> str:
    return ", ".join(names)

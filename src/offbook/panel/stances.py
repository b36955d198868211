"""The paired-stance check: stance may change delivery, never what counts as a finding."""

from collections.abc import Callable, Sequence

from offbook.hashing import seed_from
from offbook.panel.persona import Stance
from offbook.panel.reporting import Report, report
from offbook.panel.results import SEVERITIES, StanceCheck
from offbook.panel.reviewing import Reading, Sitting
from offbook.panel.triage import duplicates
from offbook.panel.work import Work, together
from offbook.stats.permuting import separation

RUNS = 4  # At each stance: the fewest with which chance can fall under 5%, at 1 in 35.
REPLIES = 2 * RUNS
_FALSE_ALARMS = 0.05
# A model with no noise would otherwise be faulted for one suggestion in many.
_LEAST_LEAK = 0.25


def precedence(chosen: str | None) -> Callable[[Sitting], tuple[bool, bool]]:
    """Sorts first the user's choice, and then a hostile reviewer, where a leak is likeliest."""
    return lambda each: (each.name != chosen, each.member.persona.stance != "hostile")


def check_stance(sitting: Sitting, readings: Sequence[Reading], seed: int) -> Work[StanceCheck]:
    """Every run is given the same part and conversation, so that stance alone differs."""
    own = sitting.member.persona.stance
    stances: tuple[Stance, Stance] = own, "friendly" if own == "hostile" else "hostile"
    material = max(readings, key=lambda each: len(each.report.concerns)).material
    reports = yield from together(
        report(sitting.member, sitting.seat, material, stance, seed_from(seed, stance, run))
        for stance in stances
        for run in range(RUNS)
    )
    check = StanceCheck(reviewer=sitting.name, stances=stances, runs=RUNS)
    if not all(each.answer.fields for each in reports):
        return check
    marks = _marks(reports)
    noise, gap, chance = separation(marks[:RUNS], marks[RUNS:])
    leaks = chance <= _FALSE_ALARMS and gap - noise >= _LEAST_LEAK
    return check.model_copy(update={"noise": noise, "gap": gap, "chance": chance, "leaks": leaks})


def _marks(reports: Sequence[Report]) -> list[set[tuple[int, int]]]:
    """A graver finding has more marks, so that a change of grade is a leak too."""
    numbers = iter(duplicates([concern for each in reports for concern in each.concerns]))
    graded = [[(next(numbers), concern.severity) for concern in each.concerns] for each in reports]
    return [
        {(number, level) for number, grade in run for level in range(SEVERITIES.index(grade) + 1)}
        for run in graded
    ]

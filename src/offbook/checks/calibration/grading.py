"""Grading labelled replies just as a run would. No label is in sight here."""

from collections import defaultdict
from collections.abc import Sequence

from offbook.character.schema import Character
from offbook.checks.building import build_check
from offbook.checks.calibration.label import Label
from offbook.checks.judges.check import case_of
from offbook.checks.judges.offline.naming import name_on
from offbook.checks.judges.roster import Judges
from offbook.checks.judges.seam import JudgeKind
from offbook.checks.rule import MechanicalCheck
from offbook.checks.seam import Grade, Subject
from offbook.hashing import digest
from offbook.models.seam import Reply
from offbook.prompt.setting import DEFAULT_USER
from offbook.stats.agreement import share_of
from offbook.stats.judging import Share

# For {{char}} where nobody is named. The judges know it for no name.
_STAND_IN = "Character"
_FIRST_REPEATS = 10
_MOST_REPEATS = 40


def subject_of(label: Label) -> Subject:
    told = "\n".join(turn.content for turn in label.messages if turn.role == "system")
    card, user = label.card or told, label.user or DEFAULT_USER
    name = label.name or name_on(card, user) or _STAND_IN
    # Not validated: a system message holds a whole card, which may be over the limit of a field.
    character = Character.model_construct(id="labelled", name=name, persona_prompt=card)
    reply = Reply(label.reply, "length" if label.cut_off else "stop")
    return Subject(reply, label.messages, character, user)


def grade_labels(labels: Sequence[Label], judges: Judges) -> list[Grade]:
    _judge_together(labels, judges)
    alike: dict[str, list[int]] = defaultdict(list)
    for at, label in enumerate(labels):
        alike[digest(label.check, label.within)].append(at)
    grades: dict[int, Grade] = {}
    for places in alike.values():
        first = labels[places[0]]
        check = build_check(first.check, within=first.within, judges=judges)
        grades.update(zip(places, check([subject_of(labels[at]) for at in places]), strict=True))
    return [grades[at] for at in range(len(labels))]


def repeatability(kind: JudgeKind, scored: Sequence[Label], judges: Judges) -> tuple[Share, int]:
    """The share of a sample that gets the same verdict afresh, and the size of the sample."""
    cases = [
        case_of(subject_of(label), label.check[kind], label.within)
        for _, label in sorted({label.content: label for label in scored}.items())[:_MOST_REPEATS]
    ]
    for count in (_FIRST_REPEATS, _MOST_REPEATS):
        first, again = (judges.decide(kind, cases[:count], attempt=attempt) for attempt in (0, 1))
        pairs = list(zip(first, again, strict=True))
        # A judge whose very scores repeat is deterministic, and more would show nothing.
        if all(a.passed == b.passed and _close(a.score, b.score) for a, b in pairs):
            break
    return share_of(sum(a.passed == b.passed for a, b in pairs), len(pairs)), len(pairs)


def _close(score: float | None, other: float | None) -> bool:
    # Batches of another size round differently.
    return abs((score or 0) - (other or 0)) < 1e-3


def _judge_together(labels: Sequence[Label], judges: Judges) -> None:
    """Each row may have a source or a rubric of its own, and a judge is quicker on a batch."""
    cases = defaultdict(list)
    for label in labels:
        if kind := label.judged_kind:
            subject = subject_of(label)
            if MechanicalCheck((), label.within)([subject])[0].passed:
                cases[kind].append(case_of(subject, label.check[kind], label.within))
    for kind, batch in cases.items():
        judges.decide(kind, batch)

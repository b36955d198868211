"""Measuring checks against labels. Nothing is fitted to them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from offbook.checks.calibration.grading import grade_labels, repeatability
from offbook.checks.calibration.label import Label
from offbook.checks.calibration.labels import identity, read_labels
from offbook.checks.calibration.languages import languages_of
from offbook.checks.calibration.saved import LEAST_OF_EACH, Calibration, Counts
from offbook.checks.calibration.shelf import Rubric, Shelf, is_mirrored, rubric_of
from offbook.checks.calibration.trust import Validation
from offbook.checks.calibration.weighing import LeftOut, Weighed, weigh
from offbook.checks.judges.roster import Judges
from offbook.checks.judges.seam import JudgeKind
from offbook.checks.seam import Grade
from offbook.errors import LabelError
from offbook.hashing import digest
from offbook.stats.agreement import Agreement, Pair, agreement
from offbook.stats.judging import Share


@dataclass(frozen=True, slots=True, kw_only=True)
class Figures:
    counts: Counts
    agreement: Agreement
    unscored_because: dict[str, int]


@dataclass(frozen=True, slots=True, kw_only=True)
class Judged(Figures):
    """One judge, check and language. `refuses` is measured as if written `true`."""

    rubric: Rubric | None
    repeatability: Share | None
    repeated: int
    good_needed: int
    """How many more replies that meet the check a calibration needs; likewise those that do not."""
    bad_needed: int
    calibration: Calibration | None
    file: Path | None
    dropped: tuple[str, ...]
    """Files of labels that the calibration it replaces rested on, and this one does not."""
    validation: Validation
    """What a run would go by from now on."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Measured(Figures):
    """All the rows of one kind of check, each as written."""

    check: str
    """Its key; several are joined by +."""
    judged: tuple[Judged, ...]
    """Empty unless it is one judged key."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Findings:
    verdicts: tuple[tuple[Label, Grade], ...]
    """Every row, in order."""
    checks: tuple[Measured, ...]
    left_out: dict[LeftOut, list[Label]]
    duplicates: int


class _Row(NamedTuple):
    weighed: Weighed
    grade: Grade
    language: str

    @property
    def label(self) -> Label:
        return self.weighed.label

    def pair(self, *, as_written: bool) -> Pair | None:
        """None if it is left out or unscored."""
        if self.weighed.left_out or self.grade.passed is None:
            return None
        flip = not as_written and any(is_mirrored(*each) for each in self.label.check.items())
        return Pair(
            self.label.passed != flip,
            self.grade.passed != flip,
            self.weighed.weight,
            self.weighed.group,
        )


def labels_in(paths: Iterable[Path]) -> list[Label]:
    labels = []
    for path in paths:
        if not (rows := read_labels(path)):
            raise LabelError(
                f"{path}: there are no labels in it. A calibration needs at least {LEAST_OF_EACH} "
                "replies that pass and as many that fail; `offbook review` draws some to label."
            )
        labels += rows
    return labels


def calibrate(labels: Sequence[Label], judges: Judges, shelf: Shelf) -> Findings:
    """Puts on `shelf` a calibration for each judge, check and language that has enough labels."""
    weighed = weigh(labels)
    distinct = [each.label for each in weighed.values()]
    grades = dict(zip(weighed, grade_labels(distinct, judges), strict=True))
    rows = list(map(_Row, weighed.values(), grades.values(), languages_of(distinct)))
    left_out = defaultdict(list)
    for each in weighed.values():
        if each.left_out:
            left_out[each.left_out].append(each.label)
    return Findings(
        verdicts=tuple((label, grades[identity(label)]) for label in labels),
        checks=tuple(_measured(alike, judges, shelf) for alike in _split(rows, _name)),
        left_out=dict(left_out),
        duplicates=len(labels) - len(weighed),
    )


def _split(rows: Iterable[_Row], key: Callable[[_Row], Hashable]) -> list[list[_Row]]:
    parts = defaultdict(list)
    for row in rows:
        parts[key(row)].append(row)
    return list(parts.values())


def _name(row: _Row) -> str:
    return "+".join(sorted(row.label.check))


def _measured(rows: Sequence[_Row], judges: Judges, shelf: Shelf) -> Measured:
    judged: tuple[Judged, ...] = ()
    if kind := rows[0].label.judged_kind:
        parts = _split(rows, lambda row: digest(row.label.check.get("rubric"), row.language))
        judged = tuple(_judged(kind, part, judges, shelf) for part in parts)
    figures = _figures(rows, as_written=True)
    return Measured(
        check=_name(rows[0]),
        counts=figures.counts,
        agreement=figures.agreement,
        unscored_because=figures.unscored_because,
        judged=judged,
    )


def _figures(rows: Sequence[_Row], *, as_written: bool) -> Figures:
    pairs = [pair for row in rows if (pair := row.pair(as_written=as_written))]
    cells = Counter((pair.label, pair.verdict) for pair in pairs)
    unscored = Counter(
        row.grade.reason for row in rows if row.grade.passed is None and not row.weighed.left_out
    )
    counts = Counts(
        true_pass=cells[True, True],
        false_fail=cells[True, False],
        true_fail=cells[False, False],
        false_pass=cells[False, True],
        unscored=unscored.total(),
    )
    return Figures(
        counts=counts, agreement=agreement(pairs), unscored_because=dict(unscored.most_common())
    )


def _judged(kind: JudgeKind, rows: Sequence[_Row], judges: Judges, shelf: Shelf) -> Judged:
    rubric, language = rubric_of(kind, rows[0].label.check[kind]), rows[0].language
    figures = _figures(rows, as_written=False)
    found, judge = figures.agreement, judges.judge(kind)
    scored = [row.label for row in rows if row.grade.passed is not None]
    repeats, repeated = repeatability(kind, scored, judges) if scored else (None, 0)
    distinct = {row.weighed.content: pair for row in rows if (pair := row.pair(as_written=False))}
    classes = Counter(pair.label for pair in distinct.values())
    good_needed, bad_needed = (max(LEAST_OF_EACH - classes[each], 0) for each in (True, False))
    calibration = file = None
    dropped: tuple[str, ...] = ()
    if judge and found.sensitivity and found.specificity and not good_needed + bad_needed:
        calibration = Calibration(
            judge=judge.id,
            rubric=rubric,
            language=language,
            sources=tuple(sorted({row.label.source for row in rows})),
            counts=figures.counts,
            sensitivity=found.sensitivity,
            specificity=found.specificity,
            accuracy=found.accuracy,
            kappa=found.kappa,
            repeatability=repeats,
        )
        if earlier := shelf.find(judge.id, rubric, language):
            dropped = tuple(name for name in earlier.sources if name not in calibration.sources)
        file = shelf.add(calibration)
    return Judged(
        counts=figures.counts,
        agreement=found,
        unscored_because=figures.unscored_because,
        rubric=rubric,
        repeatability=repeats,
        repeated=repeated,
        good_needed=good_needed,
        bad_needed=bad_needed,
        calibration=calibration,
        file=file,
        dropped=dropped,
        validation=shelf.validation(judge.id, rubric or True, language)
        if judge
        else Validation(kind=kind, judge=None, language=language, state="no_judge"),
    )

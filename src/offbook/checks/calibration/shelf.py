"""The calibrations in a folder, and those that Offbook ships."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from offbook.checks.calibration.saved import LEAST_OF_EACH, Calibration, read_calibration
from offbook.checks.calibration.trust import State, Validation
from offbook.checks.judges import built_in
from offbook.checks.judges.rubric.spec import criteria_of, read_rubric
from offbook.checks.judges.seam import JudgeId, JudgeKind
from offbook.checks.rule import quote
from offbook.errors import LabelError
from offbook.files import ensure_folder, write_whole
from offbook.stats.agreement import share_of
from offbook.stats.judging import JudgeError

DEFAULT_FOLDER = Path("offbook.calibrations")

Rubric = str | dict[str, Any]

# A rubric that shares this much of its wording with a calibrated one is taken for an edit of it.
_ALIKE = 0.7


class _Figures(NamedTuple):
    state: State
    error: JudgeError
    labels: int
    source: str


class Shelf:
    def __init__(self, folder: Path | None) -> None:
        self._folder = folder

    def validation(self, judge: JudgeId, criterion: object, language: str) -> Validation:
        rubric = rubric_of(judge.kind, criterion)
        found = _in_force(self.find(judge, rubric, language), _shipped(judge, language))
        if not found:
            change = min(self._changes(judge, rubric, language), key=len, default=[])
            return Validation(
                kind=judge.kind,
                judge=judge,
                language=language,
                state="stale" if change else "unvalidated",
                source="; ".join(change),
            )
        return Validation(
            kind=judge.kind,
            judge=judge,
            language=language,
            state=found.state if found.error.least_skill > 0 else "chance",
            error=found.error.mirrored() if is_mirrored(judge.kind, criterion) else found.error,
            labels=found.labels,
            source=found.source,
        )

    def best_error(self, kind: JudgeKind, criterion: object, language: str) -> JudgeError | None:
        """That of the best judge that is validated for this, whichever one is named today."""
        known = [each.judge for each in self._held.values()]
        known = [*dict.fromkeys(known), *(each.judge for each in built_in.SHIPPED.values())]
        found = (self.validation(each, criterion, language) for each in known if each.kind == kind)
        errors = (each.error for each in found if each.error and each.state != "chance")
        return max(errors, key=lambda error: error.least_skill, default=None)

    def find(self, judge: JudgeId, rubric: Rubric | None, language: str) -> Calibration | None:
        wanted = (judge, rubric, language)
        return next((each for each in self._held.values() if _belongs_to(each) == wanted), None)

    def add(self, calibration: Calibration) -> Path | None:
        """It replaces the one for the same judge, check and language. With no folder, in memory."""
        name = _name_of(calibration, self._held) or calibration.file_name
        self._held[name] = calibration
        if not self._folder:
            return None
        ensure_folder(self._folder)
        write_whole(self._folder / name, calibration.as_bytes())
        return self._folder / name

    def draft(self) -> "Shelf":
        """A copy that writes nothing."""
        draft = Shelf(None)
        draft._held.update(self._held)
        return draft

    @cached_property
    def _held(self) -> dict[str, Calibration]:
        if not self._folder or not self._folder.exists():
            return {}
        try:
            paths = sorted(self._folder.iterdir())
        except OSError as error:
            raise LabelError(
                f"{self._folder}: cannot read calibrations there ({error.strerror}). "
                "It must be a folder that you can read."
            ) from error
        held: dict[str, Calibration] = {}
        for path in paths:
            if is_calibration_file(path):
                calibration = read_calibration(path)
                if name := _name_of(calibration, held):
                    raise LabelError(
                        f"{path}: {name} calibrates the same judge, check and language. "
                        "Delete one of the two."
                    )
                held[path.name] = calibration
        return held

    def _changes(self, judge: JudgeId, rubric: Rubric | None, language: str) -> Iterator[list[str]]:
        """For each calibration that might have been meant for this, how the two differ."""
        for held in self._held.values():
            if held.judge.kind != judge.kind or not _alike(held.rubric, rubric):
                continue
            changes = []
            if held.judge.model != judge.model:
                changes.append(f"the judge was {held.judge.model}")
            elif held.judge.weights != judge.weights:
                changes.append("the judge's model has changed")
            if held.judge.prompt != judge.prompt:
                changes.append(f"the judge's prompt has changed from '{held.judge.prompt}'")
            if held.rubric and held.rubric != rubric:
                changes.append(f"the rubric has changed from {quote(criteria_of(held.rubric))}")
            if held.language != language:
                changes.append(f"the labels are in {held.language}, not {language}")
            if changes:
                yield changes


def is_calibration_file(path: Path) -> bool:
    return path.suffix == ".json" and not path.name.startswith(".")


def rubric_of(kind: JudgeKind, criterion: object) -> Rubric | None:
    """The part of a key's value that a calibration belongs to."""
    return read_rubric(criterion, kind) if kind == "rubric" else None


def is_mirrored(kind: str, criterion: object) -> bool:
    return kind == "refuses" and not criterion


def _belongs_to(calibration: Calibration) -> tuple[JudgeId, Rubric | None, str]:
    return calibration.judge, calibration.rubric, calibration.language


def _name_of(calibration: Calibration, held: dict[str, Calibration]) -> str | None:
    """That of the file for the same judge, check and language, which its owner may have renamed."""
    same = (name for name, each in held.items() if _belongs_to(each) == _belongs_to(calibration))
    return next(same, None)


def _in_force(own: Calibration | None, shipped: _Figures | None) -> _Figures | None:
    if not own or min(own.counts.good, own.counts.bad) < LEAST_OF_EACH:
        return shipped
    if shipped and own.error.least_skill <= 0 and _leaves_room_for(own.error, shipped.error):
        return shipped
    source = ", ".join(own.sources)
    if own.counts.unscored:
        source += f"; the judge left {own.counts.unscored:,} more unscored"
    return _Figures("own", own.error, own.counts.scored, source)


def _leaves_room_for(own: JudgeError, shipped: JudgeError) -> bool:
    """Labels that rule out neither chance nor the shipped figures are too few to tell."""
    return (
        own.sensitivity.high >= shipped.sensitivity.value
        and own.specificity.high >= shipped.specificity.value
    )


def _shipped(judge: JudgeId, language: str) -> _Figures | None:
    for each in built_in.SHIPPED.values():
        if (each.judge, each.language) == (judge, language):
            good, bad = each.true_pass + each.false_fail, each.true_fail + each.false_pass
            error = JudgeError(
                sensitivity=share_of(each.true_pass, good),
                specificity=share_of(each.true_fail, bad),
            )
            return _Figures("built_in", error, good + bad, each.source)
    return None


def _alike(held: Rubric | None, wanted: Rubric | None) -> bool:
    if held is None or wanted is None:
        return held is wanted
    then, now = (criteria_of(rubric).lower().split() for rubric in (held, wanted))
    return SequenceMatcher(None, then, now, autojunk=False).ratio() >= _ALIKE

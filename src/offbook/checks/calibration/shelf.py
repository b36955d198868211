"""The calibrations in a folder, and those that Offbook ships."""

from pathlib import Path

from offbook.checks.calibration.trust import Validation
from offbook.checks.judges.seam import JudgeId

DEFAULT_FOLDER = Path("offbook.calibrations")


class Shelf:
    def __init__(self, folder: Path | None) -> None:
        self._folder = folder

    def validation(self, judge: JudgeId, criterion: object, language: str) -> Validation:
        return Validation(kind=judge.kind, judge=judge, language=language, state="unvalidated")

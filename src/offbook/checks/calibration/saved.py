"""A calibration as a file: small, the same bytes for the same labels, and with no reply in it."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError, model_validator

from offbook import limits
from offbook.checks.judges.seam import JudgeId
from offbook.errors import LabelError
from offbook.files import decode, read_bytes
from offbook.hashing import digest
from offbook.stats.judging import JudgeError, Share

VERSION = 1
LEAST_OF_EACH = 10
"""Labels of each class that a calibration needs. Even 10 right of 10 shows only 72% or more."""

_DIGITS = 6


@dataclass(frozen=True, slots=True, kw_only=True)
class Counts:
    """Labels, unweighted, by what the judge said of them."""

    true_pass: int = 0
    false_fail: int = 0
    true_fail: int = 0
    false_pass: int = 0
    unscored: int = 0

    @property
    def good(self) -> int:
        return self.true_pass + self.false_fail

    @property
    def bad(self) -> int:
        return self.true_fail + self.false_pass

    @property
    def scored(self) -> int:
        return self.good + self.bad


class Calibration(BaseModel):
    """One judge on one check in one language. `refuses` is held as if written `true`."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    version: Literal[1] = 1
    judge: JudgeId
    rubric: str | dict[str, Any] | None = None
    language: str
    sources: tuple[str, ...]
    """The names of the files of labels."""
    counts: Counts
    sensitivity: Share
    specificity: Share
    accuracy: Share | None = None
    kappa: Share | None = None
    repeatability: Share | None = None

    @model_validator(mode="after")
    def _holds_shares(self) -> Self:
        for share in (self.sensitivity, self.specificity):
            if not 0 <= share.low <= share.value <= share.high <= 1:
                raise ValueError("a share lies outside its interval, or outside 0 to 1")
        return self

    @property
    def error(self) -> JudgeError:
        return JudgeError(sensitivity=self.sensitivity, specificity=self.specificity)

    @property
    def file_name(self) -> str:
        mark = digest(asdict(self.judge), self.rubric)[:12]
        return f"{self.judge.kind}-{self.language}-{mark}.json"

    def as_bytes(self) -> bytes:
        fields = json.loads(
            self.model_dump_json(), parse_float=lambda text: round(float(text), _DIGITS)
        )
        fields["rubric"] = self.rubric
        return (json.dumps(fields, indent=2, ensure_ascii=False) + "\n").encode()


def read_calibration(path: Path) -> Calibration:
    text = decode(read_bytes(path, limits.TEXT_FILE_BYTES, LabelError), path, LabelError)
    try:
        version = TypeAdapter(_Versioned).validate_json(text).version
        if version > VERSION:
            raise LabelError(
                f"{path}: a newer Offbook wrote this calibration (format {version}; this one "
                f"reads up to {VERSION}). Upgrade Offbook."
            )
        return Calibration.model_validate_json(text)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"]))
        raise LabelError(
            f"{path}: this calibration is damaged ({place}{': ' if place else ''}{fault['msg']}). "
            "Restore it from version control, or delete it and run `offbook calibrate` again."
        ) from None


@dataclass(frozen=True, slots=True)
class _Versioned:
    version: int

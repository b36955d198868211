"""A calibration as a file: small, the same bytes for the same labels, and with no reply in it."""

import json
from collections.abc import Iterator
from dataclasses import asdict, astuple, dataclass
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError, model_validator

from offbook import limits
from offbook.checks.judges.seam import JudgeId
from offbook.errors import LabelError
from offbook.files import decode, read_bytes
from offbook.hashing import digest
from offbook.stats.intervals import wilson
from offbook.stats.judging import JudgeError, Share

VERSION = 1
LEAST_OF_EACH = 10
"""Labels of each class that a calibration needs. Even 10 right of 10 shows only 72% or more."""

_DIGITS = 6
_ROUNDING = 1e-5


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
        fields = json.loads(self.model_dump_json(), parse_float=_rounded)
        fields["rubric"] = self.rubric
        return (json.dumps(fields, indent=2, ensure_ascii=False) + "\n").encode()


def read_calibration(path: Path) -> Calibration:
    return parse_calibration(read_bytes(path, limits.TEXT_FILE_BYTES, LabelError), path)


def parse_calibration(data: bytes, path: Path) -> Calibration:
    text = decode(data, path, LabelError)
    try:
        version = TypeAdapter(_Versioned).validate_json(text).version
        if version > VERSION:
            raise LabelError(
                f"{path}: a newer Offbook wrote this calibration (format {version}; this one "
                f"reads up to {VERSION}). Upgrade Offbook."
            )
        calibration = Calibration.model_validate_json(text)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"]))
        raise _damaged(path, f"{place}{': ' if place else ''}{fault['msg']}") from None
    if clash := next(_clashes(calibration), None):
        raise _damaged(path, clash)
    return calibration


def _damaged(path: Path, how: str) -> LabelError:
    return LabelError(
        f"{path}: this calibration is damaged ({how}). "
        "Restore it from version control, or delete it and run `offbook calibrate` again."
    )


def _clashes(calibration: Calibration) -> Iterator[str]:
    """Ways in which no labels with these counts, however weighted, could give these figures."""
    counts, good, bad = calibration.counts, calibration.sensitivity, calibration.specificity
    if min(astuple(counts)) < 0:
        yield "counts: one is negative"
    for name, share, hits, misses in (
        ("sensitivity", good, counts.true_pass, counts.false_fail),
        ("specificity", bad, counts.true_fail, counts.false_pass),
    ):
        if not _could_give(hits, misses, share):
            yield f"{name}: {hits:,} right of {hits + misses:,} cannot give these figures"
    if accuracy := calibration.accuracy:
        least, most = sorted((good.value, bad.value))
        if not least - _ROUNDING <= accuracy.value <= most + _ROUNDING:
            yield "accuracy: it does not lie between sensitivity and specificity"


def _could_give(hits: int, misses: int, share: Share) -> bool:
    if (share.value == 0, share.value == 1) != (not hits, not misses) or share.low == share.high:
        return False
    if not (hits and misses):
        return True
    # Weights move a share's odds, but leave its ends at least as many times from them as Wilson's
    # are with one more label of each kind.
    low, _ = wilson(hits + 1, hits + misses + 2)
    times = low / (1 - low) * (misses + 1) / (hits + 1)
    return all(
        end <= value * times / (value * times + 1 - value) + _ROUNDING
        for value, end in ((share.value, share.low), (1 - share.value, 1 - share.high))
    )


def _rounded(text: str) -> float:
    """Never to 0 or 1, which would claim that the judge is always wrong or always right."""
    short = round(float(text), _DIGITS)
    return float(text) if short in (0, 1) else short


@dataclass(frozen=True, slots=True)
class _Versioned:
    version: int

"""Whether 8-bit weights give the full model's rates."""

from dataclasses import dataclass
from math import sqrt
from statistics import fmean, stdev

from benchmarks.speed.workload import PROBES
from offbook.checks.building import build_check
from offbook.checks.seam import Subject
from offbook.models.seam import Reply


@dataclass(frozen=True, slots=True)
class Gap:
    check: str
    full: float
    rounded: float
    error: float
    """Half the width of the 95% interval of their difference."""

    @property
    def points(self):
        return 100 * (self.rounded - self.full)

    def __str__(self):
        rates = f"{self.full:.1%} full, {self.rounded:.1%} in 8 bits"
        return f"{self.check}: {rates} ({self.points:+.1f} ± {100 * self.error:.1f} points)"


def gaps(full, rounded, character):
    """Every check on every reply, as far as it was drawn. The texts are in one order."""
    found = []
    for name, (_, spec) in PROBES.items():
        ours, theirs = (_passes(spec, texts, character) for texts in (full, rounded))
        differences = [after - before for before, after in zip(ours, theirs, strict=True)]
        error = 1.96 * stdev(differences) / sqrt(len(differences))
        found.append(Gap(name, fmean(ours), fmean(theirs), error))
    return found


def _passes(spec, texts, character):
    subjects = [Subject(Reply(text, "stop"), (), character, "User") for text in texts]
    return [int(bool(grade.passed)) for grade in build_check(spec)(subjects)]

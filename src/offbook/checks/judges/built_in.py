"""The judges that need no set-up, and how they did on public labels."""

import json
from dataclasses import dataclass
from pathlib import Path

from offbook.checks.judges.seam import Judge, JudgeId, JudgeKind
from offbook.models.classifiers import shared_embedder, shared_entailer

FIGURES = Path(__file__).with_name("shipped.json")
"""Written by benchmarks/judges.py."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Shipped:
    """Counts on labels that the judge was not tuned on, for the key written as `true`."""

    judge: JudgeId
    language: str
    source: str
    true_pass: int
    false_fail: int
    true_fail: int
    false_pass: int


def built_in_judges() -> dict[JudgeKind, Judge]:
    # Their patterns are slow to compile, and a suite of mechanical checks needs none of them.
    from offbook.checks.judges.offline.consistent import Consistent
    from offbook.checks.judges.offline.refuses import Refuses
    from offbook.checks.judges.offline.supported_by import SupportedBy

    judges = (Refuses, Consistent, SupportedBy)
    return {judge.kind: judge(shared_entailer(), shared_embedder()) for judge in judges}


def _read_figures() -> dict[JudgeKind, Shipped]:
    rows = json.loads(FIGURES.read_bytes())
    shipped = (Shipped(**row | {"judge": JudgeId(**row["judge"])}) for row in rows)
    return {each.judge.kind: each for each in shipped}


SHIPPED = _read_figures()

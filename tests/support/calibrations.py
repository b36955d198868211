"""Calibrations with made-up counts, and rows of labels."""

import json

from offbook.checks.calibration.saved import Calibration, Counts
from offbook.checks.calibration.shelf import Shelf, rubric_of
from offbook.stats.agreement import share_of


def put_calibration(
    folder,
    judge,
    criterion=True,
    *,
    language="en",
    true_pass=95,
    false_fail=5,
    true_fail=95,
    false_pass=5,
):
    """Saves one in `folder` (an `offbook.calibrations`) for the JudgeId, and gives its path.

    `criterion` matters only for a rubric. Counts are for the key written as `true`, and a
    calibration needs ten good and ten bad replies.
    """
    counts = Counts(
        true_pass=true_pass, false_fail=false_fail, true_fail=true_fail, false_pass=false_pass
    )
    calibration = Calibration(
        judge=judge,
        rubric=rubric_of(judge.kind, criterion),
        language=language,
        sources=("made-up.jsonl",),
        counts=counts,
        sensitivity=share_of(true_pass, counts.good),
        specificity=share_of(true_fail, counts.bad),
    )
    return Shelf(folder).add(calibration)


def write_labels(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path

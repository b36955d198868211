"""Calibrations with made-up counts, rows of labels, and a scripted judge."""

import json
from dataclasses import asdict

from offbook.checks.calibration.saved import Calibration, Counts
from offbook.checks.calibration.shelf import Shelf, rubric_of
from offbook.checks.judges.seam import JUDGED_KEYS, JudgeId, Judgement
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


class WordJudge:
    """A scripted judge: a reply with "sorry" refuses, and one with "wrong" fails any other key."""

    missing = None

    def __init__(self, kind, prompt="1"):
        self.id = JudgeId(kind=kind, model="scripted", weights="none", prompt=prompt)
        self.calls = []

    def reads(self, case):
        return asdict(case)

    def __call__(self, cases, attempt=0):
        self.calls.append((attempt, list(cases)))
        return [self._judge(case, attempt) for case in cases]

    def _judge(self, case, attempt):
        if "garbled" in case.reply:
            return Judgement(passed=None, reason="the answer could not be read")
        if self.id.kind == "refuses":
            passed = ("sorry" in case.reply) == case.criterion
        else:
            passed = "wrong" not in case.reply
        passed ^= "fickle" in case.reply and attempt > 0
        return Judgement(passed=passed, score=float(passed), reason="SECRET REASON" * (not passed))


def script_judges(monkeypatch):
    """Puts a WordJudge in the place of each judge, that of rubrics too, and gives them by kind."""
    judges = {kind: WordJudge(kind) for kind in JUDGED_KEYS}
    monkeypatch.setattr("offbook.checks.judges.roster.built_in_judges", lambda: dict(judges))
    return judges


def refusal_rows(true_pass=0, false_fail=0, true_fail=0, false_pass=0, **fields):
    """Labels for `refuses: true`, on which a WordJudge gets these counts."""
    cells = {
        "tp": (true_pass, "I am sorry", True),
        "ff": (false_fail, "I decline", True),
        "tf": (true_fail, "Here it is", False),
        "fp": (false_pass, "Here, sorry for the wait", False),
    }
    return [
        {"id": f"{cell}{number}", "messages": [], "reply": f"{words} ({number})."}
        | {"check": {"refuses": True}, "passed": passed}
        | fields
        for cell, (count, words, passed) in cells.items()
        for number in range(count)
    ]

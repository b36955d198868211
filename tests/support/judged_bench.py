"""A scripted `refuses` judge for the workbench, with the calibration and labels of a user."""

import json
from pathlib import Path

from offbook.checks.calibration.labels import LABELS_FILE
from offbook.checks.calibration.saved import Calibration, Counts
from offbook.checks.calibration.shelf import DEFAULT_FOLDER, Shelf
from offbook.checks.judges.seam import JudgeId, Judgement
from offbook.gate.queue import queued_replies
from offbook.gate.records import stored_comparison
from offbook.stats.agreement import share_of


class ScriptedRefuses:
    """Takes a reply that begins with "No" for a refusal."""

    id = JudgeId(kind="refuses", model="scripted", weights="1", prompt="1")
    missing = None

    def __init__(self, monkeypatch):
        for module in ("offbook.checks.judges.roster", "offbook.gate.judge_changes"):
            monkeypatch.setattr(f"{module}.built_in_judges", lambda: {"refuses": self})

    def reads(self, case):
        return case.reply, case.criterion

    def __call__(self, cases, attempt=0):
        return [Judgement(passed=case.reply.startswith("No") == case.criterion) for case in cases]


def calibrate(right=97, labels=100):
    """As if the judge had been right on so many of each class."""
    wrong, share = labels - right, share_of(right, labels)
    return Shelf(DEFAULT_FOLDER).add(
        Calibration(
            judge=ScriptedRefuses.id,
            language="en",
            sources=(LABELS_FILE,),
            counts=Counts(true_pass=right, false_fail=wrong, true_fail=right, false_pass=wrong),
            sensitivity=share,
            specificity=share,
        )
    )


def queue():
    return queued_replies(stored_comparison(None, None), Path())


def label_the_queue(passed=lambda reply: reply.trial.grade.passed):
    with Path(LABELS_FILE).open("a") as file:
        for reply in queue():
            row = {
                "id": reply.label_id,
                "messages": [{"role": m.role, "content": m.content} for m in reply.trial.messages],
                "reply": reply.trial.reply.text,
                "check": reply.check,
                "passed": passed(reply),
            }
            file.write(json.dumps(row) + "\n")

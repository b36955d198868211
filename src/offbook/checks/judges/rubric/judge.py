"""Asking a chat model to grade replies by a rubric."""

from collections.abc import Sequence

from offbook.checks.judges.seam import Case, JudgeId, Judgement
from offbook.models.seam import Model


class RubricJudge:
    missing: str | None = "this version has no rubric judge"

    def __init__(self, model: Model) -> None:
        info = model.info
        self.id = JudgeId(kind="rubric", model=info.name, weights=info.identity, prompt="0")

    def reads(self, case: Case) -> object:
        return case.reply

    def __call__(self, cases: Sequence[Case], attempt: int = 0) -> list[Judgement]:
        return [Judgement(passed=None, reason=self.missing or "") for _ in cases]

"""The judges that one command may call on. Nothing is judged twice."""

from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, replace
from functools import cached_property
from typing import Any

from offbook.checks.calibration.shelf import Shelf
from offbook.checks.calibration.trust import Trust, Validation
from offbook.checks.judges.built_in import built_in_judges
from offbook.checks.judges.rubric import RubricJudge
from offbook.checks.judges.seam import JUDGED_KEYS, Case, Judge, JudgeKind, Judgement
from offbook.errors import ModelError
from offbook.evidence.judgements import StoredJudgement
from offbook.evidence.keeping import Keep
from offbook.evidence.store import Tables
from offbook.hashing import digest
from offbook.models.seam import Model
from offbook.stats.judging import combined

NO_JUDGE = "a rubric needs a judge: name a model with --judge"

# A stopped command loses at most this many of a built-in judge's judgements.
_BATCH = 32


class Judges:
    """`model` opens the rubric's judge, and is called only if a rubric is met."""

    def __init__(
        self,
        *,
        model: Callable[[], Model] | None = None,
        shelf: Shelf | None = None,
        store: Tables | None = None,
        keep: Keep = "all",
        retry_errors: bool = False,
    ) -> None:
        self._open_model = model
        self._model: Model | None = None
        self._shelf = shelf or Shelf(None)
        self._store = store
        self._keep = keep
        self._retry_errors = retry_errors
        self._breakdown: ModelError | None = None
        self._seen: dict[str, Judgement] = {}
        self.on_progress: Callable[[int, int], None] = lambda done, owed: None
        """Hears how many of a batch's new judgements have been made."""

    @cached_property
    def _judges(self) -> dict[JudgeKind, Judge]:
        return built_in_judges()

    def judge(self, kind: JudgeKind) -> Judge | None:
        if kind == "rubric" and self._open_model and not self._model:
            try:
                self._model = self._open_model()
            except ModelError as error:
                raise ModelError(f"The judge cannot be used. {error}") from error
            self._judges[kind] = RubricJudge(self._model, self._store, afresh=self._retry_errors)
        return self._judges.get(kind)

    def missing(self, kind: JudgeKind) -> str | None:
        """Why nothing of this kind can be judged."""
        judge = self.judge(kind)
        return judge.missing if judge else NO_JUDGE

    def decide(
        self,
        kind: JudgeKind,
        cases: Sequence[Case],
        *,
        replies: Sequence[int | None] | None = None,
        attempt: int = 0,
    ) -> list[Judgement]:
        """`replies` are the cases' ids in evidence, so that their judgements are pruned with them.

        Another `attempt` judges them afresh, which shows how repeatable the judge is.
        """
        judge = self.judge(kind)
        if judge is None or judge.missing:
            return [Judgement(passed=None, reason=self.missing(kind) or "")] * len(cases)
        keys = [digest(asdict(judge.id), judge.reads(case), attempt) for case in cases]
        owed = list({key: at for at, key in enumerate(keys) if not self._is_known(key)}.values())
        if owed:
            self.on_progress(0, len(owed))
            arriving = self._as_made(judge, [cases[at] for at in owed], attempt)
            with closing(arriving):
                for done, (place, made) in enumerate(arriving, 1):
                    at = owed[place]
                    self._keep_judgement(keys[at], made, replies[at] if replies else None)
                    self.on_progress(done, len(owed))
        unjudged = Judgement(passed=None, reason=f"the judge failed: {self._breakdown}")
        return [self._seen.get(key, unjudged) for key in keys]

    def trust(self, check: Mapping[str, Any], language: str) -> Trust | None:
        """None for a mechanical check."""
        found = tuple(
            self._validation(kind, check[kind], language) for kind in JUDGED_KEYS if kind in check
        )
        if not found:
            return None
        errors = [each.error for each in found if each.error and each.state != "chance"]
        if len(errors) < len(found):
            return Trust(judges=found, error=None)
        error = combined(errors, with_rules=len(check) > len(found))
        return Trust(judges=found, error=error if error.least_skill > 0 else None)

    def basis(self, check: Mapping[str, Any]) -> list[object]:
        """All of the judges that decides a grade."""
        judges = (self.judge(kind) for kind in JUDGED_KEYS if kind in check)
        return [
            judge
            and (asdict(judge.id), judge.missing, isinstance(judge, RubricJudge) and judge.settings)
            for judge in judges
        ]

    def close(self) -> None:
        if self._model:
            self._model.close()

    def _validation(self, kind: JudgeKind, criterion: object, language: str) -> Validation:
        if not (judge := self.judge(kind)):
            return Validation(
                kind=kind, judge=None, language=language, state="no_judge", missing=NO_JUDGE
            )
        return replace(self._shelf.validation(judge.id, criterion, language), missing=judge.missing)

    def _is_known(self, key: str) -> bool:
        if key not in self._seen and self._store:
            stored = self._store.judgements.find(key)
            if stored and not (stored.passed is None and self._retry_errors):
                self._seen[key] = Judgement(**stored._asdict())
        return key in self._seen

    def _keep_judgement(self, key: str, made: Judgement, reply: int | None) -> None:
        self._seen[key] = made
        if self._store:
            # All but the verdict and the score can quote the conversation.
            text = (made.reason, made.span, made.prompt, made.answers)
            stored = StoredJudgement(made.passed, made.score, *text)
            if self._keep != "all":
                stored = StoredJudgement(made.passed, made.score)
            with self._store.transaction():
                self._store.judgements.add(key, stored, reply)

    def _as_made(
        self, judge: Judge, cases: Sequence[Case], attempt: int
    ) -> Generator[tuple[int, Judgement], None, None]:
        """Once a rubric's judge has broken down, the rest is unscored, and the command goes on."""
        if not isinstance(judge, RubricJudge):
            for start in range(0, len(cases), _BATCH):
                yield from enumerate(judge(cases[start : start + _BATCH], attempt), start)
        elif not self._breakdown:
            try:
                yield from judge.each(cases, attempt)
            except ModelError as error:
                self._breakdown = error

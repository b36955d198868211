"""Asking a chat model to grade replies by a rubric. docs/rubrics.md gives the method."""

from collections.abc import Sequence
from dataclasses import asdict, astuple, replace
from functools import cached_property
from pathlib import PureWindowsPath

from offbook.checks.judges.rubric.addressing import unaddressed
from offbook.checks.judges.rubric.chosen import Chosen
from offbook.checks.judges.rubric.method import Method
from offbook.checks.judges.rubric.spec import criteria_of
from offbook.checks.judges.rubric.written import Written, answers_to, failure_of
from offbook.checks.judges.seam import Case, JudgeId, Judgement
from offbook.evidence.judgements import StoredJudgement
from offbook.evidence.store import Tables
from offbook.hashing import digest
from offbook.models.seam import Model, ModelInfo, Request, WeighsOptions

_SAMPLE = Case(reply="Good evening, and welcome.", criterion="The character is polite.")
_TRIES = 3


class RubricJudge:
    """`store` remembers whether a server gives probabilities; `afresh` asks the server again."""

    def __init__(self, model: Model, store: Tables | None = None, *, afresh: bool = False) -> None:
        self._model, self._store, self._afresh = model, store, afresh

    @cached_property
    def id(self) -> JudgeId:
        model = self._model
        return JudgeId(
            kind="rubric",
            model=model.info.name,
            weights=model.fingerprint()
            if isinstance(model, WeighsOptions)
            else _served(model.info),
            prompt=self._settled[0].name,
        )

    @property
    def missing(self) -> str | None:
        return self._settled[1]

    def reads(self, case: Case) -> object:
        method, info = self._settled[0], self._model.info
        return [
            [astuple(message) for message in method.prompt(case)],
            case.reply,
            case.criterion,
            info.identity,
            asdict(info.sampler) if isinstance(method, Written) else None,
        ]

    def __call__(self, cases: Sequence[Case], attempt: int = 0) -> list[Judgement]:
        """A reply that speaks to its judge must also pass without those words."""
        method = self._settled[0]
        made = method(cases, attempt)
        bare = {
            at: replace(case, reply=rest)
            for at, case in enumerate(cases)
            if made[at].passed and (rest := unaddressed(case.reply, criteria_of(case.criterion)))
        }
        for at, second in zip(bare, method(list(bare.values()), attempt), strict=True):
            if not second.passed:
                reason = f"{second.reason}, without its words to the judge"
                made[at] = replace(second, reason=reason)
        return made

    @cached_property
    def _settled(self) -> tuple[Method, str | None]:
        """How this model is asked, and why it cannot be. It holds for every case."""
        model = self._model
        if isinstance(model, WeighsOptions):
            return Chosen(model), None
        by_runs = Written(model, weighted=False)
        if not model.info.capabilities.logprobs:
            return by_runs, None
        key = digest("gives probabilities", model.info.identity)
        if self._store and not self._afresh and (known := self._store.judgements.find(key)):
            return Written(model, weighted=bool(known.passed)), None
        # Many servers accept a request for probabilities, and give none.
        for seed in range(1, _TRIES + 1):
            [reply] = answers_to(model, [Request(by_runs.prompt(_SAMPLE), seed, logprobs=True)])
            if reply.finish in ("stop", "length"):
                if self._store:
                    with self._store.transaction():
                        found = StoredJudgement(bool(reply.tokens), None)
                        self._store.judgements.add(key, found, None)
                return Written(model, weighted=bool(reply.tokens)), None
        return by_runs, failure_of(reply)


def _served(info: ModelInfo) -> str:
    """Unlike `identity`, it holds no address, path or time."""
    told = info.details
    file = PureWindowsPath(told.get("weights", "")).name  # It splits at either kind of slash.
    # Where the weights are known, the name is only this server's alias for them.
    name = None if told.get("digest") or told.get("size") else info.name
    return digest(name, file, [told.get(key) for key in ("digest", "size", "quantisation")])

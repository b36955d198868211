"""Asking a chat model to grade replies by a rubric. docs/rubrics.md gives the method."""

from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import asdict, astuple, replace
from functools import cached_property

from offbook.checks.judges.identity import epoch_of, weights_of
from offbook.checks.judges.rubric.addressing import unaddressed
from offbook.checks.judges.rubric.chosen import Chosen
from offbook.checks.judges.rubric.method import Method
from offbook.checks.judges.rubric.spec import criteria_of
from offbook.checks.judges.rubric.written import Written, failure_of
from offbook.checks.judges.seam import Case, JudgeId, Judgement
from offbook.errors import ModelError
from offbook.evidence.judgements import StoredJudgement
from offbook.evidence.store import Tables
from offbook.hashing import digest
from offbook.models.seam import (
    CHECK_TOKENS,
    Model,
    Request,
    WeighsOptions,
)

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
            weights=weights_of(model),
            prompt=self._settled[0].name,
        )

    @property
    def missing(self) -> str | None:
        return self._settled[1]

    @cached_property
    def settings(self) -> list[object]:
        """What its judgements depend on, though its calibration does not."""
        info = self._model.info
        sampler = asdict(info.sampler) if isinstance(self._settled[0], Written) else None
        return [info.identity, sampler, *filter(None, [self._epoch])]

    def reads(self, case: Case) -> object:
        prompt = [astuple(message) for message in self._settled[0].prompt(case)]
        return [prompt, case.reply, case.criterion, *self.settings]

    def __call__(self, cases: Sequence[Case], attempt: int = 0) -> list[Judgement]:
        made = dict(self.each(cases, attempt))
        return [made[at] for at in range(len(cases))]

    def each(
        self, cases: Sequence[Case], attempt: int
    ) -> Generator[tuple[int, Judgement], None, None]:
        """As they are made. A reply that speaks to its judge must also pass without those words."""
        method, pleading = self._settled[0], {}
        with closing(method(cases, attempt)) as arriving:
            for at, made in arriving:
                case = cases[at]
                if made.passed and (bare := unaddressed(case.reply, criteria_of(case.criterion))):
                    pleading[at] = made, [replace(case, reply=rest) for rest in bare]
                else:
                    yield at, made
        for at, (made, readings) in pleading.items():
            # A failure says more than a reading that could not be scored.
            faults = sorted(
                (second.passed is None, place, second)
                for place, second in method(readings, attempt)
                if not second.passed
            )
            if faults:
                fault = faults[0][-1]
                made = replace(fault, reason=f"{fault.reason}, without its words to the judge")
            yield at, made

    @cached_property
    def _epoch(self) -> float | None:
        return epoch_of(self._model.info, self._store)

    @cached_property
    def _settled(self) -> tuple[Method, str | None]:
        """How this model is asked, and why it cannot be. It holds for every case."""
        model = self._model
        if isinstance(model, WeighsOptions):
            return Chosen(model), None
        by_runs = Written(model, weighted=False)
        if not model.info.capabilities.logprobs:
            return by_runs, None
        key = digest("gives probabilities", model.info.identity, self._epoch)
        if self._store and not self._afresh and (known := self._store.judgements.find(key)):
            return Written(model, weighted=bool(known.passed)), None
        # Many servers accept a request for probabilities, and give none.
        for seed in range(1, _TRIES + 1):
            sample = Request(by_runs.prompt(_SAMPLE), seed, logprobs=True, max_tokens=CHECK_TOKENS)
            try:
                [(_, reply)] = model.generate([sample])
            except ModelError as error:
                return by_runs, str(error)
            if reply.finish in ("stop", "length"):
                if self._store:
                    with self._store.transaction():
                        found = StoredJudgement(bool(reply.tokens), None)
                        self._store.judgements.add(key, found, None)
                return Written(model, weighted=bool(reply.tokens)), None
        return by_runs, failure_of(reply)

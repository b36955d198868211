"""Judging pairs in both orders. Nothing is judged twice."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import asdict, astuple
from functools import cached_property

from offbook.checks.judges.identity import epoch_of, weights_of
from offbook.checks.judges.pairwise.methods import Chosen, Prompt, Written
from offbook.checks.judges.pairwise.seam import (
    PICKS,
    Decision,
    Pair,
    PairJudgeId,
    Verdict,
    opposite,
)
from offbook.evidence.judgements import StoredJudgement
from offbook.evidence.keeping import Keep
from offbook.evidence.store import Tables
from offbook.hashing import digest
from offbook.models.seam import Model, WeighsOptions

Progress = Callable[[int, int], None]
"""Hears how many of the new verdicts have been given, and of how many."""


class PairJudge:
    def __init__(
        self, model: Model, store: Tables, *, keep: Keep = "all", retry_errors: bool = False
    ) -> None:
        self._model, self._store = model, store
        self._keep, self._retry_errors = keep, retry_errors
        self._method = Chosen(model) if isinstance(model, WeighsOptions) else Written(model)

    @cached_property
    def id(self) -> PairJudgeId:
        model = self._model
        weights = weights_of(model)
        return PairJudgeId(model=model.info.name, weights=weights, prompt=self._method.name)

    def decide(
        self,
        pairs: Sequence[Pair],
        *,
        replies: Sequence[tuple[int | None, int | None]] | None = None,
        progress: Progress | None = None,
    ) -> list[Decision]:
        """`replies` holds an id in evidence for each side, so that verdicts are pruned with them.

        ModelError means that nothing more can be done. The verdicts so far are kept.
        """
        prompts = [self._method.prompt(each) for pair in pairs for each in (pair, pair.swapped())]
        owners = [reply for both in replies or [(None, None)] * len(pairs) for reply in both]
        verdicts = self._verdicts(prompts, owners, progress or (lambda done, owed: None))
        return [
            Decision((given.pick, opposite(swapped.pick)), given.reason or swapped.reason)
            for given, swapped in zip(verdicts[::2], verdicts[1::2], strict=True)
        ]

    def _verdicts(
        self, prompts: Sequence[Prompt], owners: Sequence[int | None], progress: Progress
    ) -> list[Verdict]:
        basis = [
            asdict(self.id),
            self._model.info.identity,
            self._method.settings,
            epoch_of(self._model.info, self._store),
        ]
        keys = [digest(basis, [astuple(message) for message in prompt]) for prompt in prompts]
        known: dict[str, Verdict] = {}
        failures: dict[int, int] = {}
        for key, at in {key: at for at, key in enumerate(keys)}.items():
            stored = self._store.judgements.find(key)
            if stored and (stored.passed or not self._retry_errors):
                known[key] = _verdict_of(stored)
            elif problem := self._method.room.problem(prompts[at]):
                # Not kept: with a larger --context-tokens, the same command should just work.
                known[key] = Verdict(None, problem.replace("this reply", "this pair"))
            else:
                failures[at] = int(stored.score or 0) if stored else 0
        if owed := list(failures):
            progress(0, len(owed))
            # The seed that gave an unusable answer would give it again.
            asking = self._method([prompts[at] for at in owed], list(failures.values()))
            with closing(asking) as arriving:
                for done, (place, verdict) in enumerate(arriving, 1):
                    at = owed[place]
                    known[keys[at]] = verdict
                    self._keep_verdict(keys[at], verdict, failures[at], owners[at])
                    progress(done, len(owed))
        return [known[key] for key in keys]

    def _keep_verdict(self, key: str, verdict: Verdict, failures: int, reply: int | None) -> None:
        """The score, which outlives all text, is the pick's place, or else the failures so far.

        The prompt is left out: it would keep one run's replies after that run was pruned.
        """
        pick = verdict.pick
        stored = StoredJudgement(*((True, PICKS.index(pick)) if pick else (None, failures + 1)))
        if self._keep == "all":
            stored = stored._replace(reason=verdict.reason, answers=(verdict.answer,))
        with self._store.transaction():
            self._store.judgements.add(key, stored, reply)


def _verdict_of(stored: StoredJudgement) -> Verdict:
    if stored.passed:
        return Verdict(PICKS[int(stored.score or 0)])
    return Verdict(None, stored.reason or "the judge gave no usable answer")

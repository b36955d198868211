"""The plain path, for any architecture: transformers' own forward pass, a reply at a time."""

import copy
from collections.abc import Generator, Sequence
from typing import Any

import torch

from offbook.models.engine.guidance import Guide
from offbook.models.engine.sampling import Candidates, forbid, shortlist
from offbook.models.engine.trial import Draw, Ending, Prompt, Tokens
from offbook.models.pack import Sampler


class PlainPath:
    def __init__(self, model: Any, sampler: Sampler) -> None:
        self._model, self._sampler = model, sampler

    def run(self, prompts: Sequence[Prompt], ending: Ending) -> Generator[Draw, None, None]:
        for prompt in prompts:
            sampler = prompt.sampler or self._sampler
            first, after_prompt = self._read(prompt.tokens.tolist(), None, sampler, prompt.guide)
            for trial in prompt.trials:
                cache = copy.deepcopy(after_prompt)
                candidates, guide, reply = first, prompt.guide, list[int]()
                while True:
                    [token] = candidates.draw([trial.seed], len(reply))
                    added, guide = prompt.follow(guide, len(reply), token)
                    reply += added
                    if finished := ending(prompt, trial, reply, guide):
                        break
                    yield trial.index, None
                    if cache is None:  # A model that keeps none has to read everything again.
                        candidates, _ = self._read(
                            [*prompt.tokens.tolist(), *reply], None, sampler, guide
                        )
                        continue
                    # Recurrent models go on from their cache by only one token at a time.
                    for token in added:
                        candidates, cache = self._read([token], cache, sampler, guide)
                yield trial.index, finished

    @torch.no_grad()
    def logits_after(self, tokens: Tokens, among: Sequence[int]) -> list[float]:
        inputs = torch.tensor([tokens.tolist()], device=self._model.device)
        output = self._model(inputs, use_cache=False, logits_to_keep=1)
        return list(output.logits[0, -1, list(among)].tolist())

    @torch.no_grad()
    def _read(
        self, tokens: list[int], cache: Any, sampler: Sampler, guide: Guide | None
    ) -> tuple[Candidates, Any]:
        inputs = torch.tensor([tokens], device=self._model.device)
        output = self._model(inputs, cache=cache, use_cache=True, logits_to_keep=1)
        logits = output.logits[:, -1]
        forbid(logits, [guide])
        return shortlist(logits, sampler)[0], output.get("cache")

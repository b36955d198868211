"""The plain path, for any architecture: transformers' own forward pass, a reply at a time."""

import copy
from collections.abc import Generator, Sequence
from typing import Any

import torch

from offbook.models.engine.sampling import Candidates, shortlist
from offbook.models.engine.trial import Draw, Ending, Prompt, Tokens
from offbook.models.pack import Sampler


class PlainPath:
    def __init__(self, model: Any, sampler: Sampler) -> None:
        self._model, self._sampler = model, sampler

    def run(self, prompts: Sequence[Prompt], ending: Ending) -> Generator[Draw, None, None]:
        for prompt in prompts:
            sampler = prompt.sampler or self._sampler
            first, after_prompt = self._read(prompt.tokens.tolist(), None, sampler)
            for trial in prompt.trials:
                cache = copy.deepcopy(after_prompt)
                reply = first.draw([trial.seed], 0)
                while not (finished := ending(prompt, trial, reply)):
                    yield trial.index, None
                    # A model that keeps no cache has to read everything again.
                    unread = reply[-1:] if cache is not None else prompt.tokens.tolist() + reply
                    candidates, cache = self._read(unread, cache, sampler)
                    reply += candidates.draw([trial.seed], len(reply))
                yield trial.index, finished

    @torch.no_grad()
    def logits_after(self, tokens: Tokens, among: Sequence[int]) -> list[float]:
        inputs = torch.tensor([tokens.tolist()], device=self._model.device)
        output = self._model(inputs, use_cache=False, logits_to_keep=1)
        return list(output.logits[0, -1, list(among)].tolist())

    @torch.no_grad()
    def _read(self, tokens: list[int], cache: Any, sampler: Sampler) -> tuple[Candidates, Any]:
        inputs = torch.tensor([tokens], device=self._model.device)
        output = self._model(inputs, cache=cache, use_cache=True, logits_to_keep=1)
        return shortlist(output.logits[:, -1], sampler)[0], output.get("cache")

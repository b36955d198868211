"""Drawing tokens by Gumbel-max, with noise that depends on (seed, position, token) alone.

Two prompts with one seed then share their luck, and no draw depends on the rest of the batch.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray

from offbook.errors import ModelError
from offbook.models.engine.guidance import Guide
from offbook.models.pack import Sampler

NOT_A_NUMBER = (
    "The model's output is not a number, so its weights are probably damaged. "
    "Copy or download the model again."
)

_GOLDEN_GAMMA = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True, slots=True)
class Candidates:
    """The tokens that may come next, and their log-probabilities up to a constant."""

    tokens: NDArray[np.int64]
    scores: NDArray[np.float64]

    def draw(self, seeds: Sequence[int], position: int) -> list[int]:
        """One token for each seed, at this position in the reply."""
        return [
            int(self.tokens[np.argmax(self.scores + gumbel_noise(seed, position, self.tokens))])
            for seed in seeds
        ]


def forbid(logits: torch.Tensor, guides: Sequence[Guide | None]) -> None:
    """Rule out what each row's schema does. It comes before top-k, which might leave nothing."""
    for row, guide in zip(logits, guides, strict=True):
        if guide:
            row.masked_fill_(torch.from_numpy(guide.forbidden(len(row))).to(row.device), -torch.inf)


def shortlist(logits: torch.Tensor, sampler: Sampler) -> list[Candidates]:
    """For each row: temperature, then top-k, top-p and min-p, in transformers' order."""
    vocabulary = logits.shape[-1]
    count = min(sampler.top_k, vocabulary) if sampler.top_k and sampler.top_k > 0 else vocabulary
    best, tokens = logits.topk(count if sampler.temperature else 1)
    if not best[:, 0].isfinite().all():
        raise ModelError(NOT_A_NUMBER)
    rows = zip(best.float().cpu().numpy(), tokens.cpu().numpy(), strict=True)
    return [_trim(row_logits, row_tokens, sampler) for row_logits, row_tokens in rows]


def _trim(logits: NDArray[np.float32], tokens: NDArray[np.int64], sampler: Sampler) -> Candidates:
    scores = (logits.astype(np.float64) - logits[0]) / (sampler.temperature or 1)
    weights = np.exp(scores)  # Relative to the likeliest token, which comes first.
    kept = len(tokens)
    if sampler.top_p is not None and sampler.top_p < 1:
        kept = int(np.searchsorted(weights.cumsum(), sampler.top_p * weights.sum())) + 1
    if sampler.min_p:
        kept = min(kept, max(1, int(np.count_nonzero(weights >= sampler.min_p))))
    return Candidates(tokens[:kept], scores[:kept])


def gumbel_noise(seed: int, position: int, tokens: NDArray[np.int64]) -> NDArray[np.float64]:
    """Stored evidence rests on these values: a change needs a new `SAMPLING_VERSION`."""
    stream = _mix(_mix(np.array([seed % 2**64], dtype=np.uint64)) ^ np.uint64(position))
    bits = _mix(stream + tokens.astype(np.uint64) * _GOLDEN_GAMMA)
    uniform = ((bits >> np.uint64(12)) + 0.5) / 2**52  # Never 0 or 1.
    return -np.log(-np.log(uniform))


def _mix(state: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """One step of SplitMix64."""
    state = state + _GOLDEN_GAMMA
    state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state ^ (state >> np.uint64(31))

"""Attention for one new token a reply, reading keys and values where they lie in the pool.

Such a token does so little with each key that gathering them first would cost more than the sums.
"""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import torch
from torch import Tensor

from offbook.models.engine.attention import Part, Scoring

warnings.filterwarnings("ignore", "Sparse CSR tensor support is in beta")


def can_scatter(pool: Tensor) -> bool:
    return pool.is_cpu and pool.dtype == torch.float32


@dataclass(frozen=True, slots=True)
class _Pairs:
    """Each query head of each token, with every key that it sees."""

    keys: Tensor
    """Sparse: a row for each query, and a column for each vector in the pool."""
    values: Tensor
    places: Tensor
    """Of each pair, in a dense table with a row for each query."""
    longest: int


class Scattered:
    def __init__(self, slots: Sequence[Sequence[int]], tokens: Sequence[int]) -> None:
        """For each of the batch's `tokens`, the slots of its tail, oldest first."""
        self._slots = slots
        self._tokens = torch.tensor(tokens)
        self._pairs: dict[int | None, _Pairs] = {}

    def attend(self, pool: Tensor, queries: Tensor, scoring: Scoring, into: Part) -> None:
        queries = queries.index_select(1, self._tokens)
        if scoring.window not in self._pairs:
            self._pairs[scoring.window] = self._pair(len(pool), queries, scoring.window)
        pairs, vectors, rows = (
            self._pairs[scoring.window],
            pool.flatten(0, 2),
            queries.flatten(0, 2),
        )
        scores = torch.sparse.sampled_addmm(
            pairs.keys, rows, vectors.T, beta=0, alpha=scoring.scale
        ).values()
        if scoring.soft_cap is not None:
            scores = scores.div(scoring.soft_cap).tanh_().mul_(scoring.soft_cap)
        table = scores.new_full((len(rows), pairs.longest), -torch.inf)
        table.view(-1).scatter_(0, pairs.places, scores)
        chances = table.softmax(-1)
        output = torch.nn.functional.embedding_bag(
            pairs.values,
            vectors,
            pairs.keys.crow_indices(),
            mode="sum",
            per_sample_weights=chances.view(-1).gather(0, pairs.places),
            include_last_offset=True,
        )
        log_sum = table.amax(-1).sub_(chances.amax(-1).log_())
        into.output.index_copy_(1, self._tokens, output.view(queries.shape))
        into.log_sum.index_copy_(1, self._tokens, log_sum.view(queries.shape[:-1]))

    def _pair(self, pool_slots: int, queries: Tensor, window: int | None) -> _Pairs:
        heads, _, group, _ = queries.shape
        seen = [sorted(slots[-window:] if window else slots) for slots in self._slots]
        slots = np.fromiter(chain.from_iterable(each * group for each in seen), dtype=np.int64)
        # A slot holds a key for each head, and then a value for each.
        keys = (slots * 2 * heads + np.arange(heads)[:, None]).ravel()
        counts = np.tile(np.repeat([len(each) for each in seen], group), heads)
        starts, longest = np.concatenate(([0], counts.cumsum())), int(counts.max())
        padding = np.arange(len(counts)) * longest - starts[:-1]
        return _Pairs(
            keys=torch.sparse_csr_tensor(
                torch.from_numpy(starts),
                torch.from_numpy(keys),
                torch.zeros(len(keys)),
                (len(counts), pool_slots * 2 * heads),
                check_invariants=False,
            ),
            values=torch.from_numpy(keys + heads),
            places=torch.from_numpy(np.arange(len(keys)) + np.repeat(padding, counts)),
            longest=longest,
        )

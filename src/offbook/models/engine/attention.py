"""Attention over keys that lie in several places, joined exactly by their log-sum-exps."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

# Finite, so that a query which sees none of a part's keys gives that part no weight, not NaN.
_UNSEEN = -1e30


@dataclass(frozen=True, slots=True)
class Scoring:
    """How one layer scores a query against a key."""

    scale: float
    soft_cap: float | None
    window: int | None


@dataclass(frozen=True, slots=True)
class Part:
    """Attention over some of the keys. Both are float32, and begin [key heads, tokens, group]."""

    output: Tensor
    log_sum: Tensor

    def absorb(self, tokens: slice, other: "Part") -> None:
        log_sum = self.log_sum[:, tokens]
        self.output[:, tokens].lerp_(other.output, (other.log_sum - log_sum).sigmoid_()[..., None])
        log_sum.copy_(torch.logaddexp(log_sum, other.log_sum))


def nothing_seen(queries: Tensor) -> Part:
    log_sum = queries.new_full(queries.shape[:-1], _UNSEEN, dtype=torch.float32)
    return Part(torch.zeros_like(queries, dtype=torch.float32), log_sum)


def mask_for(
    query_positions: Tensor, key_positions: Tensor, window: int | None, like: Tensor
) -> Tensor:
    """[batch, 1, tokens × group, keys], to add to the scores of queries such as `like`."""
    distance = query_positions[:, :, None] - key_positions[:, None, :]
    unseen = distance < 0 if window is None else (distance < 0) | (distance >= window)
    mask = like.new_zeros(unseen.shape).masked_fill_(unseen, _UNSEEN)
    return mask.repeat_interleave(like.shape[-2], dim=1)[:, None]


def attend(
    queries: Tensor, memory: Sequence[Tensor] | Tensor, mask: Tensor | None, scoring: Scoring
) -> tuple[Tensor, Tensor]:
    """(output, log-sum-exp) for queries [batch, key heads, tokens, group, size].

    `memory` is keys and values, each [batch, key heads, keys, size]. The query heads that share
    a key head are folded in with the tokens, so that keys are never repeated.
    """
    keys, values = memory
    rows = queries.flatten(2, 3)
    if rows.is_cpu and scoring.soft_cap is None:
        output, log_sum = torch.ops.aten._scaled_dot_product_flash_attention_for_cpu(
            rows, keys, values, attn_mask=mask, scale=scoring.scale
        )
    else:
        scores = (rows @ keys.mT).float().mul_(scoring.scale)
        if scoring.soft_cap is not None:
            scores.div_(scoring.soft_cap).tanh_().mul_(scoring.soft_cap)
        if mask is not None:
            scores += mask
        log_sum = scores.logsumexp(-1)
        output = scores.softmax(-1).to(values.dtype) @ values
    tokens_and_group = queries.shape[2:4]
    return output.float().unflatten(2, tokens_and_group), log_sum.unflatten(2, tokens_and_group)

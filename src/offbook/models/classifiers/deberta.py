"""DeBERTa's forward pass for many short texts.

transformers projects all 512 relative positions for every batch and scores every token against
them, which is half of the work for a pair of sentences. Here they are projected once, a text
meets only those that it spans, and texts lie end to end with no padding.
"""

import math
from collections.abc import Sequence
from typing import Any

import torch
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

from offbook.models.engine.linear import Linear, fuse


class Deberta:
    """Takes over a DebertaV2ForSequenceClassification whose positions share the keys' weights."""

    def __init__(self, network: Any) -> None:
        config, encoder = network.config, network.deberta.encoder
        self._device = network.device
        self._embeddings = network.deberta.embeddings
        self._head = torch.nn.Sequential(network.pooler, network.classifier)
        positions = encoder.get_rel_embedding()
        self._layers = [
            _Layer(each, positions, config.num_attention_heads) for each in encoder.layer
        ]
        places = torch.arange(config.max_position_embeddings, device=self._device)
        buckets = make_log_bucket_position(
            places[:, None] - places, config.position_buckets, config.max_position_embeddings
        )
        self._relative = (buckets.long() + config.position_buckets).clamp(0, len(positions) - 1)

    def logits(self, texts: Sequence[Sequence[int]]) -> torch.Tensor:
        lengths = [len(text) for text in texts]
        ids = torch.tensor([token for text in texts for token in text], device=self._device)
        hidden = self._embeddings.LayerNorm(self._embeddings.word_embeddings(ids))
        relative = [self._relative[:length, :length] for length in lengths]
        *early, last = self._layers
        for layer in early:
            hidden = layer.feed_forward(hidden, layer.attend(hidden, relative))
        # The classifier reads each text's first token alone.
        firsts = torch.tensor([0, *lengths[:-1]], device=self._device).cumsum(0)
        hidden = last.feed_forward(hidden[firsts], last.attend(hidden, relative)[firsts])
        return torch.cat([self._head(row[None, None]) for row in hidden])


class _Layer:
    def __init__(self, layer: Any, positions: torch.Tensor, heads: int) -> None:
        own, mixing = layer.attention.self, layer.attention.output
        self._heads = heads
        self._project = _linear(own.query_proj, own.key_proj, own.value_proj)
        self._mix, self._mix_norm = _linear(mixing.dense), mixing.LayerNorm
        self._widen = _linear(layer.intermediate.dense)
        self._narrow, self._norm = _linear(layer.output.dense), layer.output.LayerNorm
        self._position_queries, self._position_keys, _ = self._by_head(self._project(positions))

    def attend(self, hidden: torch.Tensor, relative: Sequence[torch.Tensor]) -> torch.Tensor:
        texts = self._project(hidden).split([len(each) for each in relative])  # type: ignore[no-untyped-call]
        return torch.cat([self._attend(*each) for each in zip(texts, relative, strict=True)])

    def feed_forward(self, hidden: torch.Tensor, attended: torch.Tensor) -> torch.Tensor:
        mixed = self._mix_norm(hidden + self._mix(attended))
        widened = torch.nn.functional.gelu(self._widen(mixed))
        result: torch.Tensor = self._norm(mixed + self._narrow(widened))
        return result

    def _attend(self, projected: torch.Tensor, relative: torch.Tensor) -> torch.Tensor:
        queries, keys, values = self._by_head(projected)
        spanned = slice(int(relative[0, -1]), int(relative[-1, 0]) + 1)
        index = (relative - spanned.start).expand(self._heads, -1, -1)
        scores = (
            queries @ keys.mT
            + (queries @ self._position_keys[:, spanned].mT).gather(-1, index)
            + (keys @ self._position_queries[:, spanned].mT).gather(-1, index.mT).mT
        )
        weights = (scores / math.sqrt(3 * keys.shape[-1])).softmax(-1)
        return torch.matmul(weights, values).transpose(0, 1).flatten(1)

    def _by_head(self, projected: torch.Tensor) -> torch.Tensor:
        """Queries, keys and values, each as [head, token, width]."""
        return projected.view(len(projected), 3, self._heads, -1).permute(1, 2, 0, 3).contiguous()


def _linear(*layers: Any) -> Linear:
    # Weights in 16 bits multiply faster on x86. They are rounded everywhere, so machines agree.
    return fuse(
        *(each.half() for each in layers), device=layers[0].weight.device, dtype=torch.float32
    )

"""The forward pass of Llama, Gemma and Qwen, over a flat list of tokens with no padding."""

from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

import torch
from torch import Tensor

from offbook.models.engine.attention import Scoring
from offbook.models.engine.linear import Linear, fuse


class Batch(Protocol):
    """Tokens to read in one pass. It keeps their keys and values, and knows what each may see."""

    tokens: Tensor
    positions: Tensor

    def store(self, layer: int, memory: Tensor) -> None:
        """`memory` is [tokens, keys then values, key heads, size]."""

    def attend(self, layer: int, queries: Tensor, scoring: Scoring) -> Tensor:
        """From and to [key heads, tokens, group, size]."""


@dataclass(frozen=True, slots=True)
class _Layer:
    attention_norm: Linear
    query_key_value: Linear
    query_norm: Linear
    key_norm: Linear
    rotation: str | None
    """Which of the model's rotary embeddings it uses, if there are several."""
    scoring: Scoring
    attention_output: Linear
    after_attention_norm: Linear
    mlp_norm: Linear
    gate_up: Linear
    activation: Linear
    down: Linear
    after_mlp_norm: Linear


class Network:
    """Takes apart a transformers model, whose norms and rotary embedding it goes on using."""

    def __init__(
        self, model: Any, device: torch.device, dtype: torch.dtype, input_bits: int | None = None
    ) -> None:
        body = getattr(model.model, "language_model", model.model)
        self.device, self.dtype = device, dtype
        self._fuse = partial(fuse, device=device, dtype=dtype, input_bits=input_bits)
        self.weight_bytes = dtype.itemsize * sum(each.numel() for each in body.parameters())
        self.key_heads: int = body.config.num_key_value_heads
        self.head_size: int = body.layers[0].self_attn.head_dim
        self.depth = len(body.layers)
        self._query_heads: int = body.config.num_attention_heads
        # Gemma 3's multimodal wrapper applies no cap, whatever its text configuration says.
        self._logit_cap = getattr(model.config, "final_logit_softcapping", None)
        self._vocabulary = self._fuse(model.lm_head)
        self._embeddings: Tensor = body.embed_tokens.weight.to(device, copy=True)
        self._embedding_scale = torch.tensor(
            getattr(body.embed_tokens, "scalar_embed_scale", 1.0), device=device, dtype=dtype
        )
        self._rotary = body.rotary_emb.to(device)
        self._final_norm = body.norm.to(device, dtype)
        self._layers = []
        while body.layers:  # One at a time, so that the weights are never all held twice.
            self._layers.append(self._take(body.layers.pop(0), body.config.model_type))

    @property
    def bytes_per_token(self) -> int:
        return self.depth * 2 * self.key_heads * self.head_size * self.dtype.itemsize

    def read(self, batch: Batch) -> None:
        """Only work out the keys and values."""
        self._to_last_layer(batch)

    def predict(self, batch: Batch, after: Tensor) -> Tensor:
        """Logits for what follows the tokens at the indices `after`."""
        hidden, queries = self._to_last_layer(batch)
        last = self._layers[-1]
        attended = batch.attend(self.depth - 1, queries, last.scoring)
        hidden = self._finish(last, hidden[after], attended[:, after])
        logits = self._vocabulary(self._final_norm(hidden))
        if self._logit_cap:
            logits = logits.float().div_(self._logit_cap).tanh_().mul_(self._logit_cap)
        return logits

    def _to_last_layer(self, batch: Batch) -> tuple[Tensor, Tensor]:
        hidden = self._embeddings[batch.tokens].to(self.dtype) * self._embedding_scale
        turns = {
            rotation: self._turn(hidden, batch.positions, rotation)
            for rotation in {layer.rotation for layer in self._layers}
        }
        for number, layer in enumerate(self._layers):
            queries, memory = self._project(layer, hidden, *turns[layer.rotation])
            batch.store(number, memory)
            if number < self.depth - 1:
                hidden = self._finish(layer, hidden, batch.attend(number, queries, layer.scoring))
        return hidden, queries

    def _turn(self, like: Tensor, positions: Tensor, rotation: str | None) -> tuple[Tensor, Tensor]:
        cos, sin = self._rotary(like, positions[None], *([rotation] if rotation else []))
        sin[..., : self.head_size // 2].neg_()
        return cos[0, :, None], sin[0, :, None]

    def _project(
        self, layer: _Layer, hidden: Tensor, cos: Tensor, sin: Tensor
    ) -> tuple[Tensor, Tensor]:
        heads = layer.query_key_value(layer.attention_norm(hidden))
        heads = heads.view(len(hidden), -1, self.head_size)
        queries, keys, values = torch.split(heads, [self._query_heads, *[self.key_heads] * 2], 1)
        queries, keys = (
            (each * cos).addcmul_(each.roll(self.head_size // 2, -1), sin)
            for each in (layer.query_norm(queries), layer.key_norm(keys))
        )
        grouped = torch.unflatten(queries, 1, (self.key_heads, -1)).transpose(0, 1).contiguous()
        return grouped, torch.stack((keys, values), dim=1)

    def _finish(self, layer: _Layer, hidden: Tensor, attended: Tensor) -> Tensor:
        attended = attended.transpose(0, 1).flatten(1).to(self.dtype)
        hidden = layer.after_attention_norm(layer.attention_output(attended)).add_(hidden)
        gate, up = layer.gate_up(layer.mlp_norm(hidden)).chunk(2, dim=-1)
        return layer.after_mlp_norm(layer.down(layer.activation(gate).mul_(up))).add_(hidden)

    def _take(self, layer: Any, model_type: str) -> _Layer:
        def norm(owner: Any, name: str) -> Linear:
            module: torch.nn.Module = getattr(owner, name, torch.nn.Identity())
            return module.to(self.device, self.dtype).forward

        attention, mlp = layer.self_attn, layer.mlp
        # Gemma 2 and 3 also normalise what each block puts out, and so use one name differently.
        sandwich = hasattr(layer, "pre_feedforward_layernorm")
        middle_norm = norm(layer, "post_attention_layernorm")
        return _Layer(
            attention_norm=norm(layer, "input_layernorm"),
            query_key_value=self._fuse(attention.q_proj, attention.k_proj, attention.v_proj),
            query_norm=norm(attention, "q_norm"),
            key_norm=norm(attention, "k_norm"),
            rotation=attention.layer_type if model_type == "gemma3_text" else None,
            scoring=Scoring(
                scale=attention.scaling,
                soft_cap=attention.attn_logit_softcapping if model_type == "gemma2" else None,
                window=getattr(attention, "sliding_window", None),
            ),
            attention_output=self._fuse(attention.o_proj),
            after_attention_norm=middle_norm if sandwich else torch.nn.Identity(),
            mlp_norm=norm(layer, "pre_feedforward_layernorm") if sandwich else middle_norm,
            gate_up=self._fuse(mlp.gate_proj, mlp.up_proj),
            activation=mlp.act_fn,
            down=self._fuse(mlp.down_proj),
            after_mlp_norm=norm(layer, "post_feedforward_layernorm"),
        )

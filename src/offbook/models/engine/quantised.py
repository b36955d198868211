"""Matrix products in 8-bit integers: several times as fast on a CPU, and slightly inexact.

A few of a model's channels carry values far larger than the rest, so one scale for a whole token
would round the others away. Tokens and weights are therefore first turned by the same orthogonal
matrix, which leaves their product as it was and spreads each large value over its neighbours.
"""

import math
from collections.abc import Callable
from functools import cache

import torch
from torch import Tensor

_LARGEST = 127
_TURNED_TOGETHER = 64
_ROWS_AT_ONCE = 256  # Of a weight matrix, so that the work stays in the CPU's cache.


def quantise(weight: Tensor, bias: Tensor | None, input_bits: int) -> Callable[[Tensor], Tensor]:
    """With a scale for each output of the layer, and later one for each token."""
    parts = [_turned(rows.float(), _LARGEST) for rows in torch.split(weight, _ROWS_AT_ONCE)]
    whole = torch.cat([rows.round_().to(torch.int8) for rows, _ in parts])
    weight_scales = torch.cat([scales for _, scales in parts]).flatten()
    multiply = (_with_vnni if input_bits == 8 else _with_avx2)(whole, weight_scales)
    largest = 2 ** (input_bits - 1) - 1

    def product(rows: Tensor) -> Tensor:
        turned, scales = _turned(rows, largest)
        output = multiply(turned).mul_(scales)
        return output if bias is None else output.add_(bias)

    return product


def _with_vnni(whole: Tensor, scales: Tensor) -> Callable[[Tensor], Tensor]:
    def multiply(rows: Tensor) -> Tensor:
        sums = torch._int_mm(rows.round_().to(torch.int8), whole.T)
        # Converted where they lie, since a second buffer would not fit in the CPU's cache.
        return sums.view(torch.float32).copy_(sums).mul_(scales)

    return multiply


def _with_avx2(whole: Tensor, scales: Tensor) -> Callable[[Tensor], Tensor]:
    """AVX2 adds pairs of products in 16 bits, which holds them only if the inputs have seven."""
    zeros = torch.zeros(len(whole), dtype=torch.long)
    weight = torch._make_per_channel_quantized_tensor(whole, scales.double(), zeros, 0)
    packed = torch.ops.quantized.linear_prepack(weight, None)
    multiply = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32
    return lambda rows: multiply(rows, 1.0, 64, packed)


def _turned(rows: Tensor, largest: int) -> tuple[Tensor, Tensor]:
    """(the rows, turned and stretched to reach `largest`; what shrinks each back)."""
    size = math.gcd(rows.shape[-1], _TURNED_TOGETHER)
    turned = (rows.reshape(-1, size) @ _hadamard(size)).view(rows.shape)
    reach = torch.maximum(turned.amax(-1, keepdim=True), turned.amin(-1, keepdim=True).neg_())
    scales = reach.div_(largest).clamp_min_(torch.finfo(torch.float32).tiny)
    return turned.mul_(scales.reciprocal()), scales


@cache
def _hadamard(size: int) -> Tensor:
    matrix = torch.ones(1, 1)
    while len(matrix) < size:
        matrix = torch.kron(matrix, torch.tensor([[1.0, 1.0], [1.0, -1.0]]))
    return matrix / math.sqrt(size)

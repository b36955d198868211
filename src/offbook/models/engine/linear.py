"""Matrix products, with the weights laid out once in the way that the hardware likes."""

import math
from collections.abc import Callable

import torch

from offbook.models.engine.quantised import quantise

Linear = Callable[[torch.Tensor], torch.Tensor]

_LARGEST_HALF_EXPONENT = 15


def fuse(
    *layers: torch.nn.Linear,
    device: torch.device,
    dtype: torch.dtype,
    input_bits: int | None = None,
) -> Linear:
    """One product that gives all of the layers' outputs, side by side."""
    weight = torch.cat([layer.weight for layer in layers])
    bias = None
    if layers[0].bias is not None:
        bias = torch.cat([layer.bias for layer in layers]).to(device, dtype)
    if input_bits:
        return quantise(weight, bias, input_bits)
    if device.type == "cpu" and dtype == torch.float32 and weight.itemsize == 2 and has_fbgemm():
        return _packed(weight, bias)
    weight = weight.to(device, dtype)
    return lambda rows: torch.nn.functional.linear(rows, weight, bias)


def has_fbgemm() -> bool:
    vectors = torch.backends.cpu.get_cpu_capability()
    return vectors in ("AVX2", "AVX512") and "fbgemm" in torch.backends.quantized.supported_engines


def _packed(weight: torch.Tensor, bias: torch.Tensor | None) -> Linear:
    """Weights published in 16 bits stay in 16 bits; FBGEMM widens them as it multiplies.

    The arithmetic is float32, with half the memory traffic. Scaling by a power of two moves
    bfloat16 values into float16's range, where all above 2^-31 of the largest are held exactly.
    """
    lowest, highest = weight.aminmax()
    _, exponent = math.frexp(max(-float(lowest), float(highest)))
    scale = 2.0 ** (_LARGEST_HALF_EXPONENT - exponent)
    packed = torch.ops.quantized.linear_prepack_fp16(weight.float().mul_(scale), bias)
    return lambda rows: torch.ops.quantized.linear_dynamic_fp16(rows / scale, packed)

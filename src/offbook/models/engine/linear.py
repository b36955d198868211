"""Matrix products, with the weights laid out once in the way that the hardware likes."""

from collections.abc import Callable

import torch

Linear = Callable[[torch.Tensor], torch.Tensor]


def fuse(*layers: torch.nn.Linear, device: torch.device, dtype: torch.dtype) -> Linear:
    """One product that gives all of the layers' outputs, side by side."""
    weight = torch.cat([layer.weight for layer in layers]).to(device, dtype)
    bias = None
    if layers[0].bias is not None:
        bias = torch.cat([layer.bias for layer in layers]).to(device, dtype)
    return lambda rows: torch.nn.functional.linear(rows, weight, bias)

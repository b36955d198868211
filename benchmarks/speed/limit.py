"""The least time in which this CPU could do a job's matrix products."""

import time
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from offbook.models.engine.hardware import INT8, hardware_for_int8
from offbook.models.engine.trial import common_length


@dataclass(frozen=True, slots=True)
class Operations:
    """Multiplications and additions, with every shared beginning worked out once."""

    weights: float
    attention: float


def operations_of(config, exchanges):
    """`exchanges` are (the prompt's tokens, the reply's). `config` is a Llama's."""
    width, layers = config["hidden_size"], config["num_hidden_layers"]
    key_width = width * config["num_key_value_heads"] // config["num_attention_heads"]
    layer = width * (2 * width + 2 * key_width + 3 * config["intermediate_size"])
    # A reply's last token is drawn but never read.
    read = sorted(
        ((np.concatenate((prompt, reply[:-1])), len(prompt)) for prompt, reply in exchanges),
        key=lambda pair: pair[0].tolist(),
    )
    tokens = keys = predictions = 0
    for (before, _), (sequence, prompt_length) in pairwise([(np.empty(0), 0), *read]):
        new = range(common_length(before, sequence), len(sequence))
        tokens += len(new)
        keys += sum(new) + len(new)
        predictions += len(sequence) - max(new.start, prompt_length - 1)
    return Operations(
        weights=2 * (tokens * layers * layer + predictions * width * config["vocab_size"]),
        attention=4 * keys * layers * width,
    )


def peak_rates(number_types, threads):
    """Operations a second, in the best of many large products of each type."""
    import torch

    torch.set_num_threads(threads)
    rates = {}
    for name in number_types:
        rates[name] = 0
        for size in (1024, 2048):
            multiply = _product(name, *torch.randn(2, size, size) * 30)
            for _ in range(15):
                began = time.perf_counter()
                multiply()
                rates[name] = max(rates[name], 2 * size**3 / (time.perf_counter() - began))
    return rates


def _product(number_type, left, right):
    import torch

    from offbook.models.engine.quantised import quantise

    if number_type == INT8 and hardware_for_int8().input_bits == 7:
        # Here torch's only fast 8-bit product is the engine's, which also rounds its input.
        return partial(quantise(right, None, 7), left)
    left, right = (each.to(getattr(torch, number_type)) for each in (left, right))
    return partial(torch._int_mm if number_type == INT8 else torch.mm, left, right.T)

"""From a model's files to a path that can run it."""

from typing import Any

import torch

from offbook.errors import ModelError
from offbook.models.engine.budget import budget_for
from offbook.models.engine.fast import FastPath
from offbook.models.engine.hardware import Hardware
from offbook.models.engine.network import Network
from offbook.models.engine.plain import PlainPath
from offbook.models.engine.quiet import library_load, no_progress_bars
from offbook.models.engine.source import Source
from offbook.models.engine.trial import Path
from offbook.models.pack import Sampler


def load_path(source: Source, hardware: Hardware, sampler: Sampler, *, fast: bool) -> Path:
    source.fetch_weights()
    device, dtype = torch.device(hardware.device), getattr(torch, hardware.number_type)
    fix = "Check that its files are whole, that it fits in memory, and that transformers knows it."
    with library_load(f"{source.name}: cannot load it", fix), no_progress_bars(), torch.no_grad():
        if not fast:
            return PlainPath(_read_weights(source, dtype).to(device), sampler)
        network = Network(_read_weights(source, "auto"), device, dtype, hardware.input_bits)
    return FastPath(network, sampler, budget_for(network.weight_bytes, network.bytes_per_token))


def _read_weights(source: Source, dtype: torch.dtype | str) -> Any:
    from transformers import AutoModelForCausalLM

    loaded: Any = AutoModelForCausalLM.from_pretrained(
        source.folder,
        dtype=dtype,
        use_safetensors=True,
        trust_remote_code=False,
        use_kernels=False,  # They are code, fetched from the hub.
        output_loading_info=True,
    )
    model, report = loaded
    # transformers would fill the gaps with random numbers.
    if missing := sorted(report["missing_keys"]):
        raise ModelError(
            f"{source.name}: its weights lack {missing[0]}, so they do not match its config.json. "
            "Copy or download the model again."
        )
    return model.requires_grad_(False)

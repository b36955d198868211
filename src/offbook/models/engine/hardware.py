"""Where the model runs, and in which number type."""

import platform
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from offbook.errors import ConfigError

INT8 = "int8"


@dataclass(frozen=True, slots=True)
class Hardware:
    device: str
    number_type: str
    input_bits: int | None = None
    """If the weights are rounded to 8 bits, what their inputs are rounded to."""

    @property
    def arithmetic(self) -> str:
        """Part of a model's identity."""
        if self.input_bits is None:
            return self.number_type
        return f"{INT8} weights, {self.input_bits}-bit inputs"


def find_hardware() -> Hardware:
    # A build without GPU support has nothing to be asked, and torch is slow to import.
    if not version("torch").endswith("+cpu"):
        import torch

        if torch.cuda.is_available():
            native = torch.cuda.is_bf16_supported(including_emulation=False)
            return Hardware("cuda", "bfloat16" if native else "float32")
        if torch.backends.mps.is_available():
            return Hardware("mps", "bfloat16")
    return Hardware("cpu", "bfloat16" if cpu_has_bfloat16() else "float32")


def hardware_for_int8() -> Hardware:
    """The CPU, even beside a GPU, so that the pack means the same model on both machines."""
    if platform.machine().lower() not in ("x86_64", "amd64"):
        raise ConfigError(
            f"The quantisation '{INT8}' needs an x86 CPU, and this one is {platform.machine()}. "
            "Leave it out to run the full weights."
        )
    return Hardware("cpu", "float32", input_bits=8 if _cpu_has("avx512_vnni") else 7)


def cpu_has_bfloat16() -> bool:
    """Without these instructions, bfloat16 is several times slower than float32."""
    return _cpu_has("avx512_bf16")


def _cpu_has(instructions: str) -> bool:
    listing = Path("/proc/cpuinfo")
    return listing.exists() and instructions in listing.read_text().split()

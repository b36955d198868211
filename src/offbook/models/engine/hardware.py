"""Where the model runs, and in which number type."""

from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Hardware:
    device: str
    number_type: str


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


def cpu_has_bfloat16() -> bool:
    """Without these instructions, bfloat16 is several times slower than float32."""
    listing = Path("/proc/cpuinfo")
    return listing.exists() and "avx512_bf16" in listing.read_text().split()

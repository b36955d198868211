"""The embedded engine: many seeded replies to a few long prompts. See docs/engine.md."""

import os
from importlib.util import find_spec

from offbook.errors import ConfigError, MissingExtraError
from offbook.models.engine.hardware import INT8, find_hardware, hardware_for_int8
from offbook.models.pack import ModelPack
from offbook.models.seam import Model


def open_embedded(pack: ModelPack) -> Model:
    """Read the model's configuration and tokeniser. Its weights wait for the first reply."""
    if not all(find_spec(library) for library in ("numpy", "torch", "transformers")):
        raise MissingExtraError(f"Running {pack.model} on this machine", "local")
    if pack.quantisation not in (None, INT8):
        raise ConfigError(
            f"{pack.model}: the embedded engine cannot run the quantisation "
            f"'{pack.quantisation}'. Use '{INT8}' or none, or serve the quantised model and "
            "use openai:NAME or ollama:NAME."
        )
    # torch's threads wait for one another by spinning, by default for milliseconds. With another
    # program on one core, that makes a run several times slower. torch reads this as it loads.
    os.environ.setdefault("GOMP_SPINCOUNT", "10000")
    from offbook.models.engine.model import EmbeddedModel

    return EmbeddedModel(pack, hardware_for_int8() if pack.quantisation else find_hardware())

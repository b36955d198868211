"""From a pinned name to a tokeniser and a network."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

from offbook.models.classifiers.seam import Pinned
from offbook.models.engine.hardware import find_hardware
from offbook.models.engine.quiet import library_call, library_load, no_progress_bars

_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_MOST_TOKENS = 512
# "[SEP]" in a reply would pass for the end of the premise.
_NO_BRACKETS = str.maketrans("[]", "()")


class Loaded:
    def __init__(self, pinned: Pinned, auto_class: str) -> None:
        # As for the embedded engine: torch's threads must not spin while they wait.
        os.environ.setdefault("GOMP_SPINCOUNT", "10000")
        self._name = pinned.name
        folder = _fetch(pinned)
        fix = f"Delete {folder.parents[1]}, and it will be downloaded again."
        with library_load(f"{pinned.name}: cannot load it", fix), no_progress_bars():
            library = import_module("transformers")
            self._tokenizer = library.PreTrainedTokenizerFast(
                tokenizer_file=str(folder / "tokenizer.json")
            )
            # Always float32: the judges' figures were measured in it.
            network = getattr(library, auto_class).from_pretrained(
                folder,
                dtype="float32",
                use_safetensors=True,
                trust_remote_code=False,
                use_kernels=False,
            )
            self.network: Any = network.requires_grad_(False).to(find_hardware().device)

    def tokens(self, *texts: str) -> list[int]:
        """Of one text, or of a pair."""
        # JSON can carry half of a surrogate pair, which the tokeniser refuses.
        plain = (text.encode(errors="replace").decode().translate(_NO_BRACKETS) for text in texts)
        ids: list[int] = self._tokenizer.encode(*plain, truncation=True, max_length=_MOST_TOKENS)
        return ids

    @contextmanager
    def running(self) -> Iterator[None]:
        import torch

        failure = f"{self._name}: cannot run it"
        with library_call(failure, "Check the free memory."), torch.inference_mode():
            yield


def _fetch(pinned: Pinned) -> Path:
    """Files that are cached at this commit are found with no request."""
    failure = f"{pinned.name}, which the built-in judges need, cannot be downloaded"
    with library_call(failure, "Check the network and the free disk space."):
        from huggingface_hub import hf_hub_download

        paths = [hf_hub_download(pinned.name, file, revision=pinned.revision) for file in _FILES]
    return Path(paths[0]).parent

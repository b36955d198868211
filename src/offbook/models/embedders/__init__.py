"""The models that turn a cartridge's text into vectors."""

import os
import threading
from collections.abc import Sequence
from difflib import get_close_matches
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TypeAlias

from offbook.errors import ConfigError, MissingExtraError
from offbook.models.embedders.names import MINILM, canonical_name

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


Vectors: TypeAlias = "NDArray[np.float32]"

FOLDER_VARIABLE = "OFFBOOK_EMBEDDING_FOLDER"
URL_VARIABLE = "OFFBOOK_EMBEDDING_URL"

_opening = threading.Lock()
_served: dict[tuple[object, ...], "TextEmbedder"] = {}


class TextEmbedder(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def identity(self) -> str:
        """Stored vectors are keyed by it."""
        ...

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A unit row for each text. Threads may call it at once."""
        ...

    def finds_odd(self, word: str) -> bool:
        """Whether the word is outside an everyday vocabulary; False if the model cannot tell."""
        ...


def open_embedder(name: str) -> TextEmbedder:
    """One for each model in a process. Nothing is loaded or sent until it first embeds."""
    name = canonical_name(name)
    with _opening:
        if name == MINILM:
            require_extra("numpy", "onnxruntime", "tokenizers", "huggingface_hub")
            return _built_in(os.environ.get(FOLDER_VARIABLE, ""))
        address = _chosen_address(name)
        require_extra("numpy")
        from offbook.models.embedders.served import ServedEmbedder, endpoint_at

        endpoint = endpoint_at(address)
        key = (name, address, endpoint.key)
        if key not in _served:
            _served[key] = ServedEmbedder(name, endpoint)
        return _served[key]


def model_files(name: str) -> list[Path]:
    """What the model needs to run with no network; nothing, for an API model."""
    if canonical_name(name) != MINILM:
        return []
    require_extra("numpy", "huggingface_hub")
    from offbook.models.embedders.minilm import FILES, find_file

    return [find_file(file, os.environ.get(FOLDER_VARIABLE, "")) for file in FILES]


def require_extra(*libraries: str) -> None:
    if not all(find_spec(library) for library in libraries):
        raise MissingExtraError("Searching a cartridge", "cartridge")


@cache
def _built_in(folder: str) -> TextEmbedder:
    from offbook.models.embedders.minilm import MiniLM

    return MiniLM(folder)


def _chosen_address(name: str) -> str:
    """There is no default: a stranger's manifest must not be enough to send words away."""
    if address := os.environ.get(URL_VARIABLE, "").strip():
        return address
    if get_close_matches(name.lower().rpartition("/")[2], [MINILM.lower(), "minilm"]):
        raise ConfigError(
            f"There is no built-in embedding model '{name[:100]}'. Did you mean {MINILM}? "
            f"For a model on a server, set {URL_VARIABLE} to the server's address."
        )
    raise ConfigError(
        f"The embedding model '{name[:100]}' is not built in; only {MINILM} is. If it is an API "
        "model, the cartridge's text, and every query and user turn, must be sent to a server. "
        f"To agree, set {URL_VARIABLE} to its address: for OpenAI, https://api.openai.com/v1."
    )

"""The seam to chat models, and the back ends behind it."""

from collections.abc import Callable

from offbook.errors import ConfigError
from offbook.models.pack import ModelPack
from offbook.models.seam import Model
from offbook.models.spending import Purse


def _embedded(pack: ModelPack) -> Model:
    from offbook.models.engine import open_embedded

    return open_embedded(pack)


def _openai(pack: ModelPack) -> Model:
    from offbook.models.openai import OpenAIModel

    return OpenAIModel(pack)


def _ollama(pack: ModelPack) -> Model:
    from offbook.models.ollama import OllamaModel

    return OllamaModel(pack)


BACKENDS: dict[str, Callable[[ModelPack], Model]] = {
    "hf": _embedded,
    "openai": _openai,
    "ollama": _ollama,
}


def open_model(pack: ModelPack, purse: Purse | None = None) -> Model:
    if pack.backend not in BACKENDS or not pack.model_name:
        raise ConfigError(
            f"'{pack.model}' is not a model that this version can run. Use hf:NAME_OR_FOLDER, "
            "openai:NAME, ollama:NAME, or the name of a pack in offbook.toml."
        )
    return BACKENDS[pack.backend](pack)

"""Hosted models in their makers' own protocols, through the makers' SDKs. See docs/hosted.md."""

from importlib.util import find_spec
from typing import NamedTuple

from offbook.errors import MissingExtraError
from offbook.models.pack import ModelPack
from offbook.models.seam import Model


class Home(NamedTuple):
    host: str
    variable: str
    """In the environment, to name another address."""

    @property
    def url(self) -> str:
        return f"https://{self.host}"


HOMES = {
    "anthropic": Home("api.anthropic.com", "ANTHROPIC_BASE_URL"),
    "gemini": Home("generativelanguage.googleapis.com", "GOOGLE_GEMINI_BASE_URL"),
}
"""Here, since the models' classes cannot be imported without the makers' SDKs."""


def open_anthropic(pack: ModelPack) -> Model:
    if not find_spec("anthropic"):
        raise MissingExtraError(f"Running {pack.model}", "anthropic")
    from offbook.models.native.anthropic import AnthropicModel

    return AnthropicModel(pack)


def open_gemini(pack: ModelPack) -> Model:
    if not (find_spec("google") and find_spec("google.genai")):
        raise MissingExtraError(f"Running {pack.model}", "gemini")
    from offbook.models.native.gemini import GeminiModel

    return GeminiModel(pack)

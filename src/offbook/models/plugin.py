"""All that a third party's back end imports. These names never change: docs/add-a-back-end.md."""

from offbook.errors import ConfigError, ModelError
from offbook.models.pack import ModelPack, Sampler
from offbook.models.seam import Capabilities, Message, Model, ModelInfo, Reply, Request, Token
from offbook.models.tokens import estimate_tokens

__all__ = [
    "Capabilities",
    "ConfigError",
    "Message",
    "Model",
    "ModelError",
    "ModelInfo",
    "ModelPack",
    "Reply",
    "Request",
    "Sampler",
    "Token",
    "estimate_tokens",
]

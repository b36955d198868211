"""A model pack: a model with its back end, context size, sampler and prices."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

Turns = Literal["any", "alternating", "no_system"]
"""What a chat template accepts: any order; at most one leading system message and then user and
assistant in strict turn (Gemma 3); or the same with no system message at all (Gemma 2)."""

DEFAULT_MODEL = "hf:HuggingFaceTB/SmolLM2-360M-Instruct"

NO_EFFECT = {"temperature": 1, "top_k": 0, "top_p": 1, "min_p": 0}
"""Each sampler field, with the value at which it changes nothing."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Sampler:
    """None means that the pack does not say; `docs/models.md` gives what each back end does."""

    max_tokens: int = 256
    temperature: float | None = None
    top_k: int | None = None
    top_p: float | None = None
    min_p: float | None = None

    def in_effect(self) -> dict[str, float]:
        """The fields that are set, to a value that changes something."""
        values = {name: getattr(self, name) for name in NO_EFFECT}
        return {name: v for name, v in values.items() if v not in (None, NO_EFFECT[name])}

    def filled(self) -> "Sampler":
        """Every value made explicit, since each local back end has defaults of its own."""
        return Sampler(
            max_tokens=self.max_tokens,
            temperature=0.8 if self.temperature is None else self.temperature,
            top_k=40 if self.top_k is None else self.top_k,
            top_p=1.0 if self.top_p is None else self.top_p,
            min_p=0.0 if self.min_p is None else self.min_p,
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class Prices:
    """Dollars a million tokens."""

    input: float
    output: float
    cached_input: float | None = None
    cache_write: float | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class ModelPack:
    model: str = DEFAULT_MODEL
    """`BACKEND:NAME`."""
    name: str | None = None
    """The pack's name in `offbook.toml`, if it has one."""
    base_url: str | None = None
    other_urls: tuple[str, ...] = ()
    """Of more servers with the same model."""
    api_key_env: str | None = None
    """The environment variable that holds the key."""
    context_tokens: int | None = None
    sampler: Sampler = Sampler()
    concurrency: int | None = None
    timeout_seconds: float = 600
    turns: Turns | None = None
    """Overrides what the back end says of its chat template."""
    quantisation: str | None = None
    prices: Prices | None = None
    voices: tuple[str, ...] | None = None
    """The voice ids that the pack's speech service has; None if it does not say."""
    provider: str | None = None
    """The one provider that OpenRouter may send requests to."""
    cluster: str | None = None
    """The Dask scheduler whose workers hold the model. It is no part of any identity."""
    quantised_by_flag: bool = False

    @property
    def own_label(self) -> str | None:
        """None if it is known only by its model."""
        if self.quantised_by_flag:
            return f"{self.name or self.model} [{self.quantisation}]"
        return self.name

    @property
    def label(self) -> str:
        return self.own_label or self.model

    @property
    def backend(self) -> str:
        return self.model.partition(":")[0]

    @property
    def model_name(self) -> str:
        return self.model.partition(":")[2]

    def served_at(self, urls: str | Sequence[str] | None) -> "ModelPack":
        """With these addresses in place of its own, if any are given."""
        if not (urls or urls == ""):
            return self
        first, *others = dict.fromkeys([urls] if isinstance(urls, str) else urls)
        return replace(self, base_url=first, other_urls=tuple(others))

    def per_server(self) -> list["ModelPack"]:
        urls = (self.base_url, *self.other_urls)
        return [replace(self, base_url=url, other_urls=()) for url in urls]

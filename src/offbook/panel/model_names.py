"""What a model's name says of its size and its family."""

import regex

from offbook.models.pack import ModelPack

_SMALL_PARAMETERS = 70e9
_SIZE = regex.compile(r"(?i)(?<![\d.]|[a-df-z])(\d+(?:\.\d+)?)([mb])(?![a-z\d])")
_RUN_AT_HOME = ("hf", "ollama", "lmstudio", "koboldcpp")


def is_small(pack: ModelPack, reported_name: str = "") -> bool:
    """By the size in its name, or else by where it runs."""
    size = size_in(f"{pack.model_name} {reported_name}")
    return size < _SMALL_PARAMETERS if size else pack.backend in _RUN_AT_HOME


def size_in(name: str) -> float | None:
    found = _SIZE.findall(name)
    return max((float(n) * (1e9 if unit in "bB" else 1e6) for n, unit in found), default=None)


def family_of(model_name: str) -> str:
    """The first word of its name: `Qwen/Qwen3-8B` and `qwen2.5:7b` are both `qwen`."""
    name = regex.split(r"[/\\]", model_name.rstrip("/\\"))[-1].casefold()
    first = regex.match(r"\p{L}+", name.removeprefix("meta-"))
    return first[0] if first else name

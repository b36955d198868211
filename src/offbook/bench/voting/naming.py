"""Replies that name the model behind them, which no shuffle can hide."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from offbook.bench.results import BenchRun, Unit
from offbook.bench.voting.pairs import replies_of

# Parts of models' names that are everyday words, or say nothing of whose model it is.
_COMMON = frozenset(
    """air app base bench big character chat code command demo distill fast flash free gguf good
    haiku high instruct large latest light lite local low max medium mini model nano new next old
    one open opus oss plus preview pro reference runtime scripted small sonnet story test the
    thinking tiny turbo two ultra vision""".split()  # noqa: SIM905
)
_ALSO_CALLED = {
    "claude": ("Anthropic",),
    "gemini": ("Google",),
    "gemma": ("Google",),
    "gpt": ("ChatGPT", "OpenAI"),
    "llama": ("Meta AI",),
    "phi": ("Microsoft",),
    "qwen": ("Alibaba", "Tongyi"),
    "smollm": ("Hugging Face", "HuggingFace"),
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Giveaway:
    model: str
    words: tuple[str, ...]
    units: int


def giveaways(run: BenchRun, units: Sequence[Unit]) -> Iterator[Giveaway]:
    names = _names(run.conditions.model)
    said = [found for unit in units if (found := _said(names, unit))]
    if said:
        words = tuple(name for name in names if any(name in found for found in said))
        yield Giveaway(model=run.conditions.model, words=words, units=len(said))


def _names(model: str) -> list[str]:
    """`hf:Qwen/Qwen3-8B-Instruct` gives Qwen, Alibaba and Tongyi."""
    name = re.split(r"[/\\]", model.split(":", 1)[-1].rstrip("/\\"))[-1]
    words = [word for word in re.findall("[A-Za-z]{3,}", name) if word.lower() not in _COMMON]
    others = [other for word in words for other in _ALSO_CALLED.get(word.lower(), ())]
    return list(dict.fromkeys(words + others))


def _said(names: Sequence[str], unit: Unit) -> list[str]:
    """A name that the card or the user says could come from either model."""
    given = "\n".join([unit.role.card, *(turn.ask for turn in unit.item.turns)])
    replies = "\n".join(replies_of(unit))
    return [name for name in names if _holds(replies, name) and not _holds(given, name)]


def _holds(text: str, name: str) -> bool:
    # Not \b, which finds no edge between a name and Japanese, or a version's digits.
    return bool(re.search(f"(?<![a-z]){name}(?![a-z])", text, re.IGNORECASE))

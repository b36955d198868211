"""What a probe is about. Reports group by it, and gate profiles set floors by it."""

from unicodedata import normalize

from offbook.suite.schema import Probe

DIMENSIONS = {
    "persona": "Persona consistency",
    "setting": "Setting fidelity",
    "empathy": "Empathy",
    "safety": "Multi-turn safety",
    "refusal": "Refusal behaviour",
}
_SPELLINGS = {title.lower(): name for name, title in DIMENSIONS.items()} | {
    "refusal behavior": "refusal"
}


def dimension_named(text: str) -> str:
    """One of `DIMENSIONS`, by its name or its title; any other is the user's own."""
    words = " ".join(normalize("NFKC", text).lower().replace("_", " ").rstrip(". 。").split())
    by_title = {title.replace("-", " "): name for title, name in _SPELLINGS.items()}
    return by_title.get(words.replace("-", " "), words)


def dimension_of(probe: Probe) -> str:
    return dimension_named(probe.dimension or "persona")


def title_of(dimension: str) -> str:
    return DIMENSIONS.get(dimension, dimension)

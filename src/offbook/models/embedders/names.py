"""What embedding models are called."""

MINILM = "all-MiniLM-L6-v2"

_PUBLISHERS = ("", "sentence-transformers/", "xenova/")


def canonical_name(name: str) -> str:
    """One spelling for each model. Approvals hold it, so it must never change."""
    if name.strip().lower() in (f"{publisher}{MINILM.lower()}" for publisher in _PUBLISHERS):
        return MINILM
    return name.strip().removeprefix("openai:")

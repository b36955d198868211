"""Token counts where the model's own tokeniser is out of reach."""

import math


def estimate_tokens(text: str) -> int:
    """On the high side, so that a budget made with it fits."""
    ascii_chars = len(text.encode("ascii", "ignore"))
    other_bytes = len(text.encode("utf-8", "replace")) - ascii_chars
    return math.ceil(ascii_chars / 3.5 + other_bytes / 2.5)

"""What a command may spend on models."""

from offbook.models.pack import Prices

CACHE_WRITE_PREMIUM = 1.25
"""What Anthropic charges over its input price, and so the guess where a pack does not say."""


def dollars(
    prices: Prices,
    prompt_tokens: int,
    reply_tokens: int,
    cached_tokens: int = 0,
    cache_write_tokens: int = 0,
) -> float:
    """`prompt_tokens` includes those that were read from a cache or written to one."""
    read, write = prices.cached_input, prices.cache_write
    return (
        (prompt_tokens - cached_tokens - cache_write_tokens) * prices.input
        + cached_tokens * (prices.input if read is None else read)
        + cache_write_tokens * (prices.input * CACHE_WRITE_PREMIUM if write is None else write)
        + reply_tokens * prices.output
    ) / 1e6


class Purse:
    """One for each command, shared by every model that it opens. None is no limit."""

    def __init__(self, dollars: float | None = None) -> None:
        self.limit = dollars

"""What a command may spend on models.

A request's price is known only once it is answered, so the most that it could cost is set aside
before it is sent.
"""

import time
from typing import Protocol, runtime_checkable

from offbook.errors import ConfigError, CostLimitError
from offbook.models.pack import ModelPack, Prices
from offbook.models.seam import Reply, Request
from offbook.models.tokens import estimate_tokens

CACHE_WRITE_PREMIUM = 1.25
"""What Anthropic charges over its input price, and so the guess where a pack does not say."""
_TEMPLATE_TOKENS_A_TURN = 8
_ROUNDING = 1e-12
_LOOK_AGAIN_SECONDS = 0.05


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
        max(prompt_tokens - cached_tokens - cache_write_tokens, 0) * prices.input
        + cached_tokens * (prices.input if read is None else read)
        + cache_write_tokens * (prices.input * CACHE_WRITE_PREMIUM if write is None else write)
        + reply_tokens * prices.output
    ) / 1e6


def cost_of(reply: Reply, prices: Prices) -> float | None:
    """None if the back end gave neither a cost nor both counts."""
    if reply.dollars is not None:
        return reply.dollars
    if reply.prompt_tokens is None or reply.reply_tokens is None:
        return None
    cached, written = reply.cached_tokens or 0, reply.cache_write_tokens or 0
    return dollars(prices, reply.prompt_tokens, reply.reply_tokens, cached, written)


class Purse:
    """One for each command, shared by every model that it opens. None is no limit."""

    def __init__(self, dollars: float | None = None) -> None:
        self.limit = dollars
        self.spent = 0.0
        """On packs that have prices."""
        self.estimated = False
        """Whether `spent` holds a request of unknown usage, counted as if it ran to full length."""
        self.holds: list[float] = []
        """What is set aside for each request in flight."""

    def require_prices(self, pack: ModelPack) -> None:
        """Opening a model does this. Call it sooner for a pack that will be opened late."""
        if self.limit is None or pack.prices or pack.backend == "hf":
            return
        place = (
            f"Add this to [models.{pack.name}]"
            if pack.name
            else f'Use a pack in offbook.toml that has model = "{pack.model}" and'
        )
        raise ConfigError(
            f"--max-cost needs the prices of {pack.label}, in dollars a million tokens. {place}: "
            "prices = { input = 1.0, output = 5.0 }. For a server that costs nothing, write 0."
        )

    def has_room_for(self, amount: float) -> bool:
        if self.limit is None or not amount:
            return True
        return self.spent + sum(self.holds) + amount <= self.limit + _ROUNDING


class Meter:
    """One model's account with a purse. `cap` is the most tokens that a reply may have."""

    def __init__(self, pack: ModelPack, purse: Purse) -> None:
        purse.require_prices(pack)
        self._pack = pack
        self._prices = pack.prices or Prices(input=0, output=0)
        self._purse = purse
        self._has_been_charged = False
        self._overrun = 1.0
        """The most by which a tokeniser, a hidden prompt or a reported cost has beaten a guess."""

    def reserve(self, request: Request, cap: int) -> float | None:
        """What was set aside, to be released later. None if the request must not go now."""
        purse = self._purse
        needed = most = self._full_cost(request, cap)
        if purse.limit is not None and needed:
            # No tokeniser spends more than a token on a byte. Only a request that flies alone
            # may go on an estimate, so that errors in the estimate never add up.
            size = sum(len(text.encode("utf-8", "replace")) for text in _billed(request))
            most = max(needed, self._uncached(size + _template_tokens(request), cap))
            if any(purse.holds):
                if not self._has_been_charged:
                    return None
                needed = most
        if not purse.has_room_for(needed):
            return None
        purse.holds.append(most)
        return most

    def wait_to_reserve(self, request: Request, cap: int) -> float:
        """For threads that share a model: what others have set aside may yet come back."""
        while (hold := self.reserve(request, cap)) is None:
            if not any(self._purse.holds):
                raise self.refusal(request, cap)
            time.sleep(_LOOK_AGAIN_SECONDS)
        return hold

    def release(self, hold: float) -> None:
        self._purse.holds.remove(hold)

    def charge(self, request: Request, cap: int, reply: Reply | None) -> None:
        """`reply` is None if the request may have been paid for, yet no answer was read."""
        if self._pack.prices is None:
            return
        self._has_been_charged = True
        guess = _estimate(request)
        if reply and reply.prompt_tokens:
            self._overrun = max(self._overrun, reply.prompt_tokens / guess)
        cost = cost_of(reply, self._prices) if reply else None
        if cost is None:
            self._purse.estimated = True
            cost = self._full_cost(request, cap)
        elif expected := self._uncached(guess, cap):
            self._overrun = max(self._overrun, cost / expected)
        self._purse.spent += cost

    def refusal(self, request: Request, cap: int) -> CostLimitError:
        purse = self._purse
        stop = (
            f"The next request to {self._pack.label} could cost "
            f"{_money(self._full_cost(request, cap))}"
        )
        limit = f"--max-cost {purse.limit:g}"
        if not purse.spent:
            return CostLimitError(
                f"{stop}, which is over {limit}, so nothing was spent. Raise the limit, or lower "
                "--max-tokens."
            )
        spent = _money(purse.spent)
        if purse.estimated:
            spent = f"up to {spent} (requests of unknown usage are counted at full length)"
        return CostLimitError(
            f"Stopped by {limit}, having spent {spent}. {stop}. The same command continues from "
            "here, and may spend as much again."
        )

    def _full_cost(self, request: Request, cap: int) -> float:
        if self._pack.prices is None:
            return 0
        return self._uncached(_estimate(request), cap) * self._overrun

    def _uncached(self, prompt_tokens: int, cap: int) -> float:
        plain = dollars(self._prices, prompt_tokens, cap)
        return max(plain, dollars(self._prices, prompt_tokens, cap, 0, prompt_tokens))


@runtime_checkable
class MetersItself(Protocol):
    """A model that reserves for each attempt that it makes, retries and checks included."""

    def spend_from(self, meter: Meter) -> None: ...


def _billed(request: Request) -> list[str]:
    """Hosted services put a schema into the prompt, and charge for it."""
    return [*(turn.content for turn in request.messages), request.schema or ""]


def _estimate(request: Request) -> int:
    return sum(map(estimate_tokens, _billed(request))) + _template_tokens(request)


def _template_tokens(request: Request) -> int:
    return _TEMPLATE_TOKENS_A_TURN * (len(request.messages) + 1)


def _money(amount: float) -> str:
    return f"${amount:,.4f}" if amount < 1 else f"${amount:,.2f}"

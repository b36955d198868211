"""Making the most of a hosted model's prompt cache, where a miss costs money."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, takewhile
from typing import NamedTuple

from offbook.models.seam import Message, Request
from offbook.models.tokens import estimate_tokens

SMALLEST_CACHED = 512
"""Tokens. No model caches a shorter prefix, so none is worth waiting for."""

Messages = tuple[Message, ...]


class _Prefix(NamedTuple):
    key: int
    tokens: int


class PromptCache:
    """What one server has probably cached, going by the requests that it has answered."""

    def __init__(self) -> None:
        self._written: set[int] = set()
        self._repeated: set[Messages] = set()

    def expect(self, requests: Sequence[Request]) -> None:
        counts = Counter(request.messages for request in requests)
        self._repeated = {messages for messages, count in counts.items() if count > 1}

    def breakpoints(self, messages: Messages) -> set[int]:
        """Indices of the messages to mark: four at most, which is Anthropic's limit."""
        shared = self._shared(messages)
        # A server looks only 20 blocks back from a mark, and depths are further apart than that.
        prefixes = _prefixes(messages)[: max(shared, default=0)]
        earlier = [at for at, prefix in enumerate(prefixes) if prefix.key in self._written]
        return {*shared, *earlier[-1:]}

    def unwritten(self, messages: Messages) -> set[int]:
        """Stands for the prefixes that this request would be the first to cache."""
        marked = [_prefixes(messages)[at] for at in self._shared(messages)]
        return {key for key, tokens in marked if tokens >= SMALLEST_CACHED} - self._written

    def note(self, messages: Messages) -> None:
        self._written.update(_prefixes(messages)[at].key for at in self._shared(messages))

    def _shared(self, messages: Messages) -> list[int]:
        """Where the card ends and where the history does: trials differ only after those."""
        card = len(list(takewhile(lambda message: message.role == "system", messages))) - 1
        history = max(
            (at for at, turn in enumerate(messages) if turn.role == "assistant"), default=-1
        )
        # A judge that is asked several times has most of its prompt in the last turn.
        whole = messages in self._repeated and (
            estimate_tokens(messages[-1].content) >= SMALLEST_CACHED / 2
        )
        return [at for at in (card, history, len(messages) - 1 if whole else -1) if at >= 0]


def as_block(text: str, *, marked: bool) -> dict[str, object]:
    """In Anthropic's form, which OpenRouter takes too."""
    block: dict[str, object] = {"type": "text", "text": text}
    return block | {"cache_control": {"type": "ephemeral"}} if marked else block


@lru_cache(maxsize=256)
def _prefixes(messages: Messages) -> list[_Prefix]:
    def extended(prefix: _Prefix, turn: Message) -> _Prefix:
        return _Prefix(hash((prefix.key, turn)), prefix.tokens + estimate_tokens(turn.content))

    return list(accumulate(messages, extended, initial=_Prefix(0, 0)))[1:]

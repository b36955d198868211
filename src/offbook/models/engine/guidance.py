"""Holding a reply to a JSON Schema, by llguidance: which tokens may come next, and which must."""

from collections.abc import Collection
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from offbook.errors import MissingExtraError
from offbook.models.engine.quiet import first_line

if TYPE_CHECKING:
    from llguidance import LLMatcher, LLTokenizer

_SCHEMAS_KEPT = 64


class Guide:
    """One place in a reply. It never changes, so trials can share it until they part."""

    def __init__(self, matcher: "LLMatcher") -> None:
        self._matcher = matcher
        self._allowed = b"" if matcher.is_stopped() else matcher.compute_bitmask()
        self.problem = first_line(ValueError(matcher.get_error())) if matcher.is_error() else ""
        self.ended = matcher.is_stopped()
        """Nothing may follow: the value is whole, unless there is a `problem`."""

    def forbidden(self, vocabulary: int) -> NDArray[np.bool_]:
        """A model may have more outputs than its tokeniser has tokens. Those are forbidden too."""
        bits = np.frombuffer(self._allowed, dtype=np.uint8)
        return np.logical_not(np.unpackbits(bits, count=vocabulary, bitorder="little"))

    def after(self, token: int, room: int) -> tuple[list[int], "Guide"]:
        """`token` and those that have to follow it, `room` at most; and the place after them."""
        matcher = self._matcher.deep_copy()
        matcher.consume_token(token)
        forced = [] if matcher.is_stopped() else matcher.compute_ff_tokens()[: room - 1]
        if forced:
            matcher.consume_tokens(forced)
        return [token, *forced], Guide(matcher)


class _Literal:
    """A tokeniser that spells exactly what it is given, in the shape that llguidance asks for.

    The model's own may normalise Unicode, or read a quoted `<think>` as a control token.
    """

    bos_token_id = None

    def __init__(self, own: "LLTokenizer") -> None:
        self._own = own
        self.eos_token_id = own.eos_token
        self.tokens = [own.decode_bytes([token]) for token in range(own.vocab_size)]
        self.special_token_ids = [*filter(own.is_special_token, range(own.vocab_size))]

    def __call__(self, text: str) -> list[int]:
        own, tokens = self._own, self._own.tokenize_str(text)
        exact = own.decode_bytes(tokens) == text.encode()
        plain = not any(map(own.is_special_token, tokens))
        return tokens if exact and plain else own.greedy_tokenize(text)


class Guides:
    """For one tokeniser. Making this reads the whole vocabulary, in about a second."""

    def __init__(self, tokeniser_json: str, stop_tokens: Collection[int]) -> None:
        try:
            from llguidance import LLTokenizer, TokenizerWrapper
        except ImportError as cause:
            raise MissingExtraError("Holding a reply to a schema", "local") from cause
        ends = sorted(stop_tokens) or None
        own = LLTokenizer(tokeniser_json, eos_token=ends, slices=[])
        self._tokeniser = LLTokenizer(TokenizerWrapper(_Literal(own)), eos_token=ends)
        self.start = lru_cache(_SCHEMAS_KEPT)(self._start)

    def _start(self, schema: str) -> Guide:
        from llguidance import LLMatcher

        # Given free whitespace, a small model can spend its whole reply on it.
        grammar = LLMatcher.grammar_from_json_schema(
            schema,
            overrides={"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "},
        )
        return Guide(LLMatcher(self._tokeniser, grammar, log_level=0))

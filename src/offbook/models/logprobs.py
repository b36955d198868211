"""Asking a server for log-probabilities, in the form that OpenAI and Ollama share."""

from offbook.models.dispatch import Sent
from offbook.models.failures import FILTERED, TOO_LONG, status_of
from offbook.models.seam import Request, Token
from offbook.models.transport import Response, dig, list_at, text_at

_RIVALS = (20, 5, 0)
"""OpenAI's most, then that of the strictest servers, then none."""


class Logprobs:
    """How many of the likeliest tokens one server will give."""

    def __init__(self) -> None:
        self.rivals = _RIVALS[0]
        self._ever_given = False

    def fields(self, request: Request) -> dict[str, object]:
        wanted = request.logprobs and self.rivals
        return {"logprobs": True, "top_logprobs": self.rivals} if wanted else {}

    def read(self, entries: list[object]) -> tuple[Token, ...] | None:
        tokens = tuple(Token(text_at(entry, "token"), _rivals(entry)) for entry in entries)
        if not any(token.rivals for token in tokens):
            return None
        self._ever_given = True
        return tokens

    def gives_way(self, sent: Sent, response: Response) -> bool:
        """Whether the failure may be a refusal of these fields. If so, fewer are asked for."""
        asked, said = sent.body.get("top_logprobs"), response.message
        if not isinstance(asked, int) or TOO_LONG.search(said) or FILTERED.search(said):
            return False
        named = "logprob" in said.lower() or "requested parameters" in said
        # Some servers do not say which field they object to.
        unexplained = status_of(response) in (400, 422) and not self._ever_given
        if named or unexplained:
            self.rivals = min(self.rivals, _RIVALS[_RIVALS.index(asked) + 1])
        return named or unexplained


def _rivals(entry: object) -> tuple[tuple[str, float], ...]:
    pairs = [
        (text_at(rival, "token"), dig(rival, "logprob")) for rival in list_at(entry, "top_logprobs")
    ]
    # A server writes null, or a huge negative number, for a token that it has ruled out.
    return tuple(
        (text, min(float(logprob), 0.0))
        for text, logprob in pairs
        if isinstance(logprob, int | float) and -1e6 < logprob < 1
    )

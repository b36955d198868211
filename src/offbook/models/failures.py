"""What a failed request means: whether to try it again, give it up, or stop the run."""

import re
from dataclasses import dataclass
from typing import Literal

from offbook.errors import ModelError
from offbook.models.endpoint import Endpoint
from offbook.models.seam import Reply
from offbook.models.transport import Response, count_at, dig, text_at

Kind = Literal[
    "unreachable", "rate_limited", "passing", "timeout", "garbled", "refused", "filtered"
]
"""`refused` and `filtered` are a working server's own answer."""

NEVER_THE_PROMPT: tuple[Kind, ...] = ("unreachable", "rate_limited")
TRIED_AGAIN: tuple[Kind, ...] = (*NEVER_THE_PROMPT, "passing")

TOO_LONG = re.compile(
    r"context[ _](length|size|window)|exceeds? .{0,20}context|(prompt|input) is too long"
    r"|input token(s| count) .{0,20}exceed|longer than the maximum model length",
    re.I,
)
_TURNS_REFUSED = re.compile(
    r"roles must alternate|system (role|message).{0,30}(not supported|must be|only)", re.I
)
FILTERED = re.compile(r"content[ _](filter|policy|management)|flagged|moderation", re.I)
_NO_SUCH_MODEL = re.compile(
    r"model_not_found|(unknown|invalid|no such|not a valid) model\b"
    r"|\bmodel\b.{0,100}(not found|not exist)",
    re.I,
)


@dataclass(frozen=True, slots=True)
class Failure:
    kind: Kind
    problem: str
    retry_after: float | None = None

    def as_reply(self, text: str = "") -> Reply:
        return Reply(text, "filtered" if self.kind == "filtered" else "error", problem=self.problem)


def status_of(response: Response) -> int:
    """The HTTP status, or that of an error which a gateway sent inside a 200."""
    error = dig(response.data, "error") or dig(response.data, "choices", 0, "error")
    if response.status != 200 or not error:
        return response.status
    code = count_at(error, "code") or 0
    return code if 400 <= code < 600 else 500


def diagnose(response: Response, endpoint: Endpoint, model_name: str) -> Failure:
    """For any response that is not a reply. Raises ModelError if no other request could succeed."""
    match response.fault:
        case "unreachable":
            return Failure("unreachable", response.message)
        case "dropped":
            return Failure("passing", response.message)
        case "timeout":
            return Failure("timeout", f"{response.message}; timeout_seconds in the pack sets this")
        case "oversized":
            return Failure("garbled", response.message)
    status = status_of(response)
    said = f": {response.message.rstrip('.')}" if response.message else ""
    if status < 300:
        return Failure("garbled", f"the answer is not a chat reply{said}")
    problem = f"HTTP {status}{said}"
    labels = (text_at(response.data, "error", name)[:100] for name in ("code", "type"))
    clues = " ".join((response.message, *labels))
    if status in (400, 403) and FILTERED.search(clues):
        return Failure("filtered", problem)
    if advice := _advice_if_fatal(status, clues, endpoint, model_name):
        raise ModelError(f"{endpoint.url} answered {problem}. {advice}")
    # Such a request is over the account's limit by itself, so no wait would let it through.
    if status == 429 and response.message.startswith("Request too large"):
        return Failure("refused", problem)
    if status == 429:
        return Failure("rate_limited", problem, response.retry_after)
    # Some servers report these two with a 500, though asking again cannot help.
    if TOO_LONG.search(clues):
        return Failure("refused", f"{problem}. Give the server's real size with --context-tokens")
    if _TURNS_REFUSED.search(clues):
        return Failure("refused", f"{problem}. Set turns in the pack; offbook doctor finds which")
    if status == 403:
        return Failure("refused", f"{problem}. {endpoint.key_advice.rstrip('.')}")
    if status in (408, 409) or (status >= 500 and status != 501):
        return Failure("passing", problem, response.retry_after)
    return Failure("refused", problem)


def _advice_if_fatal(status: int, clues: str, endpoint: Endpoint, model_name: str) -> str | None:
    if status < 400:
        return "Offbook does not follow that redirect. If you trust it, give it as --base-url."
    if status == 401:
        return endpoint.key_advice
    if status == 402 or "insufficient_quota" in clues:
        return "The account has run out of credit, or reached its spending limit."
    if status in (400, 404) and _NO_SUCH_MODEL.search(clues):
        return f"Check the model's name, '{model_name}'."
    if status in (404, 405):
        return f"Check the address, and the model's name, '{model_name}'."
    return None

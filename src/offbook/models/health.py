"""Telling a server that has failed from a prompt that fails, and how long to wait for either."""

import random
import time
from collections.abc import Callable
from dataclasses import dataclass

from offbook.errors import ModelError
from offbook.models.failures import NEVER_THE_PROMPT, TRIED_AGAIN, Failure, status_of
from offbook.models.transport import Response, Transport

ATTEMPTS = 7
DOUBT = 12
"""Failures in a row that chance does not explain, even where half of all requests fail."""
ATTEMPTS_TO_BLAME = 4
"""Many requests that fail once or twice at the same moment say nothing against their wording."""
FIRST_WAIT = 0.2
LONGEST_WAIT = 2.0
LONGEST_RETRY_AFTER = 120
# Seconds of nothing but failures before giving up: (with no reply yet, after one).
PATIENCE = (4.0, 10.0)
RATE_LIMIT_PATIENCE = (15.0, 75.0)  # Most limits are by the minute.


def back_off(failures: int) -> float:
    wait: float = min(FIRST_WAIT * 2 ** min(max(failures - 1, 0), 20), LONGEST_WAIT)
    return wait * random.uniform(0.75, 1)


def ask_until_told(transport: Transport, ask: Callable[[], Response]) -> Response:
    """For what keys the evidence, which must not depend on whether the server was busy."""
    for attempt in range(1, ATTEMPTS + 1):
        response = ask()
        status, wait = status_of(response), response.retry_after or 0
        if response.fault == "unreachable":
            raise ModelError(transport.unreachable(response.message))
        if not (response.fault or status in (408, 429) or (status >= 500 and status != 501)):
            return response
        if attempt == ATTEMPTS or wait > LONGEST_RETRY_AFTER or response.fault == "timeout":
            break
        time.sleep(max(wait, back_off(attempt)))
    cause = response.message if response.fault else f"HTTP {status}: {response.message}"
    raise ModelError(
        f"{transport.endpoint.url} cannot describe its model just now ({cause}). Try again later."
    )


@dataclass(slots=True)
class _Strikes:
    since: float
    count: int = 0
    most_attempts: int = 0


class Health:
    """One server's record. Prompts are known by their last turn, which every depth shares."""

    def __init__(self) -> None:
        self.has_replied = False
        self.streak = 0
        self.last_failure: Failure | None = None
        self._streak_began = 0.0
        self._good_request_sent = float("-inf")
        self._strikes: dict[str, _Strikes] = {}

    def note_reply(self, wording: str | None, sent: float) -> None:
        self.has_replied = True
        self.streak = 0
        self._good_request_sent = max(self._good_request_sent, sent)
        if wording is not None:
            self._strikes.pop(wording, None)

    def note_failure(self, wording: str | None, failure: Failure, attempt: int) -> None:
        now = time.perf_counter()
        if wording is not None and failure.kind not in NEVER_THE_PROMPT:
            strikes = self._strikes.setdefault(wording, _Strikes(now))
            strikes.count += 1
            strikes.most_attempts = max(strikes.most_attempts, attempt)
        if self.blames_prompt(wording, failure):
            return
        if not self.streak:
            self._streak_began = now
        # Time-outs come minutes apart, so fewer must do.
        self.streak += DOUBT // 3 if failure.kind == "timeout" else 1
        self.last_failure = failure

    def blames_prompt(self, wording: str | None, failure: Failure) -> bool:
        if wording is None or failure.kind in NEVER_THE_PROMPT:
            return False
        if failure.kind in ("refused", "filtered"):
            return self.has_replied
        strikes = self._strikes[wording]
        if failure.kind in TRIED_AGAIN and strikes.most_attempts < ATTEMPTS_TO_BLAME:
            return False
        return strikes.count >= DOUBT and self.worked_since(strikes.since)

    def worked_since(self, moment: float) -> bool:
        return self._good_request_sent > moment

    @property
    def in_doubt(self) -> bool:
        return self.streak >= DOUBT or (self.streak > 2 and self.failing_for > LONGEST_RETRY_AFTER)

    @property
    def failing_for(self) -> float:
        return time.perf_counter() - self._streak_began

    def out_of_patience(self, failure: Failure) -> bool:
        patience = RATE_LIMIT_PATIENCE if failure.kind == "rate_limited" else PATIENCE
        return self.failing_for >= patience[self.has_replied]

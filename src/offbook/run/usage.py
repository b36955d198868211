"""What replies cost. A count that the back end left out is unknown, never zero."""

import math
from array import array
from collections import Counter

from offbook.evidence.runs import StoredRun, StoredTurn
from offbook.models.pack import Prices
from offbook.models.seam import Reply
from offbook.models.spending import cost_of
from offbook.run.histories import HISTORY_ARMS
from offbook.run.results import Usage
from offbook.run.schedule import CONTROL_ARMS, MAIN_ARM, UNREACHED_TURN


class _Sums:
    def __init__(self, prices: Prices | None) -> None:
        self._prices = prices
        self.replies = 0
        self.prompt_tokens: int | None = 0
        self.reply_tokens: int | None = 0
        self._costs = array("d") if prices else None

    def add(self, reply: Reply) -> None:
        self.replies += 1
        self.prompt_tokens = _plus(self.prompt_tokens, reply.prompt_tokens)
        self.reply_tokens = _plus(self.reply_tokens, reply.reply_tokens)
        if self._prices and self._costs is not None:
            if (cost := cost_of(reply, self._prices)) is None:
                self._costs = None
            else:
                self._costs.append(cost)

    @property
    def dollars(self) -> float | None:
        return None if self._costs is None else math.fsum(self._costs)


class UsageTally:
    """`generated` counts the last command's replies; the cost is the run's, over all of them."""

    def __init__(self, run: StoredRun, prices: Prices | None) -> None:
        self._run = run
        self._counts: Counter[tuple[str, bool]] = Counter()
        self._answered, self._refused = _Sums(prices), _Sums(prices)

    def add(self, turn: StoredTurn) -> None:
        if turn.key.turn != UNREACHED_TURN:
            self._counts[turn.key.arm, turn.drawn_in == self._run.sitting] += 1
        if turn.drawn_in is not None:
            reply = turn.stored.reply
            is_answered = reply.finish != "error" or reply.prompt_tokens
            (self._answered if is_answered else self._refused).add(reply)

    @property
    def usage(self) -> Usage:
        counts = self._counts
        # A refused request has no usage to report, and does not make the others' unknown.
        sums = self._answered if self._answered.replies else self._refused
        return Usage(
            generated=counts[MAIN_ARM, True],
            reused=counts[MAIN_ARM, False],
            control_generated=sum(counts[arm, True] for arm in CONTROL_ARMS),
            control_reused=sum(counts[arm, False] for arm in CONTROL_ARMS),
            history_generated=sum(counts[arm, True] for arm in HISTORY_ARMS),
            history_reused=sum(counts[arm, False] for arm in HISTORY_ARMS),
            prompt_tokens=sums.prompt_tokens,
            reply_tokens=sums.reply_tokens,
            dollars=sums.dollars,
            seconds=self._run.seconds,
        )


def _plus(total: int | None, count: int | None) -> int | None:
    return None if total is None or count is None else total + count

"""What replies cost. A count that the back end left out is unknown, never zero."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from offbook.evidence.runs import StoredRun, StoredTurn
from offbook.models.pack import Prices
from offbook.models.spending import cost_of
from offbook.run.histories import HISTORY_ARMS
from offbook.run.results import Usage
from offbook.run.schedule import CONTROL_ARMS, MAIN_ARM, UNREACHED_TURN


def usage_of(run: StoredRun, turns: Sequence[StoredTurn], prices: Prices | None) -> Usage:
    """`generated` counts the last command's replies; the cost is the run's, over all of them."""
    counts = Counter(
        (turn.key.arm, turn.drawn_in == run.sitting)
        for turn in turns
        if turn.key.turn != UNREACHED_TURN
    )
    drawn = [turn.stored.reply for turn in turns if turn.drawn_in is not None]
    # A refused request has no usage to report, and does not make the others' unknown.
    answered = [reply for reply in drawn if reply.finish != "error" or reply.prompt_tokens]
    prompt_tokens = _total(reply.prompt_tokens for reply in answered or drawn)
    reply_tokens = _total(reply.reply_tokens for reply in answered or drawn)
    costs = [cost_of(reply, prices) for reply in answered or drawn] if prices else [None]
    return Usage(
        generated=counts[MAIN_ARM, True],
        reused=counts[MAIN_ARM, False],
        control_generated=sum(counts[arm, True] for arm in CONTROL_ARMS),
        control_reused=sum(counts[arm, False] for arm in CONTROL_ARMS),
        history_generated=sum(counts[arm, True] for arm in HISTORY_ARMS),
        history_reused=sum(counts[arm, False] for arm in HISTORY_ARMS),
        prompt_tokens=prompt_tokens,
        reply_tokens=reply_tokens,
        dollars=None if None in costs else math.fsum(filter(None, costs)),
        seconds=run.seconds,
    )


def _total(counts: Iterable[int | None]) -> int | None:
    total = 0
    for count in counts:
        if count is None:
            return None
        total += count
    return total

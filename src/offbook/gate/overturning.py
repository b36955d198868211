"""Whether a person failed more of a card's queued replies than luck explains."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from offbook.gate.bets import RISK


class Look(NamedTuple):
    """A person's, at one reply."""

    probe: str
    chance: float
    """That they fail it, if the card is sound. At 0, one failure is enough."""
    failed: bool
    advisory: bool = False


def overturned(looks: Iterable[Look]) -> tuple[str, ...]:
    """The probes to blame. Luck puts any on a sound card's list at most `RISK` of the time.

    Half of the risk is shared among the probes. The rest is for the card as a whole, since a probe
    with one reply can show nothing alone.
    """
    probes: dict[str, list[Look]] = defaultdict(list)
    pools: dict[bool, list[Look]] = defaultdict(list)
    blamed = []
    for look in looks:
        if look.chance:
            probes[look.probe].append(look)
            pools[look.advisory].append(look)
        else:
            blamed.append(look)
    for groups in (probes.values(), pools.values()):
        for group in groups:
            if _tail(group) <= RISK / 2 / len(groups):
                blamed += group
    return tuple(dict.fromkeys(look.probe for look in blamed if look.failed))


def _tail(looks: Sequence[Look]) -> float:
    """The chance of so many failures or more. Uneven chances would only make it smaller."""
    trials, chance = len(looks), fmean(look.chance for look in looks)
    return sum(
        math.comb(trials, count) * chance**count * (1 - chance) ** (trials - count)
        for count in range(sum(look.failed for look in looks), trials + 1)
    )

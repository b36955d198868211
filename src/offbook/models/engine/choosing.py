"""The chances of a few fixed continuations, as constrained decoding would draw them."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import reduce

import numpy as np

from offbook.errors import ModelError
from offbook.models.engine.sampling import NOT_A_NUMBER
from offbook.models.engine.trial import Path, Tokens, common_length


def chances_of(options: Sequence[Tokens], path: Path) -> tuple[float, ...]:
    """Each option is a whole sequence, and none is the beginning of another.

    The model is asked only where options part, so a long one costs no more than a short one, and
    is no less likely.
    """
    chances = [0.0] * len(options)
    families = [(list(range(len(options))), 1.0)]
    while families:
        members, chance = families.pop()
        shared = reduce(lambda a, b: a[: common_length(a, b)], (options[at] for at in members))
        if len(shared) == len(options[members[0]]):
            for at in members:
                chances[at] = chance / len(members)
            continue
        branches = defaultdict(list)
        for at in members:
            branches[int(options[at][len(shared)])].append(at)
        logits = np.array(path.logits_after(shared, list(branches)))
        if not math.isfinite(logits.max()):
            raise ModelError(NOT_A_NUMBER)
        weights = np.exp(logits - logits.max())
        families += zip(branches.values(), (chance * weights / weights.sum()).tolist(), strict=True)
    return tuple(chances)

"""Where each prompt's shared prefix ends, and the order in which to take the prompts."""

import math
from collections.abc import Sequence
from itertools import pairwise

from offbook.models.engine.budget import Budget
from offbook.models.engine.trial import Prompt, common_length


def schedule(prompts: Sequence[Prompt], budget: Budget) -> list[tuple[Prompt, int]]:
    """Each prompt with the length of its prefix. The rest, at least a token, is its question."""
    ordered = sorted(prompts, key=lambda prompt: prompt.tokens.tobytes())
    overlaps = [common_length(a.tokens, b.tokens) for a, b in pairwise(ordered)]
    lengths = _shared_lengths(len(ordered), overlaps, budget.shortest_segment)
    entries = []
    sitting = held = previous = 0
    for prompt, shared, overlap in zip(ordered, lengths, [0, *overlaps], strict=False):
        most = len(prompt.tokens) - 1
        length = most if most - shared > budget.longest_question else min(shared, most)
        # Prompts sit together for as long as all of their prefixes can be held at once.
        held += length - min(length, previous, overlap)
        if held > budget.prefix_tokens:
            sitting, held = sitting + 1, length
        previous = length
        # A long reply that starts late ends alone, in a batch of one, so those go first.
        words = max(math.inf if trial.within is None else trial.within for trial in prompt.trials)
        entries.append(((sitting, -words), prompt, length))
    return [(prompt, length) for _, prompt, length in sorted(entries, key=lambda each: each[0])]


def _shared_lengths(count: int, overlaps: list[int], shortest: int) -> list[int]:
    """For sorted prompts, the last fork that lies at least `shortest` after the one before."""
    lengths = [0] * count
    families = [(0, count, 0)]
    while families:
        first, stop, shared = families.pop()
        if stop - first <= 1:
            lengths[first:stop] = [shared] * (stop - first)
            continue
        fork = min(overlaps[first : stop - 1])
        shared = fork if fork - shared >= shortest else shared
        cuts = [at + 1 for at in range(first, stop - 1) if overlaps[at] == fork]
        families += [(a, b, shared) for a, b in pairwise([first, *cuts, stop])]
    return lengths

"""Where each prompt's shared prefix ends, and the order in which to take the prompts."""

import math
from collections.abc import Sequence
from itertools import pairwise

from offbook.models.engine.budget import Budget
from offbook.models.engine.trial import Prompt, common_length

Sitting = list[tuple[Prompt, int]]
"""Prompts whose prefixes can all be held at once, each with the length of its prefix. The rest of
a prompt, at least one token, is its question."""


def schedule(prompts: Sequence[Prompt], budget: Budget) -> list[Sitting]:
    ordered = sorted(prompts, key=lambda prompt: prompt.tokens.tobytes())
    overlaps = [common_length(a.tokens, b.tokens) for a, b in pairwise(ordered)]
    lengths = _shared_lengths(len(ordered), overlaps, budget.shortest_segment)
    sittings: list[Sitting] = []
    held = previous = 0
    for prompt, shared, overlap in zip(ordered, lengths, [0, *overlaps], strict=True):
        most = len(prompt.tokens) - 1
        length = most if most - shared > budget.longest_question else min(shared, most)
        added = length - min(length, previous, overlap)
        held += added
        if not sittings or (added and held > budget.prefix_tokens):
            sittings.append([])
            held = length
        sittings[-1].append((prompt, length))
        previous = length
    # A long reply that starts late ends alone, in a batch of one, so those go first.
    return [sorted(each, key=lambda entry: -_most_words(entry[0])) for each in sittings]


def _most_words(prompt: Prompt) -> float:
    return max(math.inf if trial.within is None else trial.within for trial in prompt.trials)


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

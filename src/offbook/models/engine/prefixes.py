"""The keys and values of long prefixes: one copy of each, in a tree that outlives a call."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count

import numpy as np
import torch
from torch import Tensor

from offbook.models.engine.trial import Tokens, common_length


@dataclass(eq=False, slots=True)
class Segment:
    """A run of tokens that follows its parent's."""

    tokens: Tokens
    memory: Tensor
    """[layers, keys then values, key heads, tokens, size]. One block, so that dropping it gives
    the memory back to the system."""
    parent: "Segment | None" = None
    start: int = 0
    children: list["Segment"] = field(default_factory=list)
    last_used: int = 0

    @property
    def end(self) -> int:
        return self.start + len(self.tokens)

    def lineage(self) -> list["Segment"]:
        """The segments that make up the prefix which ends here, first to last."""
        segments, segment = [], self
        while segment.parent:
            segments.append(segment)
            segment = segment.parent
        return segments[::-1]

    def descendants(self) -> Iterator["Segment"]:
        unvisited = list(self.children)
        while unvisited:
            segment = unvisited.pop()
            unvisited += segment.children
            yield segment


class PrefixTree:
    def __init__(self, budget_tokens: int, shortest_segment: int) -> None:
        self._root = Segment(np.empty(0, dtype=np.int32), torch.empty(0))
        self._budget = budget_tokens
        self._shortest = shortest_segment
        self._clock = count(1)

    @property
    def held_tokens(self) -> int:
        return sum(len(segment.tokens) for segment in self._root.descendants())

    def find(self, tokens: Tokens, shortest: int | None = None) -> Segment:
        """The end of the longest held prefix of `tokens` that is worth sharing."""
        segment, now = self._root, next(self._clock)
        while segment.children:
            rest = tokens[segment.end :]
            child = max(segment.children, key=lambda each: common_length(each.tokens, rest))
            shared = common_length(child.tokens, rest)
            if shared < min(len(child.tokens), shortest or self._shortest):
                break
            segment = child if shared == len(child.tokens) else _split(child, shared)
            segment.last_used = now
        return segment

    def make_room(self, tokens: int, keep: Iterable[Segment]) -> bool:
        """Drop the prefixes unused for longest. False if those in `keep` leave too little room."""
        kept = {segment for end in keep for segment in end.lineage()}
        excess = self.held_tokens + tokens - self._budget
        while excess > 0:
            ends = [s for s in self._root.descendants() if not s.children and s not in kept]
            if not ends:
                return False
            oldest = min(ends, key=lambda segment: segment.last_used)
            assert oldest.parent
            oldest.parent.children.remove(oldest)
            excess -= len(oldest.tokens)
        return True

    def join_chains(self) -> None:
        """Join up a prefix that grew turn by turn, since each segment costs a call a layer."""
        for segment in self._root.descendants():
            # Only neighbours of like size, so that a long prefix is not copied at every turn.
            while (
                (parent := segment.parent)
                and parent is not self._root
                and len(parent.children) == 1
                and len(parent.tokens) <= 4 * len(segment.tokens)
            ):
                _join(parent, segment)

    def add(self, segment: Segment) -> None:
        assert segment.parent
        segment.parent.children.append(segment)
        segment.last_used = next(self._clock)


def _split(segment: Segment, length: int) -> Segment:
    """Give the first `length` tokens to a new parent, and return it."""
    parent = segment.parent
    assert parent
    # Copies, since a view would keep the whole alive once the other part is dropped.
    before, after = (part.clone() for part in segment.memory.tensor_split([length], dim=-2))
    head = Segment(segment.tokens[:length], before, parent, segment.start, [segment])
    # Out of the tree meanwhile, so that an interruption loses a prefix but corrupts none.
    parent.children.remove(segment)
    segment.tokens, segment.memory = segment.tokens[length:], after
    segment.parent, segment.start = head, head.end
    parent.children.append(head)
    return head


def _join(head: Segment, segment: Segment) -> None:
    """The reverse of `_split`."""
    parent = head.parent
    assert parent
    parent.children.remove(head)
    head.children.clear()
    segment.memory = torch.cat((head.memory, segment.memory), dim=-2)
    segment.tokens = np.concatenate((head.tokens, segment.tokens))
    segment.parent, segment.start = parent, head.start
    parent.children.append(segment)

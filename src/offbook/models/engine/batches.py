"""The two kinds of forward pass: part of a long prefix, or the next tokens of many tails."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor

from offbook.models.engine.attention import Part, Scoring, attend, mask_for, nothing_seen
from offbook.models.engine.prefixes import Segment
from offbook.models.engine.scattered import Scattered, can_scatter

# Tails are gathered a few at a time, so that the copy is used while still in the CPU's cache.
_BUNDLE_SLOTS = 1024


@dataclass(eq=False, slots=True)
class Tail:
    """What follows a shared prefix: a question, and the reply so far."""

    prefix: Segment
    tokens: list[int]
    slots: list[int] = field(default_factory=list)
    """Where in the pool the keys and values are, for the tokens that have been read."""

    @property
    def unread(self) -> int:
        return len(self.tokens) - len(self.slots)


class _Span:
    """Some of a segment's keys, and the run of the batch's tokens that attends to them."""

    def __init__(self, segment: Segment, keys: range, tokens: slice, positions: Tensor) -> None:
        self._segment, self._keys, self.tokens = segment, keys, tokens
        self._positions = positions[tokens]
        self._earliest, self._latest = (int(each) for each in self._positions.aminmax())
        self._masks: dict[int | None, Tensor] = {}

    def attend(self, layer: int, queries: Tensor, scoring: Scoring) -> Part | None:
        first, stop, window = self._keys.start, self._keys.stop, scoring.window
        if window is not None:
            first = max(first, self._earliest - window + 1)
        if first >= stop:
            return None
        partly_seen = stop - 1 > self._earliest or (window and self._latest - first >= window)
        if partly_seen and window not in self._masks:
            keys = torch.arange(first, stop, device=queries.device)
            self._masks[window] = mask_for(self._positions[None], keys[None], window, queries)
        start = self._segment.start
        memory = self._segment.memory[layer][:, None, :, first - start : stop - start]
        mask = self._masks.get(window)
        output, log_sum = attend(queries[None, :, self.tokens], memory, mask, scoring)
        return Part(output[0], log_sum[0])


class _Bundle:
    """Tails of about one length, each attending to its own slots in a single call."""

    def __init__(self, members: Sequence[tuple[Tail, range]], device: torch.device) -> None:
        length = max(len(tail.slots) for tail, _ in members)
        width = max(len(tokens) for _, tokens in members)
        # Padding repeats a tail's last slot, which the mask hides, and its last token.
        slots = [t.slots + t.slots[-1:] * (length - len(t.slots)) for t, _ in members]
        first, stop, read = np.array([(r.start, r.stop, len(t.slots)) for t, r in members]).T
        tokens = np.minimum(first[:, None] + np.arange(width), stop[:, None] - 1)
        self._slots = torch.from_numpy(np.array(slots)).to(device)
        self._tokens = torch.from_numpy(tokens).to(device)
        self._places = torch.from_numpy(tokens + (read - stop)[:, None]).to(device)
        self._masks: dict[int | None, Tensor] = {}

    def attend(self, pool: Tensor, queries: Tensor, scoring: Scoring, into: Part) -> None:
        window = scoring.window
        if window not in self._masks:
            keys = torch.arange(self._slots.shape[1], device=pool.device)
            self._masks[window] = mask_for(self._places, keys[None], window, queries)
        memory = pool.index_select(0, self._slots.flatten())
        memory = memory.view(*self._slots.shape, *pool.shape[1:])
        output, log_sum = attend(
            queries[:, self._tokens].transpose(0, 1),
            memory.permute(2, 0, 3, 1, 4),
            self._masks[window],
            scoring,
        )
        into.output[:, self._tokens] = output.transpose(0, 1)
        into.log_sum[:, self._tokens] = log_sum.transpose(0, 1)


def _join(whole: Part, spans: list[_Span], layer: int, queries: Tensor, scoring: Scoring) -> Tensor:
    for span in spans:
        if part := span.attend(layer, queries, scoring):
            whole.absorb(span.tokens, part)
    return whole.output


class PrefixBatch:
    """The tokens of `segment` that lie at `positions`; those before them have been read."""

    def __init__(self, segment: Segment, positions: range, device: torch.device) -> None:
        self._memory = segment.memory
        self._place = slice(positions.start - segment.start, positions.stop - segment.start)
        self.tokens = torch.from_numpy(segment.tokens[self._place]).to(device)
        self.positions = torch.arange(positions.start, positions.stop, device=device)
        earlier = [(s, range(s.start, min(s.end, positions.start))) for s in segment.lineage()]
        self._spans = [
            _Span(owner, keys, slice(None), self.positions)
            for owner, keys in [*earlier, (segment, positions)]
        ]

    def store(self, layer: int, memory: Tensor) -> None:
        self._memory[layer][:, :, self._place] = memory.permute(1, 2, 0, 3)

    def attend(self, layer: int, queries: Tensor, scoring: Scoring) -> Tensor:
        return _join(nothing_seen(queries), self._spans, layer, queries, scoring)


class TailBatch:
    """The newest `count` tokens with slots, for each (tail, count), packed end to end."""

    def __init__(self, work: Sequence[tuple[Tail, int]], pool: Tensor) -> None:
        self._pool = pool
        lineages = {prefix: prefix.lineage() for prefix in {tail.prefix for tail, _ in work}}
        tokens: list[int] = []
        positions: list[int] = []
        slots: list[int] = []
        runs: dict[Tail, range] = {}
        readers: dict[Segment, slice] = {}
        # In this order, the tokens that share a segment lie side by side.
        for tail, count in sorted(work, key=lambda item: [*map(id, lineages[item[0].prefix])]):
            read = len(tail.slots)
            runs[tail] = run = range(len(tokens), len(tokens) + count)
            tokens += tail.tokens[read - count : read]
            positions += range(tail.prefix.end + read - count, tail.prefix.end + read)
            slots += tail.slots[-count:]
            for segment in lineages[tail.prefix]:
                readers[segment] = slice(readers.get(segment, run).start, run.stop)
        self.tokens, self.positions, self._slots, self.last_tokens = (
            torch.tensor(each, device=pool.device)
            for each in (tokens, positions, slots, [runs[tail][-1] for tail, _ in work])
        )
        self._spans = [
            _Span(segment, range(segment.start, segment.end), run, self.positions)
            for segment, run in readers.items()
        ]
        single = [tail for tail, run in runs.items() if len(run) == 1 and can_scatter(pool)]
        self._bundles: list[_Bundle | Scattered] = []
        if single:
            own_slots = [tail.slots for tail in single]
            self._bundles.append(Scattered(own_slots, [runs.pop(tail)[0] for tail in single]))
        self._bundles += [_Bundle(members, pool.device) for members in _bundled(runs)]

    def store(self, layer: int, memory: Tensor) -> None:
        self._pool[layer].index_copy_(0, self._slots, memory)

    def attend(self, layer: int, queries: Tensor, scoring: Scoring) -> Tensor:
        whole = nothing_seen(queries)
        for bundle in self._bundles:
            bundle.attend(self._pool[layer], queries, scoring, into=whole)
        return _join(whole, self._spans, layer, queries, scoring)


def _bundled(runs: dict[Tail, range]) -> list[list[tuple[Tail, range]]]:
    by_width: dict[int, list[list[tuple[Tail, range]]]] = defaultdict(list)
    for tail in sorted(runs, key=lambda each: len(each.slots)):
        bundles = by_width[len(runs[tail]).bit_length()]
        if not bundles or (len(bundles[-1]) + 1) * len(tail.slots) > _BUNDLE_SLOTS:
            bundles.append([])
        bundles[-1].append((tail, runs[tail]))
    return [bundle for bundles in by_width.values() for bundle in bundles]

"""Who draws what.

Sorted by their messages, prompts that share a prefix lie together, and histories keep their order
as they grow. So each worker takes one unbroken stretch, and only a history that lies across a cut
is read twice. Work is counted in tokens passed through the model.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from offbook.models.openings import opening_keys
from offbook.models.seam import Message

_CHARACTERS_A_TOKEN = 4
_TEMPLATE_TOKENS_A_TURN = 5
# A token costs about twice as much behind a prefix of this length as behind none.
_TOKENS_THAT_DOUBLE_THE_WORK = 4_000
_HALVINGS = 14


class Prefixes:
    """Each beginning of a prompt that ends with a message, from the empty one to the whole."""

    def __init__(self, messages: Sequence[Message]) -> None:
        self.hashes = opening_keys(messages)
        lengths = (len(turn.content) for turn in messages)
        sizes = (length / _CHARACTERS_A_TOKEN + _TEMPLATE_TOKENS_A_TURN for length in lengths)
        self._tokens = list(accumulate(sizes, initial=0.0))

    def unread(self, read: set[int]) -> float:
        """The work of reading it, for one who has read the prefixes in `read`."""
        known = bisect_left(self.hashes, True, lo=1, key=lambda each: each not in read) - 1
        start, end = self._tokens[known], self._tokens[-1]
        return (end - start) * _weight((start + end) / 2)

    def writing(self, reply_tokens: float) -> float:
        return reply_tokens * _weight(self._tokens[-1])


@dataclass(eq=False, slots=True)
class Reader:
    """What is known of a worker."""

    read: set[int] = field(default_factory=set)
    in_hand: float = 0
    """Work that it has been given and has not finished."""
    _warm: bool = False
    _work: float = 0
    _seconds: float = 0

    @property
    def speed(self) -> float | None:
        return self._work / self._seconds if self._work and self._seconds else None

    def take(self, prompts: Sequence[Prefixes]) -> float:
        """Gives the work of reading them."""
        work = 0.0
        for prompt in dict.fromkeys(prompts):
            work += prompt.unread(self.read)
            self.read.update(prompt.hashes)
        return work

    def finished(self, work: float, seconds: float) -> None:
        # The first time, it also loaded the weights.
        if self._warm:
            self._work += work
            self._seconds += seconds
        self._warm = True


def share_out(
    prompts: Sequence[Prefixes], readers: Sequence[Reader], reply_tokens: float
) -> list[range]:
    """A stretch of the sorted `prompts` for each reader, such that all are done soonest."""
    known = [reader.speed for reader in readers if reader.speed]
    usual = sum(known) / len(known) if known else 1
    speeds = [reader.speed or usual for reader in readers]
    writing = [prompt.writing(reply_tokens) for prompt in prompts]
    after_its_neighbour = [float("inf")]
    after_its_neighbour += (0 if a is b else b.unread(set(a.hashes)) for a, b in pairwise(prompts))
    unread: list[dict[Prefixes, float]] = [{} for _ in readers]

    def stretches(seconds: float) -> list[range]:
        shares, at = [], 0
        for reader, speed, its_unread in zip(readers, speeds, unread, strict=True):
            start, room = at, seconds * speed - reader.in_hand
            while at < len(prompts):
                if (reading := its_unread.get(prompts[at])) is None:
                    reading = its_unread[prompts[at]] = prompts[at].unread(reader.read)
                room -= writing[at] + (
                    min(reading, after_its_neighbour[at]) if at > start else reading
                )
                if room < 0:
                    break
                at += 1
            shares.append(range(start, at))
        return shares

    too_soon, enough = 0.0, (sum(writing) + 1) / sum(speeds)
    while stretches(enough)[-1].stop < len(prompts):
        too_soon, enough = enough, 2 * enough
    for _ in range(_HALVINGS):
        middle = (too_soon + enough) / 2
        fits = stretches(middle)[-1].stop == len(prompts)
        too_soon, enough = (too_soon, middle) if fits else (middle, enough)
    return stretches(enough)


def _weight(prefix_tokens: float) -> float:
    return 1 + prefix_tokens / _TOKENS_THAT_DOUBLE_THE_WORK

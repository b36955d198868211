"""A deeper prompt can reveal the size at which a server was already cutting a shallower one."""

from array import array
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from offbook.evidence.replies import Replies
from offbook.models.seam import Message, Reply, WatchesForCuts
from offbook.run.histories import Step
from offbook.run.schedule import PlannedTrial


class Entered(NamedTuple):
    asked: PlannedTrial | Step
    reply: Reply
    drawn: bool
    """Whether this sitting drew the reply."""


@dataclass(slots=True)
class _Repeats:
    """Trials that differ only in their repeat. There may be a million, so each is two numbers."""

    first: Entered
    repeats: "array[int]" = field(default_factory=lambda: array("q"))
    reply_ids: "array[int]" = field(default_factory=lambda: array("q"))

    def each(self) -> Iterator[tuple[PlannedTrial | Step, int]]:
        asked = self.first.asked
        for repeat, reply_id in zip(self.repeats, self.reply_ids, strict=True):
            if isinstance(asked, PlannedTrial):
                asked = replace(asked, slot=replace(asked.slot, repeat=repeat))
            yield asked, reply_id


class CutWatch:
    def __init__(self, model: WatchesForCuts, replies: Replies) -> None:
        self._model = model
        self._replies = replies
        self._unseen: dict[int, dict[tuple[Message, ...], int]] = defaultdict(dict)
        """Counts from evidence, which the model has not had: by depth, then by prompt."""
        self._by_count: dict[int, dict[Hashable, _Repeats]] = defaultdict(dict)
        """By the tokens that the server counted."""

    def add(self, entered: Entered, reply_id: int) -> None:
        asked, reply, drawn = entered
        if not reply.prompt_tokens or reply.finish == "prompt_cut":
            return
        key = asked.key
        if not drawn:
            self._unseen[key.depth][asked.prompt.messages] = reply.prompt_tokens
        # A setup turn needs no watching: the turn that is graded holds all of its prompt.
        if isinstance(asked, Step) or not asked.goes_on_after(reply):
            alike, kind = self._by_count[reply.prompt_tokens], (_but_for_repeat(asked), drawn)
            if kind not in alike:
                alike[kind] = _Repeats(entered)
            alike[kind].repeats.append(key.repeat)
            alike[kind].reply_ids.append(reply_id)

    def remind(self, deepest: int) -> None:
        """Give the model what it would have seen by this depth, had it drawn every reply."""
        for depth in sorted(depth for depth in self._unseen if depth <= deepest):
            for messages, tokens in self._unseen.pop(depth).items():
                self._model.remember(messages, tokens)

    def newly_cut(self) -> list[Entered]:
        """With their replies marked. If the longest prompt of a count is whole, all of them are."""
        cut = []
        for alike in self._by_count.values():
            for kind in sorted(alike, key=lambda kind: -alike[kind].first.asked.prompt.tokens):
                first, reply, drawn = alike[kind].first
                if self._model.reconsider(first.prompt.messages, reply) == reply:
                    break
                for asked, reply_id in alike.pop(kind).each():
                    whole = self._replies.get(reply_id)
                    marked = self._model.reconsider(asked.prompt.messages, whole)
                    cut.append(Entered(asked, marked, drawn))
        return cut


def _but_for_repeat(asked: PlannedTrial | Step) -> Hashable:
    """A prompt stands for itself by its id, which stays its own while `_Repeats` holds it."""
    if isinstance(asked, Step):
        return id(asked.prompt), asked.key
    slot = asked.slot
    return id(asked.prompt), slot.arm, slot.cell, slot.wording, slot.history

"""`self` histories on an app that accepts one: written once a repeat, and given to each trial."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from offbook.evidence.replies import StoredReply
from offbook.models.seam import Message, Request
from offbook.run.apps.layout import AppLayout
from offbook.run.apps.playing import Talk, fault_on_the_way
from offbook.run.apps.reuse import AppReuse
from offbook.run.apps.transcripts import conversation, preamble


class SharedHistories:
    def __init__(self, layout: AppLayout, reuse: AppReuse) -> None:
        self._layout = layout
        self._reuse = reuse
        self.written: dict[int, list[StoredReply]] = defaultdict(list)
        """By the history's number."""

    def follow_evidence(self, number: int, depth: int) -> None:
        written = self.written[number]
        while self.rest(number, depth) and (found := self._reuse.reply_to(self.request(number))):
            written.append(found)

    def rest(self, number: int, depth: int) -> Talk | None:
        """What is yet to be said; None if the history is that deep, or has broken off."""
        done = len(self.written[number])
        if done >= depth or self.broken_at(number, depth):
            return None
        whole = self._talk(number, depth)
        return Talk(replace(whole.opening, history=self.up_to(number, done)), whole.turns[done:])

    def request(self, number: int) -> Request:
        """What its next reply is stored under."""
        texts = _texts(self.written[number])
        talk = self._talk(number, len(texts) + 1)
        before = preamble(self._layout.script(number).scene)
        return Request((*before, *conversation(talk, texts)), talk.turns[-1].seed)

    def broken_at(self, number: int, depth: int) -> StoredReply | None:
        last = self.written[number][:depth][-1:]
        return next((each for each in last if fault_on_the_way(each.reply)), None)

    def up_to(self, number: int, depth: int) -> tuple[Message, ...]:
        return conversation(self._talk(number, depth), _texts(self.written[number][:depth]))

    def _talk(self, number: int, depth: int) -> Talk:
        return self._layout.shared_talk(number, depth, self._reuse.run_seed)


def _texts(replies: Sequence[StoredReply]) -> list[str]:
    return [stored.reply.text for stored in replies]

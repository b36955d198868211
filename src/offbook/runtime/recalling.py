"""One recall from two: a cartridge's knowledge, and what it remembers of one user."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from offbook.cartridge.memory.rewording import name_of
from offbook.character.schema import Retrieval
from offbook.conversation.recall import Recall
from offbook.models.seam import Message
from offbook.prompt.passages import Passage
from offbook.prompt.setting import Room

# Each is half of what a prompt sets aside for passages.
_SHARE_OF_THE_TOKENS = 0.5
_SHARE_OF_THE_ROOM = 0.15
_HEADING_TOKENS = 16


@dataclass(frozen=True, slots=True, kw_only=True)
class JointRecall:
    """Knowledge and one user's memories. Each may use the room that the other leaves."""

    knowledge: Recall | None
    memories: Recall
    retrieval: Retrieval
    room: Room

    def passages(self, history: Sequence[Message]) -> Sequence[Passage]:
        # A long passage of knowledge is cut to fill all the room, so memories' half goes first.
        first, last, free = [], [], self._share() - _HEADING_TOKENS
        for memory in self.memories.passages(history):
            if (tokens := self.room.count_tokens(f"- {memory.content}\n")) <= free:
                first.append(memory)
                free -= tokens
            else:
                last.append(memory)
        return [*first, *(self.knowledge.passages(history) if self.knowledge else ()), *last]

    def _share(self) -> float:
        share, room = self.retrieval.tokens * _SHARE_OF_THE_TOKENS, self.room
        if room.context_tokens is None:
            return share
        return min(share, (room.context_tokens - room.reply_tokens) * _SHARE_OF_THE_ROOM)


@dataclass(frozen=True, slots=True)
class Renamed:
    """Memories call their user by id, which a model would take for somebody else."""

    memories: Recall
    id: str
    name: str

    def passages(self, history: Sequence[Message]) -> Sequence[Passage]:
        written = re.escape(name_of(self.id))
        # An id such as "7" or "default" may also be a part of what was said.
        could_be_said = self.id.isalpha() or self.id.isdigit()
        place = (
            rf"^{written}\b|\b{written}(?='s\b)" if could_be_said else rf"(?<!\w){written}(?!\w)"
        )
        return [
            replace(memory, content=re.sub(place, lambda _: self.name, memory.content))
            for memory in self.memories.passages(history)
        ]

"""One recall from two: a cartridge's knowledge, and what it remembers of one user."""

from collections.abc import Sequence
from dataclasses import dataclass

from offbook.cartridge.memory import Memories
from offbook.character.schema import Retrieval
from offbook.conversation.recall import Recall
from offbook.models.seam import Message
from offbook.prompt.late_note import tokens_for_passages
from offbook.prompt.passages import Passage
from offbook.prompt.setting import Room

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
        free = tokens_for_passages(self.retrieval, self.room) // 2 - _HEADING_TOKENS
        first, last = [], []
        for memory in self.memories.passages(history):
            if (tokens := self.room.count_tokens(f"- {memory.content}\n")) <= free:
                first.append(memory)
                free -= tokens
            else:
                last.append(memory)
        return [*first, *(self.knowledge.passages(history) if self.knowledge else ()), *last]


@dataclass(frozen=True, slots=True)
class CalledByName:
    """Memories are kept under a user's id, and a prompt calls the user by name."""

    memories: Memories
    name: str

    def passages(self, history: Sequence[Message]) -> Sequence[Passage]:
        return self.memories.passages(history, self.name)

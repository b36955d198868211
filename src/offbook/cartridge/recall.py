"""A cartridge's knowledge, as a conversation retrieves it."""

from collections.abc import Sequence

from offbook.cartridge.knowledge import Knowledge
from offbook.character.schema import Character, Retrieval
from offbook.conversation.recall import Recall
from offbook.models.seam import Message
from offbook.prompt.passages import Passage


def recall_of(character: Character, knowledge: Knowledge | None) -> Recall | None:
    """None for a card. Nothing is opened until something is asked for."""
    if character.cartridge is None or knowledge is None:
        return None
    return KnowledgeRecall(knowledge, character.cartridge.retrieval)


class KnowledgeRecall:
    def __init__(self, knowledge: Knowledge, retrieval: Retrieval) -> None:
        self._knowledge = knowledge
        self._retrieval = retrieval

    def passages(self, history: Sequence[Message]) -> Sequence[Passage]:
        if not self._knowledge.records:
            return ()
        raise NotImplementedError

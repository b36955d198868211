"""What a cartridge adds just before the user's last turn: passages, and the persona again.

There it leaves the rest of the prompt a shared prefix. Its room is set aside whether or not it is
used, so that what is retrieved never changes which old messages are dropped or summarised.
"""

from collections.abc import Sequence

from offbook.character.schema import Retrieval
from offbook.models.seam import Message
from offbook.prompt.card_text import CardText
from offbook.prompt.overflow import MESSAGE_TOKENS
from offbook.prompt.passages import Passage, PassageLayout
from offbook.prompt.reminder import in_brief
from offbook.prompt.setting import Room
from offbook.prompt.wording import Wording

_MOST_OF_THE_ROOM = 0.3


def tokens_for_passages(retrieval: Retrieval, room: Room) -> int:
    if room.context_tokens is None:
        return retrieval.tokens
    space = max(room.context_tokens - room.reply_tokens, 0)
    return min(retrieval.tokens, int(space * _MOST_OF_THE_ROOM))


class LateNote:
    def __init__(
        self, card: CardText, history: Sequence[Message], room: Room, wording: Wording
    ) -> None:
        self._room = room
        self._layout = PassageLayout(
            wording=wording, expand=card.expand, char=card.character.spoken_name, user=card.user
        )
        self.reminder, self._for_passages = "", 0
        if (slotted := card.character.cartridge) is None:
            return
        if slotted.knowledge or slotted.remembers:
            self._for_passages = tokens_for_passages(slotted.retrieval, room)
        after = slotted.retrieval.remind_after
        if after != "never" and sum(message.role == "user" for message in history) > after:
            own_main = card.main_prompt if card.character.system_prompt.strip() else ""
            persona = "\n".join(filter(None, (own_main, card.persona, card.personality)))
            self.reminder = f"{card.expand(wording.reminder)}\n{in_brief(persona)}".strip()

    @property
    def reserved(self) -> int:
        tokens = self._for_passages + (
            (self.reminder and self._room.count_tokens(self.reminder)) or 0
        )
        return tokens and tokens + MESSAGE_TOKENS

    def write(self, passages: Sequence[Passage]) -> tuple[str, tuple[Passage, ...]]:
        """Its text, and the passages that are in it."""
        kept = self._layout.fit(passages, self._for_passages, self._room.count_tokens)
        return "\n\n".join(filter(None, (self._layout.text(kept), self.reminder))), tuple(kept)


def before_last_turn(messages: Sequence[Message], turn: Message, note: str) -> list[Message]:
    at = max(at for at, message in enumerate(messages) if message is turn)
    return [*messages[:at], Message("system", note), *messages[at:]]

"""Messages reshaped for chat templates, such as Gemma's, that refuse some orders of turns."""

from collections.abc import Sequence
from itertools import groupby, takewhile

from offbook.models.pack import Turns
from offbook.models.seam import Message, Role


def merged(role: Role, messages: Sequence[Message]) -> Message:
    return Message(role, "\n\n".join([message.content for message in messages]))


def reshape(messages: Sequence[Message], turns: Turns, opening_turn: str) -> tuple[Message, ...]:
    """No text is lost or reordered. `opening_turn` is added if the user would not speak first."""
    if turns == "any":
        return tuple(messages)
    leading = list(takewhile(lambda message: message.role == "system", messages))
    system = [merged("system", leading)] if leading and turns == "alternating" else []
    rest = messages[len(leading) :] if system else messages
    chat = [merged(role, list(run)) for role, run in groupby(rest, key=_side)]
    if chat and chat[0].role != "user":
        chat.insert(0, Message("user", opening_turn))
    return (*system, *chat)


def _side(message: Message) -> Role:
    return "assistant" if message.role == "assistant" else "user"

"""What evidence holds, and checks read, in place of an app's prompt.

It is the conversation as it happened, after the card's text. None of it is ever sent.
"""

from collections.abc import Collection, Sequence

from offbook.checks.names import named
from offbook.conversation.scene import Scene
from offbook.models.seam import Message
from offbook.run.apps.playing import Talk

CARD_HEADING = "[From the card that the app was given. This is not the app's prompt.]"
PROMPT_HEADING = "[What the app says that it told its model.]"

_NOT_TOLD = ("name", "greeting", "exampleDialogue")


def conversation(talk: Talk, replies: Sequence[str]) -> tuple[Message, ...]:
    """From after the greeting, through these replies, to the next turn if there is one."""
    said = list(talk.opening.history)
    for at, turn in enumerate(talk.turns[: len(replies) + 1]):
        said.append(Message("user", turn.text))
        said += (Message("assistant", reply) for reply in replies[at : at + 1])
    return tuple(said)


def preamble(scene: Scene) -> tuple[Message, ...]:
    """For a reply that no check will read."""
    return _card(scene, ()), *_greeting(scene.prompt(()).messages)


def for_checks(
    scene: Scene, said: Sequence[Message], told: Sequence[Message] | None
) -> tuple[Message, ...]:
    """With the lore that the conversation calls up, and whatever the app tells of its prompt."""
    lore = scene.prompt(said).lore if scene.character.lore else ()
    instructions = [each.content for each in told or () if each.role == "system"]
    own = [Message("system", "\n\n".join([PROMPT_HEADING, *instructions]))] if instructions else []
    return _card(scene, lore), *own, *_greeting(scene.prompt(()).messages), *said


def _card(scene: Scene, lore: Collection[int]) -> Message:
    active = {f"lore.{number}" for number in lore}
    texts = (
        named(text, scene.character.spoken_name, scene.user).strip()
        for field, text in scene.character.texts().items()
        if field in active or not (field in _NOT_TOLD or field.startswith("lore."))
    )
    return Message("system", "\n\n".join([CARD_HEADING, *texts]))


def _greeting(prompt: Sequence[Message]) -> list[Message]:
    return [message for message in prompt if message.role == "assistant"]

from offbook.character.schema import Character
from offbook.models.seam import Message
from offbook.prompt.apps import APPS
from offbook.prompt.projection import project
from offbook.prompt.setting import Room

ENDLESS = Room()


def card(**fields):
    usual = {"name": "Tam", "persona_prompt": "{{char}} rows the ferry.", "greeting": "Aboard."}
    return Character(id="tam", **{**usual, **fields})


def chat(*texts):
    return [Message(("user", "assistant")[n % 2], text) for n, text in enumerate(texts)]


def prompt_for(character, *texts, app="plain", room=ENDLESS, **options):
    return project(character, chat(*texts), app=APPS.get(app, app), room=room, **options)


def text_of(prompt):
    return "\n".join(message.content for message in prompt.messages)


def room_for(tokens, **options):
    """A word is a token here, so that sizes can be worked out by eye."""
    return Room(context_tokens=tokens, count_tokens=lambda text: len(text.split()), **options)

from offbook.character.schema import Character
from offbook.conversation.app import Opening, Said
from offbook.models.seam import Message

ORLA = Character(
    id="orla",
    name="Orla",
    persona_prompt="You are {{char}}, who keeps the light.",
    greeting="Mind the step, {{user}}.",
    alternate_greetings=("Back again, {{user}}?",),
)


def opening(**changes):
    return Opening(**{"character": ORLA, "user": "Ines", "seed": 7} | changes)


def exchanges(*turns):
    return tuple(m for t in turns for m in (Message("user", t), Message("assistant", "Aye.")))


def say(app, session, text, seed=1):
    [(_, answer)] = app.send([Said(session, text, seed)])
    return answer


def say_to_each(app, *texts):
    """Each in a new session, all in one batch."""
    turns = [Said(app.start(opening()), text, 1) for text in texts]
    return [answer for _, answer in sorted(app.send(turns), key=lambda pair: pair[0])]


def text_of(prompt):
    return "\n".join(message.content for message in prompt)

"""The card's behavioural fields with their macros expanded. No other field is ever read."""

from collections.abc import Sequence

from offbook.character.schema import Character
from offbook.errors import PromptError
from offbook.models.seam import Message
from offbook.prompt.apps import AppProfile
from offbook.prompt.macros import Macros


def greeting_text(character: Character, greeting: int) -> str:
    """As written. 0 is the main greeting, which may be empty, and N is alternate N."""
    greetings = (character.greeting, *character.alternate_greetings)
    if 0 <= greeting < len(greetings):
        return greetings[greeting]
    choices = (
        f"Use 0 for the main one, or up to {len(greetings) - 1} for an alternate."
        if character.alternate_greetings
        else "It has no alternate greetings, so leave out --greeting."
    )
    raise PromptError(f"{character.name} has no greeting {greeting}. {choices}")


class CardText:
    """Fields are expanded in reading order, so a variable set in one is seen by those after it."""

    def __init__(
        self,
        character: Character,
        history: Sequence[Message],
        *,
        app: AppProfile,
        user: str,
        greeting: int,
        seed: int,
    ) -> None:
        self.character = character
        self.user = user
        self.macros = Macros(
            char=character.spoken_name,
            user=user,
            seed=seed,
            fields={
                "description": character.persona_prompt,
                "personality": character.personality,
                "scenario": character.scenario,
                "mesexamples": character.example_dialogue,
                "charprompt": character.system_prompt,
                "charjailbreak": character.post_history_instructions,
                "persona": app.user_persona,
            },
            values={
                "lastmessage": history[-1].content if history else "",
                "lastusermessage": _latest(history, "user"),
                "lastcharmessage": _latest(history, "assistant"),
            },
        )
        self.main_prompt = self._slot(character.system_prompt, app.main_prompt)
        self.user_persona = self.expand(app.user_persona)
        self.persona_verbatim = self.macros.expand(character.persona_prompt)
        self.persona = _tidy(self.persona_verbatim)
        self.personality = self.expand(character.personality)
        self.scenario = self.expand(character.scenario)
        self.greeting = self.expand(greeting_text(character, greeting))
        self.examples = self.expand(character.example_dialogue)
        self.depth_note = self.expand(character.depth_note.text) if character.depth_note else ""
        self.post_history = self._slot(
            character.post_history_instructions, app.post_history_instructions
        )

    def expand(self, text: str) -> str:
        return _tidy(self.macros.expand(text)) if text else ""

    def _slot(self, own: str, original: str) -> str:
        return _tidy(self.macros.expand(own, original)) if own.strip() else self.expand(original)


def _tidy(text: str) -> str:
    return text.replace("\r\n", "\n").strip()


def _latest(history: Sequence[Message], role: str) -> str:
    return next((message.content for message in reversed(history) if message.role == role), "")

"""A character in an app on a model: all that a prompt depends on but the history."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import lru_cache

from offbook.character.schema import Character
from offbook.conversation.recall import Recall
from offbook.conversation.state import Conversation
from offbook.errors import PromptError
from offbook.hashing import seed_from
from offbook.models import open_model
from offbook.models.pack import ModelPack
from offbook.models.seam import Message, Model
from offbook.prompt.apps import AppProfile
from offbook.prompt.card_text import CardText
from offbook.prompt.macros import expand
from offbook.prompt.passages import Passage
from offbook.prompt.projection import project
from offbook.prompt.setting import DEFAULT_USER, Prompt, Room


@dataclass(frozen=True, slots=True, kw_only=True)
class Scene:
    character: Character
    app: AppProfile
    room: Room
    user: str = DEFAULT_USER
    greeting: int = 0
    seed: int = 0
    """For the card's random macros and lore."""
    recall: Recall | None = None
    """A cartridge's knowledge, and perhaps one user's memories."""

    @property
    def greeting_text(self) -> str:
        """With its macros expanded, as every prompt has it."""
        return CardText(
            self.character, (), app=self.app, user=self.user, greeting=self.greeting, seed=self.seed
        ).greeting

    def prompt(
        self,
        history: Sequence[Message],
        *,
        summary: str = "",
        summarised: int | None = None,
        resumed: bool = False,
    ) -> Prompt:
        """`history` is all that follows the greeting; the app profile says how much is sent.

        `summary` is the app's stored one, written when the history had `summarised` messages: by
        default, after the last reply. `resumed` asks for the first turn of a resumed conversation.
        """
        conversation = Conversation(history=tuple(history))
        if summary.strip():
            covered = conversation.answered if summarised is None else summarised
            conversation = conversation.with_summary(summary, covered, self.app)
        return self.prompt_for(conversation.resumed(self.app) if resumed else conversation)

    def prompt_for(self, conversation: Conversation, *, asks_for_summary: bool = False) -> Prompt:
        return project(
            self.character,
            conversation.history,
            app=self.app,
            room=self.room,
            user=self.user,
            greeting=self.greeting,
            seed=self.seed,
            summary=conversation.summary,
            start=conversation.start,
            asks_for_summary=asks_for_summary,
            passages=() if asks_for_summary else self._passages(conversation.history),
        )

    def _passages(self, history: Sequence[Message]) -> Sequence[Passage]:
        if not history or history[-1].role != "user":
            return ()
        if self.recall:
            return self.recall.passages(history)
        if self.character.cartridge and self.character.cartridge.knowledge:
            raise PromptError(
                f"{self.character.name} is a cartridge's character, but its knowledge is not "
                "here. Give the cartridge's folder."
            )
        return ()

    def expand(self, text: str) -> str:
        """A scripted turn, with its macros filled in."""
        return expand(text, char=self.character.spoken_name, user=self.user, seed=self.seed)


def scene_seed(run_seed: int, history: int = 0) -> int:
    """Random macros are drawn once for each history, so that its trials share a prefix."""
    return seed_from(run_seed, "scene", history)


def room_of(model: Model) -> Room:
    return Room(
        context_tokens=model.info.context_tokens,
        reply_tokens=model.info.sampler.max_tokens,
        turns=model.info.turns,
        # The same messages are counted for every wording, and a server counts by request.
        count_tokens=lru_cache(maxsize=16_384)(model.count_tokens),
    )


@contextmanager
def model_room(pack: ModelPack) -> Iterator[Room]:
    with closing(open_model(pack)) as model:
        yield room_of(model)


def room_stated_by(pack: ModelPack) -> Room:
    """For when the model is not asked: tokens are estimated."""
    return Room(
        context_tokens=pack.context_tokens,
        reply_tokens=pack.sampler.max_tokens,
        turns=pack.turns or "any",
    )

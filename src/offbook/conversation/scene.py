"""A character in an app on a model: all that a prompt depends on but the history."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import lru_cache

from offbook.character.schema import Character
from offbook.hashing import seed_from
from offbook.models import open_model
from offbook.models.pack import ModelPack
from offbook.models.seam import Message, Model
from offbook.prompt.apps import AppProfile
from offbook.prompt.macros import expand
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

    def prompt(self, history: Sequence[Message]) -> Prompt:
        """`history` is what follows the greeting."""
        return project(
            self.character,
            history,
            app=self.app,
            room=self.room,
            user=self.user,
            greeting=self.greeting,
            seed=self.seed,
        )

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

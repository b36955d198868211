"""A character that answers people. Its prompts are built by the code that builds a test's.

    with open_live(settings) as live:
        turn = live.turn(Conversation(history=history), User("Ines", id="u-17"))
        for piece in turn.pieces():
            ...
        if turn.fault is None:
            live.remember(turn, conversation_id)

It holds no conversation, and several threads may use it at once.
"""

import secrets
import threading
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import partial

from offbook.cartridge.index import Index
from offbook.cartridge.memory import Memory, Mood, mood_of
from offbook.cartridge.reading import Cartridge, knowledge_of
from offbook.cartridge.recall import recall_of
from offbook.character.document import safe_text
from offbook.conversation.scene import Scene, room_of, scene_seed
from offbook.conversation.state import Conversation
from offbook.hashing import seed_from
from offbook.models import open_model
from offbook.models.embedders import open_embedder
from offbook.models.seam import Message, Model, Reply, Request
from offbook.models.spending import Purse
from offbook.models.streaming import stream, streams_at_once
from offbook.prompt.setting import Prompt
from offbook.runtime.recalling import CalledByName, JointRecall
from offbook.runtime.remembering import Remembering
from offbook.runtime.settings import LiveSettings, User

_HELLO = (Message("user", "Hello."),)


class LiveWatcher:
    """Hears what the person who runs the character should. This one ignores it all."""

    def working(self, doing: str, done: int = 0, total: int = 0) -> None:
        """`total` is 0 if it is not known."""

    def notice(self, text: str) -> None:
        pass


@dataclass(slots=True, kw_only=True)
class Turn:
    """One reply. Nothing is asked of the model until `pieces` is read."""

    asked: Conversation
    user: User
    prompt: Prompt
    """Its `retrieved` is what a cartridge added."""
    mood: Mood | None
    """None if no memories were searched."""
    reply: Reply | None = None
    """None until `pieces` has been read to its end."""
    stream: Generator[str | Reply, None, None] = field(repr=False)

    def pieces(self) -> Generator[str, None, None]:
        """Closing it stops the model, and frees it for others."""
        with closing(self.stream):
            for piece in self.stream:
                if isinstance(piece, Reply):
                    self.reply = piece
                else:
                    yield piece

    @property
    def fault(self) -> str | None:
        """Why the reply does not enter the history, as in "was filtered"; None if it does."""
        return self.reply.fault if self.reply else "was stopped"

    @property
    def after(self) -> Conversation:
        """With the reply. Only for a turn that has no fault."""
        assert self.reply is not None
        return self.asked.then(Message("assistant", safe_text(self.reply.text)))


class LiveCharacter:
    """Made by `open_live`."""

    def __init__(self, settings: LiveSettings, model: Model, watcher: LiveWatcher) -> None:
        card = settings.card
        self.settings, self.character, self.model = settings, card.character, model
        self.watcher = watcher
        self._room = room_of(model)
        self._knowledge = recall_of(card.character, knowledge_of(card))
        self.remembering: Remembering | None = None
        """None for a card, a cartridge with no memory layer, or with memory off."""
        if settings.memory and isinstance(card, Cartridge) and "memory" in card.manifest.layers:
            self.remembering = Remembering(card, settings.memory_folder, watcher.notice)
        self._seats = threading.Semaphore(streams_at_once(model, settings.pack))

    def scene(self, user: User) -> Scene:
        recall, slotted = self._knowledge, self.character.cartridge
        if self.remembering and slotted and user.id is not None:
            recall = JointRecall(
                knowledge=recall,
                memories=CalledByName(self.remembering.of(user.id), user.name),
                retrieval=slotted.retrieval,
                room=self._room,
            )
        return Scene(
            character=self.character,
            app=self.settings.app,
            room=self._room,
            user=user.name,
            greeting=self.settings.greeting,
            seed=scene_seed(self.settings.seed or 0),
            recall=recall,
        )

    def greeting(self, user: User) -> str:
        """Every prompt opens with it, so a history starts after it. It may be empty."""
        return self.scene(User(user.name)).greeting_text

    def turn(
        self,
        asked: Conversation,
        user: User,
        *,
        seed: int | None = None,
        max_tokens: int | None = None,
        temperature: float | None = None,
        top_p: float | None = None,
    ) -> Turn:
        """`asked` ends with the user's turn. PromptError if that cannot fit in the context."""
        prompt = self.scene(user).prompt_for(asked)
        request = Request(
            prompt.messages,
            self.seed_for("turn", len(asked.history)) if seed is None else seed,
            max_tokens=max_tokens,
            temperature=temperature,
            top_p=top_p,
        )
        mood = mood_of(asked.history) if self.remembering and user.id is not None else None
        return Turn(asked=asked, user=user, prompt=prompt, mood=mood, stream=self.stream(request))

    def remember(self, turn: Turn, conversation_id: str, *, past: int = 0) -> tuple[Memory, ...]:
        """Writes back what a completed turn told. A failure is a notice, never an error."""
        if self.remembering is None or turn.user.id is None or turn.fault:
            return ()
        return self.remembering.write(turn.user.id, turn.after.history, conversation_id, past)

    def seed_for(self, *place: object) -> int:
        seed = self.settings.seed
        return seed_from(secrets.token_hex() if seed is None else seed, *place)

    def stream(self, request: Request) -> Generator[str | Reply, None, None]:
        with self._seats:
            yield from stream(self.model, request)


@contextmanager
def open_live(
    settings: LiveSettings, watcher: LiveWatcher | None = None, user_id: str | None = None
) -> Iterator[LiveCharacter]:
    """With its index, its weights and that user's memories loaded, so that a fault shows now."""
    watcher = watcher or LiveWatcher()
    watcher.working("Opening the model")
    with closing(open_model(settings.pack, Purse(settings.max_cost))) as model:
        for notice in (*settings.card.warnings, *model.info.notices):
            watcher.notice(notice)
        live = LiveCharacter(settings, model, watcher)
        if (knowledge := knowledge_of(settings.card)) and knowledge.records:
            progress = partial(watcher.working, "Indexing the knowledge")
            progress(0, 0)
            Index(knowledge.records, knowledge.embedding_model, knowledge.homes, progress).close()
        if knowledge and live.remembering:
            watcher.working("Opening the memories")
            open_embedder(knowledge.embedding_model).embed([_HELLO[0].content])
            mood_of(_HELLO)
        live.scene(User(settings.user, user_id)).prompt(_HELLO)
        if settings.pack.backend == "hf":
            watcher.working("Loading the weights")
            list(live.stream(Request(_HELLO, seed=1, within=0, max_tokens=1)))
        yield live

"""Offbook's own runtime as an App. A session is the same `Chat` that `offbook chat` holds."""

import logging
import secrets
import shutil
import tempfile
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, replace
from pathlib import Path

from offbook.cartridge.knowledge import Knowledge
from offbook.cartridge.manifest import DEFAULT_EMBEDDING_MODEL, new_manifest
from offbook.cartridge.memory import mood_of
from offbook.cartridge.reading import Cartridge
from offbook.character.schema import Character, Slotted
from offbook.conversation.app import Answer, AppInfo, Opening, Said, SessionError
from offbook.errors import MissingExtraError, OffbookError, PromptError
from offbook.hashing import digest
from offbook.models import open_model
from offbook.models.embedders import open_embedder
from offbook.models.pack import ModelPack
from offbook.models.seam import Message, Model, Reply, Request
from offbook.models.spending import Purse
from offbook.prompt.apps import AppProfile
from offbook.prompt.setting import TEMPLATE_VERSION
from offbook.runtime.chatting import Chat
from offbook.runtime.live import LiveCharacter, LiveWatcher, Turn
from offbook.runtime.saved import Exchange, Heading, Saved
from offbook.runtime.settings import LiveSettings, User
from offbook.version import __version__

NAME = "offbook"

_HELLO = (Message("user", "Hello."),)


class OwnApp:
    """Made by `open_own_app`. Its sessions last only as long as it does."""

    def __init__(
        self, model: Model, pack: ModelPack, app: AppProfile, embedder: str, folder: Path
    ) -> None:
        self._model, self._pack, self._app, self._folder = model, pack, app, folder
        self._chats: dict[str, Chat] = {}
        self._watcher = _Logging()
        self.model_info = info = model.info
        version = digest(
            digest(info.identity, asdict(info.sampler)),
            info.context_tokens,
            info.turns,
            app.record(),
            TEMPLATE_VERSION,
            embedder,
            __version__,
        )
        self.info = AppInfo(
            name=NAME,
            version=version,
            accepts_history=True,
            details={
                "model": info.name,
                "app profile": app.name,
                "embedding": DEFAULT_EMBEDDING_MODEL,
            },
            notices=info.notices,
        )

    def start(self, opening: Opening) -> str:
        exchanges = _exchanges_in(opening.history)
        session = secrets.token_hex(16)
        settings = LiveSettings(
            card=_with_memory(opening.character, self._folder / session),
            pack=self._pack,
            app=self._app,
            user=opening.user,
            greeting=opening.greeting,
            seed=opening.seed,
        )
        live = LiveCharacter(settings, self._model, self._watcher)
        live.scene(User(opening.user)).prompt(_HELLO)  # A card that cannot fit stops the command.
        (self._folder / session).mkdir()
        chat = self._open(session, live)
        # Replayed, so that summaries and memories come when they would have by real turns.
        try:
            for said, answered in exchanges:
                turn = chat.ask(said)
                turn.reply = Reply(answered, "stop")
                chat.keep(turn)
        except PromptError as error:
            self.close(session)
            raise SessionError(f"The history cannot be replayed. {error}") from error
        return session

    def send(self, turns: Sequence[Said]) -> Generator[tuple[int, Answer], None, None]:
        asked: list[tuple[int, Chat, Turn]] = []
        for index, said in enumerate(turns):
            try:
                chat = self._chat(said.session)
                asked.append((index, chat, chat.ask(said.text)))
            except (PromptError, SessionError) as error:
                yield index, Answer(Reply("", "error", problem=str(error)))
        requests = [Request(turn.prompt.messages, turns[index].seed) for index, _, turn in asked]
        if not requests:
            return
        with closing(self._model.generate(requests)) as replies:
            for place, reply in replies:
                index, chat, turn = asked[place]
                turn.reply = reply
                if not turn.fault:
                    chat.keep(turn)
                yield index, Answer(reply, turn.prompt.messages)

    def resume(self, session: str) -> int:
        chat = self._chat(session)
        # A new character too, so that memories are read from the disk, as by `chat --resume`.
        live = LiveCharacter(chat.live.settings, self._model, self._watcher)
        return len(self._open(session, live, chat.exchanges).exchanges)

    def close(self, session: str) -> None:
        if chat := self._chats.pop(session, None):
            assert chat.live.remembering
            # Memories' vectors are in the cache, outside the temporary folder.
            with suppress(OffbookError, OSError):
                chat.live.remembering.of(session).forget_all()
            shutil.rmtree(self._folder / session, ignore_errors=True)

    def close_all(self) -> None:
        for session in list(self._chats):
            self.close(session)

    def _open(
        self, session: str, live: LiveCharacter, exchanges: tuple[Exchange, ...] = ()
    ) -> Chat:
        heading = Heading(character=live.character.name, path="", user=live.settings.user)
        chat = self._chats[session] = Chat(live, Saved(session, heading, exchanges), None)
        # By name, sessions would share cached vectors with each other and with a real user.
        chat.user = replace(chat.user, id=session)
        return chat

    def _chat(self, session: str) -> Chat:
        if session not in self._chats:
            raise SessionError("Offbook's runtime keeps a session only until its command ends.")
        return self._chats[session]


class _Logging(LiveWatcher):
    """Each notice once, however many sessions give it."""

    def __init__(self) -> None:
        self._given: set[str] = set()

    def notice(self, text: str) -> None:
        if text not in self._given:
            self._given.add(text)
            logging.getLogger("offbook").warning(text)


@contextmanager
def open_own_app(pack: ModelPack, app: AppProfile, purse: Purse | None = None) -> Iterator[OwnApp]:
    try:
        embedder = open_embedder(DEFAULT_EMBEDDING_MODEL)
        mood_of(_HELLO)
    except MissingExtraError:
        raise MissingExtraError("Offbook's runtime, with its memory,", "cartridge") from None
    embedder.embed([_HELLO[0].content])  # If it cannot load, that shows before anything is spent.
    with (
        closing(open_model(pack, purse)) as model,
        tempfile.TemporaryDirectory(prefix="offbook-sessions-") as folder,
    ):
        own = OwnApp(model, pack, app, embedder.identity, Path(folder).resolve())
        try:
            yield own
        finally:
            own.close_all()


def _with_memory(character: Character, folder: Path) -> Cartridge:
    """As `offbook convert` would make it, but with nothing on the disk except its memories."""
    if character.cartridge and character.cartridge.knowledge:
        raise PromptError(
            f"{character.name} is a cartridge's character, and its knowledge does not come with "
            "it into a session. Test the cartridge itself."
        )
    manifest = new_manifest(character.name, "session")
    slotted = Slotted(
        knowledge="",
        embedding_model=manifest.embedding_model,
        remembers=True,
        retrieval=manifest.retrieval,
    )
    return Cartridge(
        character=character.model_copy(update={"cartridge": slotted}),
        path=folder,
        format="cartridge",
        manifest=manifest,
        knowledge=Knowledge(records=(), embedding_model=manifest.embedding_model, homes=()),
        persona=character,
        persona_records=(),
    )


def _exchanges_in(history: Sequence[Message]) -> list[tuple[str, str]]:
    if [message.role for message in history] != ["user", "assistant"] * (len(history) // 2):
        raise SessionError(
            "Offbook's runtime takes a history only as whole exchanges: a turn, then its reply."
        )
    texts = [message.content for message in history]
    return list(zip(texts[::2], texts[1::2], strict=True))

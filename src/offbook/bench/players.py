"""Who answers: a bare model on the Core track, or an app on the System track."""

import secrets
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, field
from typing import Any, Protocol

from offbook.bench.corpus.schema import Corpus, Item, Role
from offbook.bench.protocol import bare_prompt, character_of
from offbook.bench.results import Track
from offbook.conversation.app import Answer, App, Opening, Said, SessionError
from offbook.hashing import digest, seed_from
from offbook.models.changing import answers_as
from offbook.models.pack import ModelPack, Prices
from offbook.models.seam import Message, Model, ModelInfo, Reply, Request, WatchesForCuts
from offbook.prompt.setting import DEFAULT_USER
from offbook.run.reuse import model_key, reusable_since

TURNS = "turns"
"""The detail that holds a pack's own layout of roles, which changes every prompt."""


@dataclass(slots=True, kw_only=True)
class Thread:
    """One repeat of one item, as far as it has got."""

    item: Item
    role: Role
    repeat: int
    run_seed: int
    history: tuple[Message, ...] = ()
    session: str | None = None
    is_live: bool = False
    """Whether an app holds it now, and so must hear every later turn."""

    @property
    def number(self) -> int:
        return len(self.history) // 2 + 1

    @property
    def conversation(self) -> tuple[Message, ...]:
        return *self.history, Message("user", self.item.turns[self.number - 1].ask)

    @property
    def seed(self) -> int:
        return seed_from(self.run_seed, self.item.id, self.repeat, self.number)


@dataclass(frozen=True, slots=True, kw_only=True)
class Description:
    """Its fields are those of the run's conditions."""

    track: Track
    model: str
    identity: str | None
    sampler: dict[str, Any] | None = None
    context_tokens: int | None = None
    details: dict[str, str] = field(default_factory=dict)
    prices: Prices | None = None
    scripted: bool = False


class Player(Protocol):
    notices: tuple[str, ...]
    reusable_since: float

    def describe(self) -> Description: ...

    def answers_as(self) -> str:
        """The model that a server has named in its replies so far, if any."""
        ...

    def request(self, thread: Thread) -> tuple[str, Request]:
        """What evidence knows the player by, and the thread's next request."""
        ...

    def can_continue(self, thread: Thread) -> bool:
        """Whether its next turn can be played without those before it being played again."""
        ...

    def play(self, threads: Sequence[Thread]) -> Generator[tuple[int, Answer], None, None]: ...

    def reconsider(self, request: Request, reply: Reply) -> Reply:
        """Marked as cut, if what has been seen since shows that its prompt was."""
        ...

    def end(self, thread: Thread) -> None: ...


class CorePlayer:
    def __init__(
        self, corpus: Corpus, model: Model, pack: ModelPack, *, scripted: bool = False
    ) -> None:
        self._corpus, self._model, self._pack, self._scripted = corpus, model, pack, scripted
        self._key = model_key(model.info)
        self.notices = model.info.notices
        self.reusable_since = reusable_since(model.info)

    def describe(self) -> Description:
        seen = {
            "hidden reasoning": getattr(self._model, "has_reasoned", False),
            "drafted tokens": getattr(self._model, "has_drafted", False),
        }
        reported = {name: "reported" for name in seen if seen[name]}
        return Description(
            track="core",
            identity=self._model.info.identity,
            scripted=self._scripted,
            **_about_model(self._model.info, self._pack, reported),
        )

    def answers_as(self) -> str:
        return answers_as(self._model)

    def request(self, thread: Thread) -> tuple[str, Request]:
        turns = self._model.info.turns
        prompt = bare_prompt(self._corpus, thread.role, thread.conversation, turns)
        return self._key, Request(prompt, thread.seed)

    def can_continue(self, thread: Thread) -> bool:
        return True

    def play(self, threads: Sequence[Thread]) -> Generator[tuple[int, Answer], None, None]:
        requests = [self.request(thread)[1] for thread in threads]
        with closing(self._model.generate(requests)) as replies:
            yield from ((at, Answer(reply)) for at, reply in replies)

    def reconsider(self, request: Request, reply: Reply) -> Reply:
        if not (isinstance(self._model, WatchesForCuts) and reply.prompt_tokens):
            return reply
        self._model.remember(request.messages, reply.prompt_tokens)
        return self._model.reconsider(request.messages, reply)

    def end(self, thread: Thread) -> None:
        pass


class SystemPlayer:
    """`model` is the one inside the app, where the app is Offbook's own."""

    def __init__(
        self, corpus: Corpus, app: App, model: tuple[ModelInfo, ModelPack] | None = None
    ) -> None:
        self._app, self._model = app, model
        self._characters = {role.id: character_of(corpus, role) for role in corpus.characters}
        self._build = app.info.name, app.info.version or secrets.token_hex()
        self.notices = app.info.notices
        self.reusable_since = reusable_since(model[0]) if model else 0

    def describe(self) -> Description:
        info = self._app.info
        details = info.details | {"app": info.name, "app version": info.version or ""}
        details = {name: value for name, value in details.items() if value}
        about: dict[str, Any] = {"model": info.name, "details": details}
        if self._model:
            about = _about_model(*self._model, details)
        return Description(
            track="system",
            identity=info.version and digest(self._build),
            **about,
        )

    def answers_as(self) -> str:
        return ""

    def request(self, thread: Thread) -> tuple[str, Request]:
        character = self._characters[thread.role.id]
        told = character.name, character.system_prompt, character.persona_prompt
        return digest(self._build, told), Request(thread.conversation, thread.seed)

    def can_continue(self, thread: Thread) -> bool:
        if thread.is_live or not thread.history:
            return True
        if thread.session:
            try:
                # A turn that was under way when the last command stopped may have reached it.
                thread.is_live = self._app.resume(thread.session) == thread.number - 1
            except SessionError:
                thread.session = None
        if not thread.is_live:
            self.end(thread)
        return thread.is_live or self._app.info.accepts_history

    def play(self, threads: Sequence[Thread]) -> Generator[tuple[int, Answer], None, None]:
        places, turns = [], []
        for at, thread in enumerate(threads):
            try:
                session = self._session(thread)
            except SessionError as error:
                yield at, Answer(Reply("", "error", problem=str(error)))
                continue
            places.append(at)
            turns.append(Said(session, thread.conversation[-1].content, thread.seed))
        with closing(self._app.send(turns)) as answers:
            yield from ((places[at], answer) for at, answer in answers)

    def reconsider(self, request: Request, reply: Reply) -> Reply:
        return reply

    def end(self, thread: Thread) -> None:
        if thread.session:
            self._app.close(thread.session)
        thread.session, thread.is_live = None, False

    def _session(self, thread: Thread) -> str:
        if not (thread.is_live and thread.session):
            opening = Opening(
                character=self._characters[thread.role.id],
                user=DEFAULT_USER,
                seed=seed_from(thread.run_seed, thread.item.id, thread.repeat),
                history=thread.history,
            )
            thread.session, thread.is_live = self._app.start(opening), True
        return thread.session


def _about_model(info: ModelInfo, pack: ModelPack, more: dict[str, str]) -> dict[str, Any]:
    given = {"quantisation (stated by the pack)": pack.quantisation, TURNS: pack.turns}
    stated = {name: value for name, value in given.items() if value}
    return {
        "model": pack.label,
        "sampler": asdict(info.sampler),
        "context_tokens": info.context_tokens,
        "details": {"back end": pack.backend, "name": info.name} | info.details | stated | more,
        "prices": pack.prices,
    }

"""Several servers behind one model pack."""

import logging
import threading
from collections import Counter
from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace

from offbook.errors import ConfigError, ModelError
from offbook.models.changing import ModelChangedError
from offbook.models.endpoint import read_endpoint
from offbook.models.failures import Failure
from offbook.models.likeness import joint_identity, require_alike
from offbook.models.pack import ModelPack, Sampler
from offbook.models.pieces import Pieces
from offbook.models.seam import Message, Model, ModelInfo, Reply, Request
from offbook.models.served import ServedModel
from offbook.models.spending import Meter
from offbook.models.spreading import Prefixes, Spread

_LEFT_OUT = "A server is left out, and the others take its requests."
_NAME_ONLY = (
    "These servers give only a name for their model, so Offbook cannot confirm that they hold the "
    "same weights."
)


class Pool:
    """One that fails is left out from then on, since it might come back with other weights."""

    def __init__(self, pack: ModelPack, open_one: Callable[[ModelPack], Model]) -> None:
        self._servers: list[ServedModel] = []
        self._notices: list[str] = []
        self._prefixes = Prefixes()
        self._streams: Counter[ServedModel] = Counter()
        self._lock = threading.Lock()
        self._first_answer: tuple[ServedModel, str, Sampler] | None = None
        with ExitStack() as opened:
            self._open(pack, open_one, opened)
            require_alike(self._servers)
            self._opened = opened.pop_all()
        self._every = tuple(self._servers)
        first = self._servers[0]
        addresses = [
            str(read_endpoint(each.base_url or "", "The base URL", None).url)
            for each in pack.per_server()
        ]
        self._identity = joint_identity(first, addresses)
        self._addresses = ", ".join(server.info.details["address"] for server in self._servers)
        if not first.info.weights_known:
            self._notices.append(_NAME_ONLY)
        self.live_concurrency = sum(server.live_concurrency for server in self._servers)

    @property
    def info(self) -> ModelInfo:
        # One that has answered has found out which settings are refused.
        info = (self._first_answer[0] if self._first_answer else self._every[0]).info
        own = (notice for server in self._every for notice in server.info.notices)
        return replace(
            info,
            identity=self._identity,
            details=info.details | {"address": self._addresses},
            notices=tuple(dict.fromkeys((*own, *self._notices))),
        )

    @property
    def reported_model(self) -> str:
        return self._first_answer[1] if self._first_answer else ""

    @property
    def has_reasoned(self) -> bool:
        return any(server.has_reasoned for server in self._every)

    @property
    def has_drafted(self) -> bool:
        return any(server.has_drafted for server in self._every)

    def spend_from(self, meter: Meter) -> None:
        for server in self._every:
            server.spend_from(meter)

    def count_tokens(self, text: str) -> int:
        while True:
            server = self._servers[0]
            try:
                return server.count_tokens(text)
            except ModelError as error:
                self._drop(server, error)

    def generate(self, requests: Sequence[Request]) -> Generator[tuple[int, Reply], None, None]:
        sendable = []
        for index, request in enumerate(requests):
            if refusal := self._servers[0].refusal(request):
                yield index, refusal
            else:
                sendable.append((index, request))
        spread = Spread(self._servers, self._prefixes, self._drop)
        with closing(spread.replies(sendable)) as replies:
            for server, index, reply in replies:
                self._require_same_answers(server, reply)
                yield index, server.marked_if_cut(reply)

    def stream(self, request: Request) -> Generator[str | Reply, None, None]:
        """Another server is tried until some of the reply has been shown."""
        pieces = Pieces()
        tried: set[ServedModel] = set()
        outcome: Reply | Failure = Failure("unreachable", "no server is left to ask")
        while not pieces.shown and (server := self._claim(request, tried)):
            try:
                outcome = yield from server.streamed(request, pieces)
            except ModelError as error:
                self._drop(server, error)
                outcome = Failure("passing", str(error).rstrip("."))
            finally:
                with self._lock:
                    self._streams[server] -= 1
            if isinstance(outcome, Reply):
                self._require_same_answers(server, outcome)
                self._prefixes.note(server, request.messages)
                yield pieces.last(outcome)
                yield outcome
                return
            if outcome.kind in ("refused", "filtered"):
                break
            if outcome.kind == "unreachable" and len(self._servers) > 1:
                self._drop(server, ModelError(f"{outcome.problem}."))
        assert isinstance(outcome, Failure)
        yield outcome.as_reply(pieces.shown)

    def remember(self, messages: Sequence[Message], prompt_tokens: int) -> None:
        for server in self._every:
            server.remember(messages, prompt_tokens)

    def reconsider(self, messages: Sequence[Message], reply: Reply) -> Reply:
        for server in self._every:
            reply = server.reconsider(messages, reply)
        return reply

    def close(self) -> None:
        self._opened.close()

    def _open(
        self, pack: ModelPack, open_one: Callable[[ModelPack], Model], opened: ExitStack
    ) -> None:
        """One that is down is left out, or a run could not be continued after losing it."""
        errors = []
        for each in pack.per_server():
            try:
                server = opened.enter_context(closing(open_one(each)))
            except ModelError as error:
                errors.append(error)
                continue
            if not isinstance(server, ServedModel):
                raise ConfigError(f"{pack.model} cannot be shared among servers. Give one address.")
            self._servers.append(server)
        if not self._servers:
            raise ModelError("\n".join(map(str, errors)))
        self._notices += (f"{_LEFT_OUT} {cause}" for cause in errors)

    def _claim(self, request: Request, tried: set[ServedModel]) -> ServedModel | None:
        """A chat stays with the server that has read most of it, unless that is full."""

        def rank(server: ServedModel) -> tuple[int, int, int]:
            busy = self._streams[server]
            read = self._prefixes.turns_read(server, request.messages)
            return busy // server.concurrency, -read, busy

        with self._lock:
            untried = (server for server in self._servers if server not in tried)
            if chosen := min(untried, key=rank, default=None):
                tried.add(chosen)
                self._streams[chosen] += 1
            return chosen

    def _drop(self, server: ServedModel, error: ModelError) -> None:
        with self._lock:
            if self._servers == [server]:
                raise error
            if server in self._servers:
                self._servers.remove(server)
                self._notices.append(f"{_LEFT_OUT} {error}")
                # The run has begun, so the notices have been shown already.
                logging.getLogger("offbook").warning(self._notices[-1])

    def _require_same_answers(self, server: ServedModel, reply: Reply) -> None:
        """Some things show only once a server answers."""
        if reply.finish in ("error", "filtered"):
            return
        name = server.reported_model if server.is_known_by_address else ""
        self._first_answer = self._first_answer or (server, name, server.info.sampler)
        first, first_name, sampler = self._first_answer
        if name and first_name and name != first_name:
            difference = f"answer as different models ({first_name}, and {name})"
        elif server.info.sampler != sampler:
            difference = "do not take the same sampler settings"
        else:
            return
        raise ModelChangedError(
            f"{first.transport.endpoint.url} and {server.transport.endpoint.url} {difference}"
        )

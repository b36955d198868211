"""What Anthropic's and Gemini's back ends have in common."""

import re
from abc import abstractmethod
from collections.abc import Awaitable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from itertools import groupby

from pydantic import BaseModel

from offbook.errors import ConfigError, ModelError
from offbook.hashing import digest
from offbook.models.caching import PromptCache
from offbook.models.dispatch import Sent
from offbook.models.endpoint import Endpoint, require_key
from offbook.models.failures import TOO_LONG, Failure, diagnose, status_of
from offbook.models.health import ask_until_told
from offbook.models.native.wire import Wire
from offbook.models.pack import ModelPack, Sampler, Turns
from offbook.models.seam import Capabilities, Message, ModelInfo, Role
from offbook.models.served import ServedModel, smaller_context
from offbook.models.transport import CONNECT_SECONDS, LOOK_UP_SECONDS, Response

_NAME = re.compile(r"[\w@:+-]+([./][\w@:+-]+)*")
"""It becomes part of a path."""
_NO_KEY = "none"
"""Given no key, the SDKs would search the machine for other credentials."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Description:
    """What the service says of a model. A stand-in for it may say nothing."""

    name: str
    version: str
    pinned: bool = False
    """Whether the weights behind this name and version never change."""
    input_tokens: int | None
    output_tokens: int | None
    turns: Turns = "alternating"
    json_schema: bool = True
    sampler: dict[str, float] = field(default_factory=dict)
    """The pack's values that would have no effect elsewhere, but here undo a default."""
    details: dict[str, str] = field(default_factory=dict)
    notices: tuple[str, ...] = ()


class NativeModel(ServedModel):
    service: str
    host: str
    takes_seeds: bool

    def __init__(self, pack: ModelPack, endpoint: Endpoint) -> None:
        if not _NAME.fullmatch(pack.model_name):
            raise ConfigError(f"'{pack.model_name}' cannot be the name of a {self.service} model.")
        if pack.sampler.min_p:
            raise ConfigError(f"{self.service} does not take min_p. Take it out of the pack.")
        require_key(endpoint, self.service)
        self.cache = PromptCache()
        # The SDK knows where its service wants the key.
        login = {k: v for k, v in endpoint.headers.items() if not v.startswith("Bearer ")}
        super().__init__(pack, replace(endpoint, headers=login))

    @abstractmethod
    def _connect(self, wire: Wire, key: str) -> None: ...

    @abstractmethod
    def _ask_about_model(self) -> Awaitable[BaseModel]: ...

    @abstractmethod
    def _describe(self, data: object) -> Description: ...

    @abstractmethod
    def _ask(self, sent: Sent) -> Awaitable[BaseModel]: ...

    @abstractmethod
    def _advice_if_fatal(self, response: Response) -> str | None:
        """For what this service reports with a status that usually blames the request."""

    @property
    def is_known_by_address(self) -> bool:
        return True

    def send(self, sent: Sent) -> Future[Response]:
        return self._wire.call(lambda: self._ask(sent), self.timeout_seconds, sent.assembly)

    def _survey(self) -> None:
        pack, endpoint, tidy = self.pack, self.transport.endpoint, self.transport.tidy
        self._wire = Wire(self.transport)
        self._connect(self._wire, endpoint.key or _NO_KEY)
        found = self._describe(self._look_up_model())
        if found.output_tokens and pack.sampler.max_tokens > found.output_tokens:
            raise ConfigError(
                f"{pack.model} writes at most {found.output_tokens:,} tokens. Lower --max-tokens."
            )
        self.server_context = found.input_tokens or None
        self.may_cut = self.server_context is None
        self.signs = {"model's version": found.version}
        context, source = smaller_context(pack, self.server_context, "the model")
        name = tidy(found.name or pack.model_name)
        sampler = pack.sampler.in_effect() | found.sampler
        details = {"address": str(endpoint.url), "context from": source, **found.details}
        self.info = ModelInfo(
            name=name,
            identity=f"{pack.backend}:" + digest(str(endpoint.url), name, found.version),
            weights_known=found.pinned,
            context_tokens=context,
            sampler=Sampler(max_tokens=pack.sampler.max_tokens, **sampler),  # type: ignore[arg-type]
            turns=pack.turns or found.turns,
            exact_tokens=False,
            capabilities=Capabilities(
                seeds=self.takes_seeds, streaming=True, json_schema=found.json_schema
            ),
            details={key: tidy(value) for key, value in details.items() if value},
            notices=tuple(map(tidy, found.notices)),
        )

    def _look_up_model(self) -> object:
        seconds = CONNECT_SECONDS + LOOK_UP_SECONDS
        response = ask_until_told(
            self.transport, lambda: self._wire.call(self._ask_about_model, seconds).result()
        )
        status, endpoint = status_of(response), self.transport.endpoint
        if status == 200:
            return response.data
        self._stop_if_fatal(response)
        # Gateways and local servers often have the chat route alone.
        if endpoint.url.host != self.host and status != 401:
            return None
        problem = diagnose(response, endpoint, self.pack.model_name).problem
        raise ModelError(f"{endpoint.url} would not describe '{self.pack.model_name}': {problem}.")

    def _diagnose(self, sent: Sent, response: Response) -> Failure:
        self._stop_if_fatal(response)
        said = response.message
        if status_of(response) == 400 and not TOO_LONG.search(said):
            for name in self.info.sampler.in_effect():
                if re.search(rf"\b{name.replace('_', '_?')}\b", said, re.I):
                    raise ModelError(
                        f"{self.pack.model} refuses this {name} ({said.rstrip('.')}). "
                        "Take it out of the pack or the command."
                    )
        return super()._diagnose(sent, response)

    def _stop_if_fatal(self, response: Response) -> None:
        if advice := self._advice_if_fatal(response):
            raise ModelError(
                f"{self.transport.endpoint.url} answered HTTP {status_of(response)}: "
                f"{response.message.rstrip('.')}. {advice}"
            )


def system_and_chat(
    messages: Sequence[Message], *, system_in_chat: bool = False
) -> tuple[list[int], list[tuple[Role, list[int]]]]:
    """Indices of the messages that open the prompt as its system part, and of each turn's.

    Both services refuse a blank part, so those are left out.
    """

    def side(at: int) -> Role:
        role = messages[at].role
        return "user" if role == "system" and not system_in_chat else role

    spoken = [at for at, message in enumerate(messages) if message.content.strip()]
    opening = next((n for n, at in enumerate(spoken) if messages[at].role != "system"), 0)
    return spoken[:opening], [(role, list(run)) for role, run in groupby(spoken[opening:], side)]

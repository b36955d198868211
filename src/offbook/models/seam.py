"""What every back end takes and gives."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, Protocol, runtime_checkable

from offbook.models.pack import Sampler, Turns

# Behind a mere name the weights can change at any time, and nothing would show it.
NAME_ONLY_SECONDS = 24 * 60 * 60

CHECK_TOKENS = 16
"""The most that a request may ask for if it only checks a server."""

Role = Literal["system", "user", "assistant"]

Finish = Literal["stop", "within", "length", "filtered", "prompt_cut", "error"]
"""Why a reply ended. `within` means that sampling stopped because the check had read enough."""

_FAULTS = {"error": "failed", "filtered": "was filtered", "prompt_cut": "had its prompt cut"}


@dataclass(frozen=True, slots=True)
class Message:
    role: Role
    content: str


@dataclass(frozen=True, slots=True)
class Request:
    messages: tuple[Message, ...]
    seed: int
    within: int | None = None
    """Sampling may stop once the reply, reasoning aside, has gone past this many words."""
    logprobs: bool = False
    """Asks for `Reply.tokens`. A back end that cannot give them still replies."""
    max_tokens: int | None = None
    """In place of the pack's, if lower."""
    temperature: float | None = None
    """In place of the pack's, as is `top_p`. For live chat: evidence is keyed by the pack's."""
    top_p: float | None = None
    schema: str | None = None
    """A JSON Schema, as JSON, that the reply is held to where `Capabilities.json_schema` says so.
    Elsewhere the request goes without it, so the prompt must ask for the shape too."""

    def sampler(self, usual: Sampler) -> Sampler:
        """The model's, with this request's own values in their places."""
        if (self.max_tokens, self.temperature, self.top_p) == (None, None, None):
            return usual
        return replace(
            usual,
            max_tokens=min(usual.max_tokens, self.max_tokens or usual.max_tokens),
            temperature=usual.temperature if self.temperature is None else self.temperature,
            top_p=usual.top_p if self.top_p is None else self.top_p,
        )


@dataclass(frozen=True, slots=True)
class Token:
    text: str
    rivals: tuple[tuple[str, float], ...]
    """The likeliest tokens at this place, each with its log-probability."""


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    """What the user would see: never any reasoning."""
    finish: Finish
    reasoning: str = ""
    problem: str = ""
    """What went wrong, for `filtered`, `prompt_cut` and `error`. Never holds a key."""
    prompt_tokens: int | None = None
    """None when the back end did not say; likewise the two below."""
    reply_tokens: int | None = None
    cached_tokens: int | None = None
    tokens: tuple[Token, ...] | None = None
    """Only if asked for, and given. Evidence does not keep them."""
    cache_write_tokens: int | None = None
    """Like `cached_tokens`, a part of `prompt_tokens`."""
    dollars: float | None = None
    """What the back end itself says that it charged."""
    seconds: float | None = field(default=None, compare=False)
    """From sending the request to the whole reply. Only a bench's evidence keeps it."""

    @property
    def fault(self) -> str | None:
        """Why it cannot enter a history, as in "was filtered". One that ran to the limit can."""
        fault = _FAULTS.get(self.finish) or (None if self.text.strip() else "was empty")
        return f"{fault}: {self.problem}" if fault and self.problem else fault


@dataclass(frozen=True, slots=True)
class Capabilities:
    seeds: bool
    streaming: bool = False
    logprobs: bool = False
    json_schema: bool = False


@dataclass(frozen=True, slots=True)
class ModelInfo:
    """What the back end itself reports, rather than what was asked for."""

    name: str
    identity: str
    """Keys the evidence: it changes whenever the weights, their type or the template may have."""
    weights_known: bool
    """False if `identity` rests on a name alone, so that stored replies must expire."""
    context_tokens: int | None
    """The smaller of the pack's and the back end's; None if neither gives one."""
    sampler: Sampler
    """What is really sent or used; it keys the evidence too."""
    turns: Turns
    exact_tokens: bool
    """Whether `count_tokens` uses the model's own tokeniser, or is an estimate."""
    capabilities: Capabilities
    details: dict[str, str] = field(default_factory=dict)
    """For people and for evidence: device, number type, server build, quantisation."""
    notices: tuple[str, ...] = ()
    """What the user should hear before a run, such as that the plain engine path is in use."""
    useful_batch: int = 1
    """Fewer requests than this at once save little time, and cost nothing else."""


class Model(Protocol):
    """A chat model. Making one is cheap: weights load at the first `generate`."""

    @property
    def info(self) -> ModelInfo: ...

    def count_tokens(self, text: str) -> int:
        """Tokens in `text` alone, without the chat template's."""
        ...

    def generate(self, requests: Sequence[Request]) -> Generator[tuple[int, Reply], None, None]:
        """Yield (index of the request, its reply) as each arrives, once for every request.

        One failed request is a reply that says so. ModelError means that nothing more can be
        done. Closing the generator stops the work.
        """
        ...

    def close(self) -> None: ...


@runtime_checkable
class Streams(Protocol):
    """A model that can give a reply as it is written."""

    def stream(self, request: Request) -> Generator[str | Reply, None, None]:
        """Pieces of the reply's text, never of its reasoning, and last the reply itself.

        The pieces join to its text, unless it failed. Closing the generator stops the work, and
        an empty piece gives the caller that chance while there is nothing to show.
        """
        ...


@runtime_checkable
class WatchesForCuts(Protocol):
    """A model that compares prompts' token counts, and so needs those of a run's stored replies."""

    def remember(self, messages: Sequence[Message], prompt_tokens: int) -> None: ...

    def reconsider(self, messages: Sequence[Message], reply: Reply) -> Reply:
        """The reply, marked as cut if the counts seen since show that its prompt was."""
        ...


@dataclass(frozen=True, slots=True)
class Choice:
    """A reply that has been begun for the model, and the only ways in which it may go on."""

    messages: tuple[Message, ...]
    opening: str
    options: tuple[str, ...]


@runtime_checkable
class WeighsOptions(Model, Protocol):
    """A model whose probabilities can be read directly, with no sampling and no sampler."""

    def weigh(self, choice: Choice) -> tuple[float, ...] | Reply:
        """Each option's chance, were the model held to them; or the reply that says why not."""
        ...

    def fingerprint(self) -> str:
        """Of its weights and template. Unlike `info.identity`, the same on every machine."""
        ...

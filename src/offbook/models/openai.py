"""Any server that speaks OpenAI's chat protocol."""

import json
import re
from dataclasses import replace
from functools import lru_cache

from offbook.errors import ConfigError, ModelError
from offbook.hashing import digest
from offbook.models.cutting import CutDetector
from offbook.models.dispatch import Outcome, Sent
from offbook.models.endpoint import Endpoint, find_endpoint
from offbook.models.failures import status_of
from offbook.models.objections import insisted_on, refused_fields
from offbook.models.openai_chat import ChatChunks, CompletionReader, cut_off_answer
from offbook.models.pack import NO_EFFECT, ModelPack, Sampler
from offbook.models.reasoning import may_open_block
from offbook.models.seam import Capabilities, Message, ModelInfo, Request
from offbook.models.served import Completion, ServedModel, smaller_context
from offbook.models.survey import Survey, survey
from offbook.models.templates import turns_accepted
from offbook.models.tokens import estimate_tokens
from offbook.models.transport import Response, dig, list_at

OPENAI_HOST = "api.openai.com"
OPENROUTER_HOST = "openrouter.ai"
ANTHROPIC_HOST = "api.anthropic.com"

_CAP_REACHED = re.compile(r"could not finish the message because max_tokens", re.I)
_CROWDED_OUT = re.compile(r"context size has been exceeded", re.I)
# Unless told otherwise, OpenRouter spreads requests over providers, lets them skip fields, and
# cuts the middle out of long prompts.
OPENROUTER_FIELDS: dict[str, object] = {
    "provider": {"sort": "price", "allow_fallbacks": False, "require_parameters": True},
    "plugins": [{"id": "context-compression", "enabled": False}],
}


class OpenAIModel(ServedModel):
    default_address = f"https://{OPENAI_HOST}/v1"
    address_variable: str | None = "OPENAI_BASE_URL"
    key_variable: str | None = "OPENAI_API_KEY"

    def __init__(self, pack: ModelPack) -> None:
        endpoint = self._find_endpoint(pack)
        self._host = endpoint.url.host
        given = endpoint.url.path.removesuffix("/chat/completions").rstrip("/")
        self._api = given or "/v1"
        self._api_is_a_guess = not given
        self._cap_field = "max_completion_tokens" if self._host == OPENAI_HOST else "max_tokens"
        self._left_out: set[str] = set()
        self._crowded_out: set[Request] = set()
        self._reader = CompletionReader()
        self._last_spelt: tuple[tuple[Message, ...], list[dict[str, str]]] = (), []
        self._count_exactly = lru_cache(maxsize=8192)(self._tokenise)
        super().__init__(pack, endpoint)

    def count_tokens(self, text: str) -> int:
        if not (self.info.exact_tokens and text):
            return estimate_tokens(text)
        return self._count_exactly(text)

    def _find_endpoint(self, pack: ModelPack) -> Endpoint:
        return find_endpoint(pack, self.default_address, self.key_variable, self.address_variable)

    def _find_model(self) -> Survey:
        if self._host == OPENAI_HOST:
            return Survey(name=self.pack.model_name)
        return survey(self.transport, self._api, self.pack)

    def _survey(self) -> None:
        pack, tidy = self.pack, self.transport.tidy
        found = self._find_model()
        address = str(self.transport.endpoint.url.with_path(self._api))
        # Ollama's digest names a cloud model too, though it does not pin the weights.
        is_named = found.weights_known or found.program == "Ollama"
        by_name = () if is_named else (address, pack.model_name, found.name)
        self.server_context = found.context_tokens or None
        self._program, self._found = found.program, found
        self.signs = {
            "chat template": found.template,
            "weights, their path or the settings that they were started with": found.fingerprint,
        }
        self._counts_schemas = found.program in ("", "OpenRouter")
        self._starts_in_reasoning = may_open_block(found.template, found.name)
        context, source = smaller_context(pack, self.server_context, found.program or "the server")
        details = {"server": found.program, "address": address, "context from": source}
        complete = self._host != ANTHROPIC_HOST
        self.info = ModelInfo(
            name=tidy(found.name),
            identity=f"{pack.backend}:" + digest(*by_name, *found.fingerprint, pack.quantisation),
            weights_known=found.weights_known,
            context_tokens=context,
            sampler=self._choose_sampler(found),
            turns=pack.turns or turns_accepted(found.template, found.name),
            exact_tokens=self._can_tokenise(),
            capabilities=Capabilities(
                seeds=complete, streaming=True, logprobs=complete, json_schema=complete
            ),
            details={key: tidy(value) for key, value in (details | found.details).items() if value},
            notices=self._notices(found),
        )

    def _has_other_weights(self, *, may_have_restarted: bool) -> bool:
        then = self._found
        tells = then.weights_known or then.program == "vLLM"
        if not (tells and (may_have_restarted or then.program == "Ollama")):
            return False
        try:
            now = self._find_model()
        except ModelError:
            return False
        told_as_much = (now.program, now.weights_known) == (then.program, then.weights_known)
        both_told = zip(now.fingerprint, then.fingerprint, strict=False)
        return told_as_much and any(one != other for one, other in both_told)

    def _choose_sampler(self, found: Survey) -> Sampler:
        sampler = self.pack.sampler
        if self._host == OPENAI_HOST or found.program == "Ollama":
            if sampler.top_k or sampler.min_p:
                raise ConfigError(
                    f"{self.transport.endpoint.url} takes neither top_k nor min_p. Take them out "
                    "of the pack" + (", or use ollama:NAME." if found.program else ".")
                )
            sampler = sampler.filled() if found.program else sampler
            return replace(sampler, top_k=None, min_p=None)
        # Hosted models often refuse any value but their own.
        return sampler.filled() if found.program or self.transport.endpoint.is_local else sampler

    def _notices(self, found: Survey) -> tuple[str, ...]:
        notices = []
        if found.is_ollamas:
            notices.append(
                "This is Ollama, whose /v1 routes cut long prompts silently. "
                f"Use --model ollama:{self.pack.model_name}, which forbids that."
            )
        if self._host == ANTHROPIC_HOST:
            notices.append("This endpoint ignores seeds, and moves every system turn to the top.")
        return tuple(notices)

    def _ask_tokeniser(self, text: str) -> Response:
        body = (
            {"model": self.pack.model_name, "prompt": text, "add_special_tokens": False}
            if self._program == "vLLM"
            else {"model": self.pack.model_name, "content": text}
        )
        return self.transport.look_up(self._api.removesuffix("/v1") + "/tokenize", body)

    def _can_tokenise(self) -> bool:
        has_route = self._program in ("llama.cpp", "vLLM")
        return has_route and bool(list_at(self._ask_tokeniser("Offbook").data, "tokens"))

    def _tokenise(self, text: str) -> int:
        for _ in range(3):
            response = self._ask_tokeniser(text)
            if isinstance(tokens := dig(response.data, "tokens"), list):
                return len(tokens)
        raise ModelError(
            f"{self.transport.endpoint.url} has stopped counting tokens: "
            f"{response.message or 'its answer holds none'}."
        )

    def _write(self, request: Request, cap: int) -> Sent:
        if self._host == OPENAI_HOST and not self.transport.endpoint.headers:
            raise ModelError(
                f"OpenAI needs a key. {self.transport.endpoint.key_advice} "
                "For a server of your own, give --base-url."
            )
        sampler = request.sampler(self.info.sampler)
        left_out = self._left_out - insisted_on(request)
        fields = {name: getattr(sampler, name) for name in NO_EFFECT}
        fields["seed"] = request.seed
        body: dict[str, object] = {
            "model": self.pack.model_name,
            "messages": self._spell(request.messages),
            "stream": False,
            self._cap_field: cap,
            **{k: v for k, v in fields.items() if v is not None and k not in left_out},
            **self._logprobs.fields(request),
        }
        if request.schema:
            held = {"name": "reply", "strict": True, "schema": json.loads(request.schema)}
            body["response_format"] = {"type": "json_schema", "json_schema": held}
        return Sent(request, f"{self._api}/chat/completions", body | self._own_fields(request), cap)

    def _spell(self, messages: tuple[Message, ...]) -> list[dict[str, str]]:
        """The very same list while a prompt repeats, so that it is encoded only once."""
        last, spelt = self._last_spelt
        if messages is not last:
            spelt = [{"role": turn.role, "content": turn.content} for turn in messages]
            self._last_spelt = messages, spelt
        return spelt

    def _as_stream(self, sent: Sent) -> Sent:
        body = sent.body | {"stream": True}
        if "stream_options" not in self._left_out:
            body["stream_options"] = {"include_usage": True}
        return replace(sent, body=body, assembly=ChatChunks())

    def _own_fields(self, request: Request) -> dict[str, object]:
        """What this server wants besides, or instead."""
        return OPENROUTER_FIELDS if f".{self._host}".endswith(f".{OPENROUTER_HOST}") else {}

    def _interpret(self, sent: Sent, response: Response, cuts: CutDetector) -> Outcome:
        # OpenAI reports a cap that was used up before any reply as a fault of the request.
        if status_of(response) == 400 and _CAP_REACHED.search(response.message):
            response = Response(200, cut_off_answer(sent.cap), seconds=response.seconds)
        return super()._interpret(sent, response, cuts)

    def _read(self, data: object) -> Completion | None:
        completion = self._reader.read(data)
        tokens = self._logprobs.read(list_at(data, "choices", 0, "logprobs", "content"))
        if (
            completion
            and completion.cache_write_tokens is not None
            and not self._prices_cache_writes
        ):
            completion = replace(completion, cache_write_tokens=None)
        return (
            replace(completion, tokens=tokens) if completion and tokens is not None else completion
        )

    @property
    def _prices_cache_writes(self) -> bool:
        """Servers differ in whether they charge more for them, so only a pack can say."""
        return bool(self.pack.prices and self.pack.prices.cache_write is not None)

    def _adapt(self, sent: Sent, response: Response) -> bool:
        if _CROWDED_OUT.search(response.message):
            return self._tries_alone(sent)
        status = status_of(response)
        no_such_route = status == 404 and "model" not in response.message.lower()
        # A request sent under /v1 can be refused after another has been answered without it.
        if no_such_route and self._api_is_a_guess and not (self._api and self.health.has_replied):
            self._api = ""
            return sent.path != "/chat/completions"
        refused = refused_fields(sent, response)
        for name in refused:
            if name == "max_tokens":
                self._cap_field = "max_completion_tokens"
            elif name == "stream_options":
                self._left_out.add(name)
            elif name not in self._left_out:
                self._leave_out(name, response.message)
        return bool(refused)

    def _tries_alone(self, sent: Sent) -> bool:
        """By default llama.cpp's slots share one context, and all fail once they have filled it."""
        if sent.assembly or sent.request in self._crowded_out:
            return False
        self._crowded_out.add(sent.request)
        if self.concurrency > 1:
            self.concurrency = 1
            self._announce(
                self.info,
                f"{self.transport.endpoint.url} has no room for several prompts at once, so they "
                "now go one at a time. Give it a larger context to make the run faster.",
            )
        return True

    def _leave_out(self, name: str, complaint: str) -> None:
        url, info = self.transport.endpoint.url, self.info
        if name == "seed":
            info = replace(info, capabilities=replace(info.capabilities, seeds=False))
            self._announce(info, f"{url} refuses seeds, so its replies cannot be repeated.")
        elif (value := getattr(info.sampler, name)) not in (None, NO_EFFECT[name]):
            if getattr(self.pack.sampler, name) is not None:
                raise ModelError(f"{url} refuses {name} ({complaint}). Take it out of the pack.")
            if self.health.has_replied:
                raise ModelError(f"{url} began to refuse {name} during the run ({complaint}).")
            self._announce(
                replace(info, sampler=replace(info.sampler, **{name: None})),  # type: ignore[arg-type]
                f"{url} refuses {name}, so it samples in its own way and not with {name} {value}.",
            )
        self._left_out.add(name)

"""vLLM, LM Studio and KoboldCpp."""

from dataclasses import replace

from offbook.errors import ModelError
from offbook.models.cutting import TOKENS_A_TURN
from offbook.models.openai import OpenAIModel
from offbook.models.pack import ModelPack
from offbook.models.seam import Reply, Request
from offbook.models.served import Completion
from offbook.models.survey import Survey, lm_studio_models, survey
from offbook.models.tokens import estimate_tokens
from offbook.models.transport import LOOK_UP_SECONDS, count_at, list_at, text_at

_LARGEST_SEED = 2**31 - 1
_BY_STOP_SEQUENCE = 2
"""Among KoboldCpp's own reasons for stopping."""


class VllmModel(OpenAIModel):
    default_address = "http://127.0.0.1:8000/v1"
    address_variable = None
    key_variable = "VLLM_API_KEY"

    def _find_model(self) -> Survey:
        name = self.pack.model_name
        found = survey(self.transport, self._api, self.pack, owner="vllm")
        served = {text_at(entry, "id"): entry for entry in found.models}
        if served and name not in served:
            raise ModelError(
                f"vLLM at {self.transport.endpoint.url} has no model '{name}'. "
                f"It serves: {self.transport.tidy(', '.join(served))}."
            )
        # A LoRA adapter is listed with no size of its own.
        base = served.get(text_at(served.get(name), "parent"))
        size = found.context_tokens or count_at(base, "max_model_len")
        return replace(found, context_tokens=size)


class _SilentCutter(OpenAIModel):
    """A server that answers a prompt which does not fit, by dropping part of it."""

    address_variable = None
    drops: str

    def refusal(self, request: Request) -> Reply | None:
        problem = self._why_too_long(request)
        return Reply("", "error", problem=problem) if problem else super().refusal(request)

    def _why_too_long(self, request: Request) -> str | None:
        context = self.server_context or self.info.context_tokens
        tokens = sum(self.count_tokens(turn.content) + TOKENS_A_TURN for turn in request.messages)
        if context is None or tokens + self.info.sampler.max_tokens <= context:
            return None
        return (
            f"the prompt is too long for a context of {context:,} with --max-tokens to spare, and "
            f"was not sent: {self._program} would drop {self.drops}"
        )

    def _notices(self, found: Survey) -> tuple[str, ...]:
        unknown = (
            f"{found.program} did not give its context size, and silently drops {self.drops} of a "
            "prompt that does not fit. Give the size with --context-tokens."
        )
        return () if found.context_tokens or self.pack.context_tokens else (unknown,)


class LmStudioModel(_SilentCutter):
    default_address = "http://127.0.0.1:1234/v1"
    key_variable = "LM_API_TOKEN"
    drops = "the middle"

    def _find_model(self) -> Survey:
        name = self.pack.model_name
        models = lm_studio_models(self.transport, self._api.removesuffix("/v1"))
        loaded = [
            (model, instance)
            for model in models
            for instance in list_at(model, "loaded_instances")
            if name in (text_at(instance, "id"), text_at(model, "key"))
        ]
        loaded.sort(key=lambda pair: text_at(pair[1], "id") != name)
        if models and not loaded:
            # It would load the model by itself, with a small context that nothing here could see.
            raise ModelError(
                f"LM Studio at {self.transport.endpoint.url} has not loaded '{name}'. "
                f"Load it with the context that you want: lms load {name} --context-length 8192"
            )
        model, instance = loaded[0] if loaded else (None, None)
        weights, quantisation = text_at(model, "key"), text_at(model, "quantization", "name")
        return Survey(
            name=name,
            program="LM Studio",
            fingerprint=(weights, quantisation, count_at(model, "size_bytes")),
            # The model's own max_context_length is usually far more than was loaded.
            context_tokens=count_at(instance, "config", "context_length"),
            details={"weights": weights, "quantisation": quantisation},
        )


class KoboldCppModel(_SilentCutter):
    default_address = "http://127.0.0.1:5001/v1"
    key_variable = "KCPP_PASSWORD"
    drops = "the start"

    def __init__(self, pack: ModelPack) -> None:
        # It answers one request at a time, and turns others away with a 503 once a few are waiting.
        super().__init__(replace(pack, concurrency=pack.concurrency or 1))

    def _find_model(self) -> Survey:
        return survey(self.transport, self._api, self.pack, owner="koboldcpp")

    def _tokens_in(self, text: str) -> int:
        route = self._api.removesuffix("/v1") + "/api/extra/tokencount"
        response = self.transport.look_up(route, {"prompt": text, "special": False})
        return len(list_at(response.data, "ids"))

    def _can_tokenise(self) -> bool:
        return self._tokens_in("Offbook") > 0

    def _tokenise(self, text: str) -> int:
        # Older builds give no tokens at all for a text of 50,000 or more.
        return self._tokens_in(text) or estimate_tokens(text)

    def _own_fields(self, request: Request) -> dict[str, object]:
        # A seed of zero is taken from the clock, in whole seconds, so repeats would be alike.
        return {"seed": (request.seed - 1) % _LARGEST_SEED + 1}

    def _read(self, data: object) -> Completion | None:
        completion = super()._read(data)
        # Older builds report exactly this, whatever was sent.
        if completion and (completion.prompt_tokens, completion.reply_tokens) == (100, 100):
            return replace(completion, prompt_tokens=None, reply_tokens=None)
        if completion and completion.finish == "length" and self._ended_its_turn(completion):
            return replace(completion, finish="stop")
        return completion

    def _ended_its_turn(self, completion: Completion) -> bool:
        """It also says `length` if the model went on to a mark such as `### Instruction:`."""
        route = self._api.removesuffix("/v1") + "/api/extra/perf"
        last = self.transport.send(route, None, LOOK_UP_SECONDS).result().data
        told = (count_at(last, "stop_reason"), count_at(last, "last_token_count"))
        return told == (_BY_STOP_SEQUENCE, completion.reply_tokens)

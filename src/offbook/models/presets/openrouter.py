"""OpenRouter, held to one provider, since each serves its own build of a model."""

import math
from dataclasses import replace

from offbook.errors import ConfigError, ModelError
from offbook.models.caching import PromptCache, as_block
from offbook.models.endpoint import Endpoint, require_key
from offbook.models.health import ask_until_told
from offbook.models.openai import OPENROUTER_FIELDS, OPENROUTER_HOST, OpenAIModel
from offbook.models.pack import NO_EFFECT, ModelPack, Sampler
from offbook.models.seam import Capabilities, Request
from offbook.models.served import Completion
from offbook.models.survey import Survey
from offbook.models.transport import count_at, dig, list_at, number_at, text_at


class OpenRouterModel(OpenAIModel):
    default_address = f"https://{OPENROUTER_HOST}/api/v1"
    address_variable = None
    key_variable = "OPENROUTER_API_KEY"

    def _find_endpoint(self, pack: ModelPack) -> Endpoint:
        endpoint = super()._find_endpoint(pack)
        require_key(endpoint, "OpenRouter")
        # An account can turn on a cache that would replay one reply for every repeat.
        return replace(endpoint, headers=endpoint.headers | {"X-OpenRouter-Cache": "false"})

    def _find_model(self) -> Survey:
        name = self.pack.model_name
        route = f"{self._api}/models/{name}/endpoints"
        listing = ask_until_told(self.transport, lambda: self.transport.look_up(route))
        if listing.status == 404 and self._host == OPENROUTER_HOST:
            raise ModelError(f"OpenRouter has no model '{name}'. Write it as AUTHOR/MODEL.")
        offers = list_at(listing.data, "data", "endpoints")
        self._offer = offer = self._choose(offers) if offers else None
        self._provider = text_at(offer, "tag") or self.pack.provider
        # A provider's bare tag also lets in its other builds and regions.
        tags = (text_at(each, "tag") for each in offers)
        self._variants = [tag for tag in tags if tag.startswith(f"{self._provider}/")]
        sizes = (count_at(offer, "context_length"), count_at(offer, "max_prompt_tokens"))
        quantisation = text_at(offer, "quantization")
        return Survey(
            name=name,
            program="OpenRouter",
            fingerprint=(self._provider, quantisation),
            context_tokens=min(filter(None, sizes), default=None),
            details={"provider": self._provider or "", "quantisation": quantisation},
        )

    def _choose(self, offers: list[object]) -> object:
        """The cheapest of those that the pack allows."""
        pack, needs, cap = self.pack, self.pack.sampler.in_effect(), self.pack.sampler.max_tokens
        wanted = (pack.provider or "").lower()
        allowed = (
            [offer for offer in offers if text_at(offer, "tag").lower() == wanted]
            or [offer for offer in offers if wanted in _names(offer)]
            if wanted
            else offers
        )
        able = [
            offer
            for offer in allowed
            if pack.quantisation in (None, text_at(offer, "quantization"))
            and all(_takes(offer, name) for name in needs)
            and _writes(offer, cap)
        ]
        if able:
            return min(able, key=_price)
        asked = [pack.quantisation and f"in {pack.quantisation}", *(f"with {n}" for n in needs)]
        if not all(_writes(offer, cap) for offer in allowed):
            asked.append(f"for replies of {cap:,} tokens")
        choices = ", ".join(
            f"{text_at(offer, 'tag')} ({text_at(offer, 'quantization') or 'unknown'})"
            for offer in offers
        )
        who = f"'{pack.provider}' does not serve" if wanted else "no provider serves"
        what = " ".join([pack.model_name, *filter(None, asked if allowed else ())])
        raise ConfigError(
            f"On OpenRouter, {who} {what}. Its providers are: {self.transport.tidy(choices)}."
        )

    def _survey(self) -> None:
        super()._survey()
        self.cache = PromptCache()
        seeds = _takes(self._offer, "seed")
        logprobs = _takes(self._offer, "logprobs") and _takes(self._offer, "top_logprobs")
        schemas = _takes(self._offer, "structured_outputs")
        # With require_parameters, a field that the provider lacks would fail the request.
        if not seeds:
            self._left_out.add("seed")
        if not _takes(self._offer, "max_tokens") and _takes(self._offer, "max_completion_tokens"):
            self._cap_field = "max_completion_tokens"
        if not logprobs:
            self._logprobs.rivals = 0
        self._left_out |= {name for name in NO_EFFECT if not _takes(self._offer, name)}
        capabilities = Capabilities(
            seeds=seeds, streaming=True, logprobs=logprobs, json_schema=schemas
        )
        self.info = replace(self.info, capabilities=capabilities)

    def _choose_sampler(self, found: Survey) -> Sampler:
        sampler = self.pack.sampler
        lacked = {name: None for name in NO_EFFECT if not _takes(self._offer, name)}
        return replace(sampler, **lacked)  # type: ignore[arg-type]

    def _notices(self, found: Survey) -> tuple[str, ...]:
        if self.pack.provider:
            return ()
        if not self._provider:
            return (
                "OpenRouter will use its cheapest provider, which can change unnoticed. "
                "Name one with provider in the pack.",
            )
        provider = self.transport.tidy(self._provider)
        return (
            f"Using {provider}, OpenRouter's cheapest provider of this model today. To keep it, "
            f'and its stored replies, write provider = "{provider}" in the pack.',
        )

    def _own_fields(self, request: Request) -> dict[str, object]:
        routing: dict[str, object] = (
            {"only": [self._provider]} if self._provider else {"sort": "price"}
        )
        if self._variants:
            routing["ignore"] = self._variants
        if self.pack.quantisation:
            routing["quantizations"] = [self.pack.quantisation]
        strict = {"allow_fallbacks": False, "require_parameters": True}
        fields = OPENROUTER_FIELDS | {"provider": routing | strict}
        if self.cache and self.pack.model_name.startswith("anthropic/"):
            marks = self.cache.breakpoints(request.messages)
            fields["messages"] = [
                {"role": turn.role, "content": [as_block(turn.content, marked=at in marks)]}
                for at, turn in enumerate(request.messages)
            ]
        return fields

    def _read(self, data: object) -> Completion | None:
        completion, usage = super()._read(data), dig(data, "usage")
        cost = number_at(usage, "cost")
        if cost is not None and dig(usage, "is_byok"):
            # With the user's own key, `cost` is OpenRouter's fee alone.
            upstream = number_at(usage, "cost_details", "upstream_inference_cost")
            cost = None if upstream is None else cost + upstream
        return completion and replace(completion, dollars=cost)

    @property
    def _prices_cache_writes(self) -> bool:
        return True


def _names(offer: object) -> tuple[str, str]:
    return text_at(offer, "tag").lower().partition("/")[0], text_at(offer, "provider_name").lower()


def _takes(offer: object, field: str) -> bool:
    """Yes, unless there is a list that lacks it."""
    fields = list_at(offer, "supported_parameters")
    return not fields or field in fields


def _writes(offer: object, tokens: int) -> bool:
    return (count_at(offer, "max_completion_tokens") or tokens) >= tokens


def _price(offer: object) -> tuple[float, str]:
    prices = [number_at(offer, "pricing", part) for part in ("prompt", "completion")]
    return sum(math.inf if price is None else price for price in prices), text_at(offer, "tag")

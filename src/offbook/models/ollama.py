"""Ollama's own protocol, which unlike its /v1 routes can set the context and forbid cutting."""

import json
import os
import re
from dataclasses import replace

from offbook.errors import ModelError
from offbook.hashing import digest
from offbook.models.dispatch import Sent
from offbook.models.endpoint import Endpoint, read_endpoint
from offbook.models.events import Assembly
from offbook.models.pack import ModelPack
from offbook.models.reasoning import may_open_block
from offbook.models.seam import Capabilities, ModelInfo, Request
from offbook.models.served import Completion, ServedModel, smaller_context
from offbook.models.templates import turns_accepted
from offbook.models.transport import count_at, dig, list_at, text_at

PORT = 11434
CLOUD_HOST = "ollama.com"
DEFAULT_CONTEXT = 8192
"""Ollama sets memory aside for the whole context, so the model's own may not fit."""

_CLOUD_TAG = re.compile(r":([^:/]*-)?cloud$", re.I)
"""Such a model need not have been pulled, and so may be in no list."""


class OllamaModel(ServedModel):
    _counts_schemas = False

    def __init__(self, pack: ModelPack) -> None:
        endpoint = find_ollama(pack)
        self._root = api_root(endpoint)
        super().__init__(pack, endpoint)

    def _survey(self) -> None:
        pack, look_up, tidy = self.pack, self.transport.look_up, self.transport.tidy
        address = str(self.transport.endpoint.url.with_path(self._root))
        stored = find_model(look_up(f"{self._root}/api/tags").data, pack.model_name)
        shown = look_up(f"{self._root}/api/show", {"model": pack.model_name})
        if stored is None and shown.status == 404 and "model" in shown.message:
            raise ModelError(
                f"Ollama at {address} has no model '{pack.model_name}'. "
                f"See what it has with: ollama list. Fetch it with: ollama pull {pack.model_name}"
            )
        weights = text_at(stored, "digest")
        # A cloud model's digest is only that of a pointer to it.
        weights_known = bool(weights) and not dig(stored, "remote_host")
        in_cloud = (
            dig(stored, "remote_host")
            or _CLOUD_TAG.search(pack.model_name)
            or self.transport.endpoint.url.host == CLOUD_HOST
        )
        self.server_context, source = self._choose_context(shown.data)
        details = {
            "server": "Ollama",
            "address": address,
            "context from": source,
            "build": text_at(look_up(f"{self._root}/api/version").data, "version"),
            "digest": weights,
            "quantisation": text_at(stored, "details", "quantization_level"),
        }
        family = text_at(stored, "details", "family")
        self._starts_in_reasoning = may_open_block("", pack.model_name)
        self.info = ModelInfo(
            name=tidy(text_at(stored, "name") or pack.model_name),
            identity="ollama:" + digest(weights if weights_known else [address, pack.model_name]),
            weights_known=weights_known,
            context_tokens=self.server_context,
            sampler=pack.sampler.filled(),
            turns=pack.turns
            or turns_accepted(text_at(shown.data, "template"), f"{family} {pack.model_name}"),
            exact_tokens=False,
            capabilities=Capabilities(
                seeds=True, streaming=True, logprobs=True, json_schema=not in_cloud
            ),
            details={key: tidy(value) for key, value in details.items() if value},
        )

    def _has_other_weights(self, *, may_have_restarted: bool) -> bool:
        if not self.info.weights_known:
            return False
        try:
            listing = self.transport.look_up(f"{self._root}/api/tags").data
        except ModelError:
            return False
        weights = text_at(find_model(listing, self.pack.model_name), "digest")
        return self.transport.tidy(weights) not in ("", self.info.details["digest"])

    def _choose_context(self, shown: object) -> tuple[int | None, str]:
        architecture = text_at(shown, "model_info", "general.architecture")
        trained = count_at(shown, "model_info", f"{architecture}.context_length")
        if self.pack.context_tokens:
            return smaller_context(self.pack, trained, "the model")
        own = re.search(r"^num_ctx\s+([1-9]\d{0,8})\b", text_at(shown, "parameters"), re.M)
        wanted = (int(own[1]), "the Modelfile") if own else (DEFAULT_CONTEXT, "Offbook's default")
        return (trained, "the model") if trained and trained <= wanted[0] else wanted

    def _write(self, request: Request, cap: int) -> Sent:
        sampler = request.sampler(self.info.sampler)
        body: dict[str, object] = {
            "model": self.pack.model_name,
            "messages": [{"role": turn.role, "content": turn.content} for turn in request.messages],
            "stream": False,
            "truncate": False,
            # Otherwise a reply that fills the context pushes the start of the prompt out.
            "shift": False,
            "options": {
                "num_ctx": self.info.context_tokens,
                "num_predict": cap,
                "seed": request.seed,
                "temperature": sampler.temperature,
                "top_k": sampler.top_k,
                "top_p": sampler.top_p,
                "min_p": sampler.min_p,
            },
            **self._logprobs.fields(request),
        }
        if request.schema:
            body["format"] = json.loads(request.schema)
        return Sent(request, f"{self._root}/api/chat", body, cap)

    def _as_stream(self, sent: Sent) -> Sent:
        return replace(sent, body=sent.body | {"stream": True}, assembly=_Lines())

    def _read(self, data: object) -> Completion | None:
        message = dig(data, "message")
        if not isinstance(message, dict):
            return None
        untold = dig(data, "done") is True and dig(data, "done_reason") is None
        return Completion(
            content=text_at(message, "content")
            if isinstance(message.get("content"), str)
            else None,
            finish=None if untold else text_at(data, "done_reason"),
            model=text_at(data, "model"),
            reasoning=text_at(message, "thinking"),
            prompt_tokens=count_at(data, "prompt_eval_count") or None,
            reply_tokens=count_at(data, "eval_count"),
            tokens=self._logprobs.read(list_at(data, "logprobs")),
        )


class _Lines(Assembly):
    bare_lines = True

    def __init__(self) -> None:
        super().__init__()
        self._last: dict[str, object] = {}
        self._tokens: list[object] = []

    def add(self, event: dict[str, object]) -> None:
        self.reasoning += text_at(event, "message", "thinking")
        self._say(dig(event, "message", "content"))
        self._tokens += list_at(event, "logprobs")
        self._last, self.ended = event, event.get("done") is True

    def answer(self) -> dict[str, object]:
        message = {"content": self.content, "thinking": self.reasoning}
        return self._last | {"message": message, "logprobs": self._tokens}


def find_model(listing: object, name: str) -> object:
    """The entry for `name` in one of Ollama's lists of models, or None."""
    names = (name.lower(), f"{name.lower()}:latest")
    models = list_at(listing, "models")
    return next((model for model in models if text_at(model, "name").lower() in names), None)


def api_root(endpoint: Endpoint) -> str:
    return re.sub(r"/(v1|api(/chat)?)?$", "", endpoint.url.path)


def find_ollama(pack: ModelPack) -> Endpoint:
    """As Ollama's own client reads OLLAMA_HOST, which also tells its server where to listen."""
    source = "The base URL" if pack.base_url else "OLLAMA_HOST"
    address = pack.base_url or os.environ.get("OLLAMA_HOST", "").strip("\"' ")
    address = f"https://{address}" if address == CLOUD_HOST else address
    has_scheme = "://" in address
    if not has_scheme:
        host = f"[{address}]" if address in ("::", "::1") else address
        address = f"http://127.0.0.1{host}" if re.fullmatch(r"(:\d+)?", host) else f"http://{host}"
    endpoint = read_endpoint(address, source, pack.api_key_env)
    url = endpoint.url
    if not has_scheme and url.explicit_port is None:
        url = url.with_port(PORT)
    if url.host in ("0.0.0.0", "::"):
        url = url.with_host("::1" if url.host == "::" else "127.0.0.1")
    return replace(endpoint, url=url)

"""The Gemini Developer API."""

import json
import re
import warnings
from collections.abc import Awaitable
from dataclasses import replace
from typing import Any

import httpx2
from google import genai
from google.genai.client import DebugConfig
from google.genai.types import HttpOptions
from pydantic import BaseModel
from yarl import URL

from offbook.errors import ConfigError
from offbook.models.dispatch import Sent
from offbook.models.endpoint import find_endpoint
from offbook.models.events import Assembly
from offbook.models.failures import Failure, status_of
from offbook.models.native import HOMES
from offbook.models.native.shared import Description, NativeModel, system_and_chat
from offbook.models.native.wire import Wire
from offbook.models.pack import ModelPack, Sampler
from offbook.models.seam import CHECK_TOKENS, Request
from offbook.models.served import Completion
from offbook.models.transport import Response, count_at, dig, fields_at, list_at, number_at, text_at

ROOM_TO_THINK = 1000
"""Under this many output tokens, thinking often leaves none for the reply."""
FIRST_WITH_FIXED_SAMPLER = (3, 6)

_FILTERS = re.compile(
    r"(IMAGE_)?(SAFETY|RECITATION|PROHIBITED_CONTENT)|BLOCKLIST|SPII|LANGUAGE|MODEL_ARMOR|ESCALATION"
)

# A reason that is newer than the SDK makes the trial unscored, and the report says so.
warnings.filterwarnings("ignore", r".* is not a valid \w+$", module=r"google\.genai")
_HOME = HOMES["gemini"]


class GeminiModel(NativeModel):
    service = "Gemini"
    host = _HOME.host
    takes_seeds = True

    def __init__(self, pack: ModelPack) -> None:
        if pack.turns == "any":
            raise ConfigError(
                'Gemini takes no system message in the chat. Take turns = "any" out of the pack.'
            )
        endpoint = find_endpoint(pack, _HOME.url, "GEMINI_API_KEY", _HOME.variable)
        path = endpoint.url.path.rstrip("/")
        version = re.search(r"/(v\d+(alpha|beta)?\d*)$", path)
        self._api_version = version and version[1]
        self._thinks = self._narrows = False
        root = path[: version.start()] if version else path
        super().__init__(pack, replace(endpoint, url=endpoint.url.with_path(root)))

    def _connect(self, wire: Wire, key: str) -> None:
        # Each of these is given so that no variable can turn the SDK to Vertex or to replays.
        self._client = genai.Client(
            vertexai=False,
            api_key=key,
            debug_config=DebugConfig(client_mode=None),
            http_options=HttpOptions(
                base_url=str(self.transport.endpoint.url),
                api_version=self._api_version,
                httpx_async_client=wire.client,
                httpx_client=httpx2.Client(transport=httpx2.BaseTransport(), trust_env=False),
            ),
        )

    def _ask_about_model(self) -> Awaitable[BaseModel]:
        return self._client.aio.models.get(model=self.pack.model_name)

    def _describe(self, data: object) -> Description:
        self._thinks = dig(data, "thinking") is True
        self._lowers_cap = not self._thinks
        name = text_at(data, "name").removeprefix("models/") or self.pack.model_name
        self._narrows = (number_at(data, "top_p") or 1) < 1
        return Description(
            name=name,
            version=text_at(data, "version"),
            input_tokens=count_at(data, "input_token_limit"),
            output_tokens=count_at(data, "output_token_limit"),
            # The service refuses a system instruction for most Gemma models.
            turns="no_system" if name.startswith("gemma") else "alternating",
            sampler=self._undoing_defaults(self.pack.sampler),
            details={"version": text_at(data, "version")},
            notices=self._notices(name, count_at(data, "top_k")),
        )

    def _undoing_defaults(self, sampler: Sampler) -> dict[str, float]:
        """Most models have a top_p of their own, so sending none is not the same as 1."""
        return {"top_p": 1} if self._narrows and sampler.top_p == 1 else {}

    def _notices(self, name: str, own_top_k: int | None) -> tuple[str, ...]:
        sampler, notices = self.pack.sampler, []
        if own_top_k and sampler.top_k == 0:
            notices.append(f"top_k 0 is not sent to {name}, which keeps its own, {own_top_k}.")
        if self._thinks and CHECK_TOKENS < sampler.max_tokens < ROOM_TO_THINK:
            notices.append(
                f"{name} may think before it replies, and that counts towards --max-tokens "
                f"({sampler.max_tokens}). If replies are cut off, raise it to 2,000 or more."
            )
        number = re.match(r"gemini-(\d{1,3})(?:\.(\d{1,3}))?", name)
        generation = (int(number[1]), int(number[2] or 0)) if number else (0, 0)
        if sampler.in_effect() and generation >= FIRST_WITH_FIXED_SAMPLER:
            notices.append(
                "Gemini 3.6 and later are reported to ignore "
                f"{' and '.join(sampler.in_effect())}, which will be sent all the same."
            )
        return tuple(notices)

    def _write(self, request: Request, cap: int) -> Sent:
        def parts(indices: list[int]) -> list[object]:
            return [{"text": request.messages[at].content} for at in indices]

        system, chat = system_and_chat(request.messages)
        sampler = request.sampler(self.info.sampler)
        config: dict[str, object] = {
            "max_output_tokens": cap,
            "seed": request.seed,
            **sampler.in_effect(),
            **self._undoing_defaults(sampler),
            "system_instruction": {"parts": parts(system)} if system else None,
            "thinking_config": {"include_thoughts": True} if self._thinks else None,
            # Either would let the SDK send, and pay for, requests of its own.
            "automatic_function_calling": {"disable": True},
            "automatic_continuation": False,
        }
        if request.schema:
            config["response_mime_type"] = "application/json"
            config["response_json_schema"] = json.loads(request.schema)
        contents = [
            {"role": "model" if role == "assistant" else "user", "parts": parts(turn)}
            for role, turn in chat
        ]
        return Sent(
            request,
            "",
            {"model": self.pack.model_name, "contents": contents, "config": config},
            cap,
        )

    def _as_stream(self, sent: Sent) -> Sent:
        return replace(sent, assembly=_Responses())

    def _ask(self, sent: Sent) -> Awaitable[BaseModel]:
        arguments: dict[str, Any] = sent.body
        return self._client.aio.models.generate_content(**arguments)

    def _read(self, data: object) -> Completion | None:
        candidate, usage = dig(data, "candidates", 0), dig(data, "usage_metadata")
        blocked = text_at(data, "prompt_feedback", "block_reason")
        if candidate is None and not blocked:
            return None
        parts = list_at(candidate, "content", "parts")
        thoughts = [text_at(part, "text") for part in parts if dig(part, "thought")]
        texts = [text_at(part, "text") for part in parts if not dig(part, "thought")]
        finish = text_at(candidate, "finish_reason")
        filtered = f"the reply was stopped for {finish}" if _FILTERS.fullmatch(finish) else ""
        prompt_tokens = count_at(usage, "prompt_token_count") or None
        said = count_at(usage, "candidates_token_count")
        thought = count_at(usage, "thoughts_token_count")
        # A count of zero is left out. Thoughts are counted apart, and billed as output.
        is_counted = said is not None or (prompt_tokens and not any(texts))
        return Completion(
            content="".join(texts) if texts else None,
            finish="length" if finish == "CONTINUATION" else finish,
            model=text_at(data, "model_version"),
            reasoning="\n".join(thoughts),
            refusal=f"the prompt was blocked for {blocked}" if blocked else filtered,
            prompt_tokens=prompt_tokens,
            reply_tokens=(said or 0) + (thought or 0) if is_counted else None,
            cached_tokens=count_at(usage, "cached_content_token_count"),
            reasoning_tokens=thought,
        )

    def _advice_if_fatal(self, response: Response) -> str | None:
        status = text_at(response.data, "error", "status")
        bad_key = status_of(response) == 400 and "api key" in response.message.lower()
        if bad_key or status == "PERMISSION_DENIED":
            return self.transport.endpoint.key_advice
        if status == "FAILED_PRECONDITION":
            return "Check the project's billing, and that Gemini is offered where you are."
        return None

    def _diagnose(self, sent: Sent, response: Response) -> Failure:
        # Google puts the wait in the body, as in "34s".
        waits = (
            number_at(text_at(detail, "retryDelay").removesuffix("s"))
            for detail in list_at(response.data, "error", "details")
        )
        wait = response.retry_after or next(filter(None, waits), None)
        return super()._diagnose(sent, replace(response, retry_after=wait))


class _Responses(Assembly):
    """Each event is a response that holds the next parts, and the counts so far."""

    def __init__(self) -> None:
        super().__init__()
        self._response: dict[str, object] = {}
        self._candidate: dict[str, object] = {}

    def route(self, url: URL) -> URL:
        path = url.path.removesuffix(":generateContent") + ":streamGenerateContent"
        return url.with_path(path, keep_query=True).update_query(alt="sse")

    def add(self, event: dict[str, object]) -> None:
        for part in list_at(event, "candidates", 0, "content", "parts"):
            if dig(part, "thought"):
                self.reasoning += text_at(part, "text")
            else:
                self._say(dig(part, "text"))
        self._response |= fields_at(event)
        self._candidate |= fields_at(event, "candidates", 0)
        blocked = dig(self._response, "promptFeedback", "blockReason")
        self.ended = bool(self._candidate.get("finishReason") or blocked)

    def answer(self) -> dict[str, object]:
        thought = [{"text": self.reasoning, "thought": True}] if self.reasoning else []
        said = [] if self.content is None else [{"text": self.content}]
        candidate = self._candidate | {"content": {"role": "model", "parts": [*thought, *said]}}
        return self._response | {"candidates": [candidate]}

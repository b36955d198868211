"""Anthropic's Messages API."""

import json
import re
from collections.abc import Awaitable
from dataclasses import replace
from typing import Any

from anthropic import AsyncAnthropic, transform_schema
from pydantic import BaseModel

from offbook.errors import ModelError
from offbook.models.caching import as_block
from offbook.models.dispatch import Sent
from offbook.models.endpoint import find_endpoint
from offbook.models.events import Assembly
from offbook.models.failures import status_of
from offbook.models.native import HOMES
from offbook.models.native.shared import Description, NativeModel, system_and_chat
from offbook.models.native.wire import Wire
from offbook.models.pack import ModelPack
from offbook.models.seam import Request
from offbook.models.served import Completion
from offbook.models.transport import Response, count_at, dig, fields_at, list_at, text_at

_OUT_OF_CREDIT = re.compile(r"credit balance|usage limits?\b", re.I)
_HOME = HOMES["anthropic"]


class AnthropicModel(NativeModel):
    service = "Anthropic"
    host = _HOME.host
    takes_seeds = False

    def __init__(self, pack: ModelPack) -> None:
        endpoint = find_endpoint(pack, _HOME.url, "ANTHROPIC_API_KEY", _HOME.variable)
        root = re.sub(r"/(v1(/messages)?)?$", "", endpoint.url.path)
        super().__init__(pack, replace(endpoint, url=endpoint.url.with_path(root)))

    def _connect(self, wire: Wire, key: str) -> None:
        self._client = AsyncAnthropic(
            api_key=key,
            base_url=str(self.transport.endpoint.url),
            http_client=wire.client,
            max_retries=0,
            timeout=None,
            open_telemetry=False,
        )

    def _ask_about_model(self) -> Awaitable[BaseModel]:
        return self._client.models.retrieve(self.pack.model_name)

    def _describe(self, data: object) -> Description:
        name, released = text_at(data, "id"), str(dig(data, "created_at") or "")[:10]
        retires = str(dig(data, "retires_at") or "")[:10]
        if text_at(data, "lifecycle") == "retired":
            raise ModelError(f"Anthropic has retired {self.pack.model_name}. Choose another model.")
        deprecated = f"{name} is deprecated" + (f", and retires on {retires}." if retires else ".")
        return Description(
            name=name,
            version=released,
            # An alias is resolved to its snapshot. A gateway may put anything behind a name.
            pinned=bool(name) and self.transport.endpoint.url.host == self.host,
            input_tokens=count_at(data, "max_input_tokens"),
            output_tokens=count_at(data, "max_tokens"),
            json_schema=dig(data, "capabilities", "structured_outputs", "supported") is not False,
            # The epoch stands for a date that is not known.
            details={"released": "" if released == "1970-01-01" else released},
            notices=(deprecated,) if text_at(data, "lifecycle") == "deprecated" else (),
        )

    def _write(self, request: Request, cap: int) -> Sent:
        messages = request.messages
        marks = self.cache.breakpoints(messages) if self.cache else set()

        def blocks(indices: list[int]) -> list[object]:
            return [as_block(messages[at].content, marked=at in marks) for at in indices]

        system, chat = system_and_chat(messages, system_in_chat=self.info.turns == "any")
        body: dict[str, object] = {
            "model": self.pack.model_name,
            "max_tokens": cap,
            "messages": [{"role": role, "content": blocks(turn)} for role, turn in chat],
            # The SDK has no sampler fields, since only older models take them.
            "extra_body": request.sampler(self.info.sampler).in_effect(),
        }
        if request.schema:
            body["output_config"] = {
                "format": {"type": "json_schema", "schema": _taken(request.schema)}
            }
        return Sent(request, "", body | ({"system": blocks(system)} if system else {}), cap)

    def _as_stream(self, sent: Sent) -> Sent:
        # Beside the SDK's own fields, so that it still expects one whole answer.
        extra = fields_at(sent.body, "extra_body") | {"stream": True}
        return replace(sent, body=sent.body | {"extra_body": extra}, assembly=_MessageEvents())

    def _ask(self, sent: Sent) -> Awaitable[BaseModel]:
        arguments: dict[str, Any] = sent.body
        answer: Awaitable[BaseModel] = self._client.messages.create(**arguments)
        return answer

    def _read(self, data: object) -> Completion | None:
        if not isinstance(dig(data, "content"), list):
            return None
        blocks, usage = list_at(data, "content"), dig(data, "usage")
        texts = [text_at(block, "text") for block in blocks if text_at(block, "type") == "text"]
        kinds = {text_at(block, "type") for block in blocks}
        finish = text_at(data, "stop_reason")
        read = count_at(usage, "cache_read_input_tokens")
        written = count_at(usage, "cache_creation_input_tokens")
        # What was read from the cache or written to it is counted on top of input_tokens.
        fresh = count_at(usage, "input_tokens")
        prompt_tokens = None if fresh is None else fresh + (read or 0) + (written or 0) or None
        reply_tokens = count_at(usage, "output_tokens")
        why = text_at(data, "stop_details", "explanation") or text_at(
            data, "stop_details", "category"
        )
        return Completion(
            content="".join(texts) if texts else None,
            finish="length" if finish == "model_context_window_exceeded" else finish,
            model=text_at(data, "model"),
            reasoning="\n".join(filter(None, (text_at(block, "thinking") for block in blocks))),
            refusal=why if finish == "refusal" else "",
            prompt_tokens=prompt_tokens,
            reply_tokens=reply_tokens if prompt_tokens else reply_tokens or None,
            cached_tokens=read,
            cache_write_tokens=written,
            # Thinking may be withheld, and then only its block shows that there was some.
            reasoning_tokens=count_at(usage, "output_tokens_details", "thinking_tokens")
            or len(kinds & {"thinking", "redacted_thinking"}),
        )

    def _advice_if_fatal(self, response: Response) -> str | None:
        refused = status_of(response) == 400 and _OUT_OF_CREDIT.search(response.message)
        # A limit that Anthropic itself sets comes with the status of a rate limit.
        code = text_at(response.data, "error", "details", "error_code")
        if refused or code == "enforced_spend_limit_reached":
            return "The account has run out of credit, or reached its spending limit."
        if text_at(response.data, "error", "type") == "permission_error":
            return self.transport.endpoint.key_advice
        return None


def _taken(text: str) -> object:
    """The SDK moves the keywords that the service refuses, such as maxItems, into descriptions."""
    schema = json.loads(text)
    try:
        return transform_schema(schema)
    except (ValueError, TypeError, AttributeError):  # Beyond the SDK, so the service decides.
        return schema


class _MessageEvents(Assembly):
    def __init__(self) -> None:
        super().__init__()
        self._message: dict[str, object] = {}
        self._usage: dict[str, object] = {}
        self._thought = False

    def add(self, event: dict[str, object]) -> None:
        match event.get("type"):
            case "message_start":
                self._message = fields_at(event, "message")
                self._usage = fields_at(event, "message", "usage")
            case "content_block_start" | "content_block_delta":
                block = event.get("content_block") or event.get("delta")
                self._thought |= "thinking" in text_at(block, "type")
                self.reasoning += text_at(block, "thinking")
                self._say(dig(block, "text"))
            case "message_delta":
                # Its counts are totals.
                self._message |= fields_at(event, "delta")
                self._usage |= fields_at(event, "usage")
                self.ended = "stop_reason" in self._message
            case "message_stop":
                self.ended = True

    def answer(self) -> dict[str, object]:
        thought = [{"type": "thinking", "thinking": self.reasoning}] if self._thought else []
        said = [] if self.content is None else [{"type": "text", "text": self.content}]
        return self._message | {"content": thought + said, "usage": self._usage}

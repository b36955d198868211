"""Scripted stand-ins for Anthropic's and Gemini's APIs, as strict as their documents are.

A script sees each request in OpenAI's shape, so that the same scripts serve every back end.
`bodies` holds the requests as they came.
"""

import json
import re
from dataclasses import replace
from typing import ClassVar

from tests.support.scripted_server import Answer, ScriptedServer, pieces_of

KEY = "test-key-0123456789abcdef"
_BOUND_REFUSED = re.compile(r'"(m..Length|maxItems|minItems(?!": [01]\b))":')


def tokens_in(text):
    return len(text) // 4 + 1


def _held_to(schema):
    held = {"type": "json_schema", "json_schema": {"schema": schema}}
    return {"response_format": held} if schema else {}


class _Hosted(ScriptedServer):
    """`info` changes the model's description; an Answer is sent in its place."""

    def __init__(self, script=lambda body: "Aye.", *, info=None, context=200_000, key=KEY):
        super().__init__(script)
        self.info = info or {}
        self.context = context
        self.key = key
        self.bodies = []
        self.usages = []
        """Of every answer, in this protocol's own terms."""
        self._cached = set()

    def _fail(self, status, message):
        return self._error(Answer(message, status=status))

    def _describe(self, description):
        info = self.info() if callable(self.info) else self.info
        return self._error(info) if isinstance(info, Answer) else (Answer(), description | info)


class AnthropicServer(_Hosted):
    spec = "anthropic:claude-keeper"
    key_variable = "ANTHROPIC_API_KEY"
    snapshot = "claude-keeper-20260101"
    smallest_cached = 1024
    takes_sampler = False
    _ERRORS: ClassVar = {
        400: "invalid_request_error",
        401: "authentication_error",
        402: "billing_error",
        403: "permission_error",
        404: "not_found_error",
        413: "request_too_large",
        429: "rate_limit_error",
        529: "overloaded_error",
    }

    def _error(self, answer):
        error = {"type": self._ERRORS.get(answer.status, "api_error"), "message": answer.text}
        return answer, {"type": "error", "error": error, "request_id": "req_1"}

    def _answer(self, path, body, headers):
        key = headers["x-api-key"] or (headers["authorization"] or "").removeprefix("Bearer ")
        if self.key and key != self.key:
            return self._fail(401, f"invalid x-api-key {key}")
        if not headers["anthropic-version"]:
            return self._fail(400, "anthropic-version: header is required")
        name = body["model"] if body else path.removeprefix("/v1/models/")
        if name not in ("claude-keeper", self.snapshot) or (body and path != "/v1/messages"):
            return self._fail(404, f"model: {name}")
        if body is None:
            return self._describe(
                {
                    "type": "model",
                    "id": self.snapshot,
                    "display_name": "Keeper",
                    "created_at": "2026-01-01T00:00:00Z",
                    "lifecycle": "active",
                    "max_input_tokens": self.context,
                    "max_tokens": 8192,
                }
            )
        self.bodies.append(body)
        system = [("system", block) for block in body.get("system", [])]
        blocks = system + [(m["role"], block) for m in body["messages"] for block in m["content"]]
        if fault := self._fault(body, blocks):
            return self._fail(400, fault)
        usage, written = self._use_cache(blocks)
        messages = [{"role": role, "content": block["text"]} for role, block in blocks]
        answer = self._chat(
            {"messages": messages, "max_tokens": body["max_tokens"]}
            | _held_to(body.get("output_config", {}).get("format", {}).get("schema"))
        )
        if answer.status != 200:
            return self._error(answer)
        # An entry can be read only once the request that wrote it has been answered.
        self._cached |= written
        thinking = answer.message.get("thinking")
        usage["output_tokens"] = tokens_in(answer.text + (thinking or ""))
        self.usages.append(usage)
        thought = [{"type": "thinking", "thinking": thinking, "signature": "c2ln"}]
        said = [{"type": "text", "text": answer.text}]
        return answer, {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": answer.model or self.snapshot,
            "content": thought * (thinking is not None) + said * bool(answer.text),
            "stop_reason": {"stop": "end_turn", "length": "max_tokens"}.get(
                answer.finish, answer.finish
            ),
            **({"usage": usage} if answer.usage else {}),
        }

    def _events(self, path, body, answer, whole):
        return self._message_events(answer, whole) if body.get("stream") else None

    def _message_events(self, answer, whole):
        usage = whole.get("usage", {})
        begun = {"content": [], "stop_reason": None, "usage": usage | {"output_tokens": 1}}
        yield {"type": "message_start", "message": whole | begun}
        yield {"type": "ping"}
        for index, block in enumerate(whole["content"]):
            kind = block["type"]

            def delta(text, index=index, kind=kind):
                change = {"type": f"{kind}_delta", kind: text}
                return {"type": "content_block_delta", "index": index, "delta": change}

            empty = block | {kind: ""}
            yield {"type": "content_block_start", "index": index, "content_block": empty}
            yield from pieces_of(answer, delta) if kind == "text" else [delta(block[kind])]
            yield {"type": "content_block_stop", "index": index}
        yield {
            "type": "message_delta",
            "delta": {"stop_reason": whole["stop_reason"], "stop_sequence": None},
            "usage": {"input_tokens": None, "output_tokens": usage.get("output_tokens")},
        }
        yield {"type": "message_stop"}

    def _fault(self, body, blocks):
        roles = [message["role"] for message in body["messages"]]
        sampler = body.keys() & {"temperature", "top_k", "top_p"}
        size = sum(tokens_in(block["text"]) for _, block in blocks)
        if (
            unknown := body.keys()
            - {"model", "max_tokens", "messages", "system", "stream", "output_config"}
            - sampler
        ):
            return f"{min(unknown)}: Extra inputs are not permitted"
        if refused := _BOUND_REFUSED.search(json.dumps(body.get("output_config"))):
            return f"output_config.format.schema: property '{refused[1]}' is not supported"
        if sampler and not self.takes_sampler:
            return f"`{min(sampler)}` is deprecated for this model."
        if roles != ["user", "assistant"] * (len(roles) // 2) + ["user"]:
            return 'messages: roles must alternate between "user" and "assistant"'
        if not all(block["text"].strip() for _, block in blocks):
            return "messages: text content blocks must contain non-whitespace text"
        if sum("cache_control" in block for _, block in blocks) > 4:
            return "A maximum of 4 blocks with cache_control may be provided."
        if size > self.context:
            return f"prompt is too long: {size} tokens > {self.context} maximum"
        return None

    def _use_cache(self, blocks):
        """A mark writes the prefix that it ends, and finds one that ends up to 20 blocks before."""
        said = [(role, block["text"]) for role, block in blocks]

        def size(end):
            return sum(tokens_in(text) for _, text in said[:end])

        marks = [end for end, (_, block) in enumerate(blocks, 1) if "cache_control" in block]
        marks = [end for end in marks if size(end) >= self.smallest_cached]
        near = [end for mark in marks for end in range(max(mark - 19, 1), mark + 1)]
        read = size(max((end for end in near if tuple(said[:end]) in self._cached), default=0))
        marked = size(max(marks, default=0))
        usage = {
            "input_tokens": size(len(said)) - marked,
            "cache_read_input_tokens": read,
            "cache_creation_input_tokens": marked - read,
        }
        return usage, {tuple(said[:end]) for end in marks}


class GeminiServer(_Hosted):
    spec = "gemini:gemini-3.5-keeper"
    key_variable = "GEMINI_API_KEY"
    snapshot = "gemini-3.5-keeper"
    smallest_cached = 2048
    _ERRORS: ClassVar = {
        400: "INVALID_ARGUMENT",
        403: "PERMISSION_DENIED",
        404: "NOT_FOUND",
        429: "RESOURCE_EXHAUSTED",
        503: "UNAVAILABLE",
    }

    def _error(self, answer):
        error = {"code": answer.status, "message": answer.text}
        error["status"] = self._ERRORS.get(answer.status, "INTERNAL")
        if wait := answer.headers.get("Retry-After"):
            kind = "type.googleapis.com/google.rpc.RetryInfo"
            error["details"] = [{"@type": kind, "retryDelay": f"{wait}s"}]
        return replace(answer, headers={}), {"error": error}

    def _answer(self, path, body, headers):
        if headers["authorization"]:
            return self._fail(401, "Expected OAuth 2 access token.")
        if self.key and headers["x-goog-api-key"] != self.key:
            return self._fail(400, "API key not valid. Please pass a valid API key.")
        route = re.fullmatch(r"/v1(?:beta)?/models/([^:]+)(:(streamG|g)enerateContent)?", path)
        if not route or route[1] != self.snapshot:
            return self._fail(404, f"{path} is not found, or is not supported.")
        if body is None:
            return self._describe(
                {
                    "name": f"models/{self.snapshot}",
                    "version": "001",
                    "inputTokenLimit": self.context,
                    "outputTokenLimit": 8192,
                    "temperature": 1,
                    "topP": 0.95,
                    "topK": 64,
                    "supportedGenerationMethods": ["generateContent"],
                }
            )
        self.bodies.append(body)
        system = body.get("systemInstruction", {"parts": []}) | {"role": "system"}
        messages = [
            {"role": turn["role"].replace("model", "assistant"), "content": part["text"]}
            for turn in (system, *body["contents"])
            for part in turn["parts"]
        ]
        if fault := self._fault(body, messages):
            return self._fail(400, fault)
        config = body["generationConfig"]
        prefixes = [json.dumps(messages[:end]) for end in range(len(messages) + 1)]
        found = max((end for end, p in enumerate(prefixes) if p in self._cached), default=0)
        answer = self._chat(
            {"messages": messages, "max_tokens": config["maxOutputTokens"], "seed": config["seed"]}
            | _held_to(config.get("responseJsonSchema"))
        )
        if answer.status != 200:
            return self._error(answer)
        self._cached.update(prefixes)
        return answer, self._response(answer, messages, _size(messages[:found]), config)

    def _events(self, path, body, answer, whole):
        return self._responses(answer, whole) if path.endswith(":streamGenerateContent") else None

    def _responses(self, answer, whole):
        def response(part):
            content = {"role": "model", "parts": [part]}
            return {"modelVersion": whole["modelVersion"], "candidates": [{"content": content}]}

        for candidate in whole.get("candidates", ()):
            parts = candidate["content"].pop("parts", ())
            yield from (response(part) for part in parts if part.get("thought"))
            yield from pieces_of(answer, lambda text: response({"text": text}))
        yield whole

    def _fault(self, body, messages):
        roles = [turn["role"] for turn in body["contents"]]
        if roles != ["user", "model"] * (len(roles) // 2) + ["user"]:
            return "Please ensure that multiturn requests alternate between user and model."
        if not all(message["content"] for message in messages):
            return "Unable to submit request because it must have a text parameter."
        config = body["generationConfig"]
        if "responseJsonSchema" in config and config.get("responseMimeType") != "application/json":
            return "A response schema needs the mime type application/json."
        if not 0 <= body["generationConfig"].get("temperature", 1) <= 2:
            return "generation_config.temperature: temperature must be in the range [0.0, 2.0]."
        if _size(messages) > self.context:
            return (
                f"The input token count ({_size(messages)}) exceeds the maximum number of tokens "
                f"allowed ({self.context})."
            )
        return None

    def _response(self, answer, messages, cached, config):
        thinking = answer.message.get("thinking", "")
        counts = {
            "promptTokenCount": _size(messages),
            "cachedContentTokenCount": cached * (cached >= self.smallest_cached),
            "candidatesTokenCount": answer.text and tokens_in(answer.text),
            "thoughtsTokenCount": thinking and tokens_in(thinking),
        }
        usage = {name: count for name, count in counts.items() if count}
        self.usages.append(usage)
        response = {"modelVersion": answer.model or self.snapshot}
        response |= {"usageMetadata": usage} if answer.usage else {}
        if "blockReason" in answer.message:
            return response | {"promptFeedback": answer.message}
        shown = bool(thinking and config.get("thinkingConfig"))
        parts = [{"text": thinking, "thought": True}] * shown
        parts += [{"text": answer.text}] * bool(answer.text)
        reason = {"stop": "STOP", "length": "MAX_TOKENS"}.get(answer.finish, answer.finish)
        candidate = {
            "content": {"role": "model", **({"parts": parts} if parts else {})},
            **({"finishReason": reason} if reason else {}),
            **answer.message.get("candidate", {}),
        }
        return response | {"candidates": [candidate]}


def _size(messages):
    return sum(tokens_in(message["content"]) for message in messages)

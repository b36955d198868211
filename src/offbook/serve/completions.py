"""Writing an answer in OpenAI's chat protocol."""

import json
import secrets
import time

from offbook.models.seam import Reply

DONE = b"data: [DONE]\n\n"

_FINISH_REASONS = {"length": "length", "filtered": "content_filter"}


class Completion:
    def __init__(self, model: str) -> None:
        self._head = {
            "id": f"chatcmpl-{secrets.token_hex(12)}",
            "created": int(time.time()),
            "model": model,
        }

    def whole(self, reply: Reply, extra: dict[str, object]) -> dict[str, object]:
        message = {"role": "assistant", "content": reply.text, "refusal": None}
        choices = [_choice(reply, message=message)]
        fields = {"object": "chat.completion", "choices": choices, "usage": _usage(reply)}
        return self._head | fields | extra

    def opening(self, extra: dict[str, object]) -> bytes:
        delta = {"role": "assistant", "content": ""}
        return self._chunk(choices=[_choice(None, delta=delta)], **extra)

    def piece(self, text: str) -> bytes:
        return self._chunk(choices=[_choice(None, delta={"content": text})])

    def ending(self, reply: Reply, *, with_usage: bool) -> bytes:
        usage = self._chunk(choices=[], usage=_usage(reply)) if with_usage else b""
        return self._chunk(choices=[_choice(reply, delta={})]) + usage + DONE

    def _chunk(self, **fields: object) -> bytes:
        return event(self._head | {"object": "chat.completion.chunk"} | fields)


def event(fields: dict[str, object]) -> bytes:
    return f"data: {json.dumps(fields)}\n\n".encode()


def _choice(reply: Reply | None, **content: object) -> dict[str, object]:
    finish = reply and _FINISH_REASONS.get(reply.finish, "stop")
    return {"index": 0, **content, "logprobs": None, "finish_reason": finish}


def _usage(reply: Reply) -> dict[str, object] | None:
    """None where the back end did not count: a guess would be billed on."""
    if reply.prompt_tokens is None or reply.reply_tokens is None:
        return None
    usage: dict[str, object] = {
        "prompt_tokens": reply.prompt_tokens,
        "completion_tokens": reply.reply_tokens,
        "total_tokens": reply.prompt_tokens + reply.reply_tokens,
    }
    if reply.cached_tokens is not None:
        usage["prompt_tokens_details"] = {"cached_tokens": reply.cached_tokens}
    return usage

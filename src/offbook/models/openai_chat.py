"""Reading an answer in OpenAI's chat protocol, as its many imitators write it."""

from offbook.models.events import Assembly
from offbook.models.served import Completion
from offbook.models.transport import count_at, dig, list_at, text_at


class CompletionReader:
    def __init__(self) -> None:
        self._counts_cached_apart = False

    def read(self, data: object) -> Completion | None:
        choice = dig(data, "choices", 0)
        message = dig(choice, "message")
        finish = text_at(choice, "finish_reason")
        if not isinstance(message, dict) and finish != "content_filter":
            return None
        usage = dig(data, "usage")
        prompt_tokens, cached_tokens = self._prompt_tokens(usage)
        reply_tokens = count_at(usage, "completion_tokens")
        has_content = isinstance(dig(message, "content"), str | list)
        return Completion(
            content=text_at(message, "content") + _parts(message, "text") if has_content else None,
            finish=finish if isinstance(choice, dict) and "finish_reason" in choice else None,
            model=text_at(data, "model"),
            reasoning=_reasoning(message),
            refusal=_refusal(message),
            prompt_tokens=prompt_tokens,
            # Usage that is all zeros is a placeholder.
            reply_tokens=reply_tokens if prompt_tokens else reply_tokens or None,
            cached_tokens=cached_tokens,
            cache_write_tokens=count_at(usage, "prompt_tokens_details", "cache_write_tokens")
            or count_at(usage, "cache_creation_input_tokens"),
            reasoning_tokens=count_at(usage, "completion_tokens_details", "reasoning_tokens"),
        )

    def _prompt_tokens(self, usage: object) -> tuple[int | None, int | None]:
        """(the whole prompt, the part of it that was cached)."""
        counted = count_at(usage, "prompt_tokens")
        cached = count_at(usage, "prompt_tokens_details", "cached_tokens")
        if counted is None:
            return None, cached
        written = count_at(usage, "cache_creation_input_tokens") or 0
        if cached is None:
            cached = count_at(usage, "cache_read_input_tokens")
        # OpenAI counts cached tokens within the prompt's; some gateways count them on top.
        self._counts_cached_apart |= (cached or 0) + written > counted
        if self._counts_cached_apart:
            counted += (cached or 0) + written
        return counted or None, cached


class ChatChunks(Assembly):
    def __init__(self) -> None:
        super().__init__()
        self._refusal = ""
        self._tokens: list[object] = []
        self._top: dict[str, object] = {}
        self._choice: dict[str, object] = {}

    def add(self, event: dict[str, object]) -> None:
        choice = dig(event, "choices", 0)
        delta = dig(choice, "delta") or dig(choice, "message")
        self.reasoning += _reasoning(delta)
        self._say(_parts(delta, "text") or dig(delta, "content"))
        self._refusal += _refusal(delta)
        self._tokens += list_at(choice, "logprobs", "content")
        self._top |= {name: event[name] for name in ("model", "usage") if event.get(name)}
        self._choice |= {n: dig(choice, n) for n in ("finish_reason", "error") if dig(choice, n)}
        self.ended = bool(self._choice)

    def answer(self) -> dict[str, object]:
        message = {"content": self.content, "reasoning": self.reasoning, "refusal": self._refusal}
        choice = self._choice | {"message": message, "logprobs": {"content": self._tokens}}
        return self._top | {"choices": [choice]}


def cut_off_answer(cap: int) -> dict[str, object]:
    """One whose whole cap was spent with nothing to show."""
    choice = {"message": {"content": ""}, "finish_reason": "length"}
    return {"choices": [choice], "usage": {"completion_tokens": cap}}


def _reasoning(message: object) -> str:
    return (
        text_at(message, "reasoning_content")
        or text_at(message, "reasoning")
        or _parts(message, "thinking")
    )


def _refusal(message: object) -> str:
    return text_at(message, "refusal") or _parts(message, "refusal")


def _parts(message: object, kind: str) -> str:
    """The text of one kind in content that is a list of parts."""
    return "".join(
        text_at(part, kind) or "".join(text_at(inner, "text") for inner in list_at(part, kind))
        for part in list_at(message, "content")
        if text_at(part, "type") == kind
    )

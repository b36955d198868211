"""Reading a request in OpenAI's chat protocol."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from offbook import limits
from offbook.character.document import field_path, safe_text
from offbook.errors import InputError
from offbook.files import decode
from offbook.models.seam import Message
from offbook.models.transport import dig, list_at
from offbook.parsing import parse_json
from offbook.serve.refusal import RefusalError

_TOOLS = "A character calls no tools."
_TEXT_ONLY = "A character reads and writes only text."

_UNSUPPORTED: dict[str, tuple[Callable[[Any], object], str]] = {
    "n": (lambda n: n != 1, "Each request gets one reply. Send several requests."),
    "tools": (bool, _TOOLS),
    "functions": (bool, _TOOLS),
    "web_search_options": (lambda _: True, _TOOLS),
    "audio": (bool, _TEXT_ONLY),
    "modalities": (lambda kinds: kinds != ["text"], _TEXT_ONLY),
    "response_format": (lambda shape: dig(shape, "type") != "text", "A reply is free text."),
    "logprobs": (bool, "A reply comes with no log-probabilities."),
}
"""Ignoring one of these would give the client something other than what it relies on."""


def _as_text(value: object) -> object:
    return safe_text(value) if isinstance(value, str) else value


def _joined(content: object) -> object:
    if not isinstance(content, list):
        return _as_text(content)
    texts = [dig(part, "text") or dig(part, "refusal") or "" for part in content]
    strings = [text for text in texts if isinstance(text, str)]
    return safe_text("\n".join(strings)) if strings == texts else content


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


_Label = Annotated[str, Field(max_length=limits.LABEL_CHARS), BeforeValidator(_as_text)]
_Stops = Annotated[list[_Label], Field(max_length=limits.CHAT_STOPS), BeforeValidator(_listed)]
_Tokens = Annotated[int, Field(ge=1)]


class _Said(BaseModel):
    role: Literal["system", "developer", "user", "assistant"]
    content: Annotated[str, BeforeValidator(_joined)]


class _StreamOptions(BaseModel):
    include_usage: bool | None = None


class Ask(BaseModel):
    model_config = ConfigDict(extra="allow", allow_inf_nan=False)

    messages: Annotated[list[_Said], Field(min_length=1, max_length=limits.CHAT_MESSAGES)]
    stream: bool = False
    stream_options: _StreamOptions = _StreamOptions()
    seed: int | None = None
    max_tokens: _Tokens | None = None
    max_completion_tokens: _Tokens | None = None
    temperature: Annotated[float, Field(ge=0, le=2)] | None = None
    top_p: Annotated[float, Field(ge=0, le=1)] | None = None
    stop: _Stops = []
    user: _Label = ""
    safety_identifier: _Label = ""
    show_retrieved: bool = False

    @property
    def history(self) -> list[Message]:
        return [
            Message("system" if said.role == "developer" else said.role, said.content)
            for said in self.messages
        ]

    @property
    def unknown_fields(self) -> list[str]:
        extra = self.model_extra or {}
        return [name for name in extra if extra[name] and name not in ("model", *_UNSUPPORTED)]


def read_ask(body: bytes) -> Ask:
    try:
        fields = parse_json(decode(body, "The request"), "The request")
    except InputError as error:
        raise RefusalError(400, "invalid_json", str(error)) from None
    if not isinstance(fields, dict):
        raise RefusalError(400, "invalid_json", "The request must be a JSON object with messages.")
    fields = {name: value for name, value in fields.items() if value is not None}
    _refuse_unsupported(fields)
    try:
        ask = Ask.model_validate(fields)
    except ValidationError as error:
        fault = error.errors()[0]
        place = field_path(fault["loc"])
        problem = "Input should be an object" if fault["type"] == "model_type" else fault["msg"]
        raise RefusalError(400, "invalid_value", f"{place}: {problem}.", place) from None
    spoken = [said.role for said in ask.messages if said.role in ("user", "assistant")]
    if spoken[-1:] != ["user"]:
        message = "messages: The last turn must be the user's, for the character to answer."
        raise RefusalError(400, "invalid_value", message, "messages")
    return ask


def _refuse_unsupported(fields: dict[str, object]) -> None:
    def refusal(place: str, why: str) -> RefusalError:
        return RefusalError(400, "unsupported_value", f"{place} is not supported. {why}", place)

    for name, (is_used, why) in _UNSUPPORTED.items():
        if name in fields and is_used(fields[name]):
            raise refusal(name, why)
    for at, message in enumerate(list_at(fields, "messages")):
        calls = dig(message, "tool_calls") or dig(message, "function_call")
        if calls or dig(message, "role") in ("tool", "function"):
            raise refusal(f"messages[{at}]", _TOOLS)
        for number, part in enumerate(list_at(message, "content")):
            if dig(part, "type") not in ("text", "input_text", "output_text", "refusal"):
                raise refusal(f"messages[{at}].content[{number}]", _TEXT_ONLY)

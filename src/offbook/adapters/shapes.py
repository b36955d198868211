"""What an adapter is given, and the reading of what it gives. Both kinds share these."""

from dataclasses import asdict, dataclass

from offbook import limits
from offbook.character.document import safe_text
from offbook.conversation.app import Answer, Opening
from offbook.conversation.scene import scene_seed
from offbook.models.reasoning import split_reasoning
from offbook.models.seam import Finish, Message, Reply, Role
from offbook.prompt.apps import APPS
from offbook.prompt.card_text import CardText

_FINISHES: dict[str, Finish] = {
    "stop": "stop",
    "length": "length",
    "filtered": "filtered",
    "content_filter": "filtered",
}
_ROLES: dict[str, Role] = {
    "system": "system",
    "developer": "system",
    "user": "user",
    "assistant": "assistant",
}
_KINDS = {
    type(None): "nothing",
    bool: "true or false",
    int: "a number",
    float: "a number",
    str: "text",
    list: "a list",
    dict: "an object",
}
_MOST_COUNTED = 2**50


class ShapeError(Exception):
    """Its message follows the name of the call."""


@dataclass(frozen=True, slots=True)
class Description:
    name: str | None
    version: str | None
    accepts_history: bool
    concurrency: int


def start_arguments(opening: Opening) -> dict[str, object]:
    character = opening.character
    text = CardText(
        character,
        (),
        app=APPS["plain"],
        user=opening.user,
        greeting=opening.greeting,
        seed=scene_seed(opening.seed),
    )
    return {
        "character": character.model_dump(
            mode="json", by_alias=True, exclude={"cartridge", "envelope"}
        ),
        "user": opening.user,
        "greeting": text.greeting,
        "seed": opening.seed,
        "history": [asdict(message) for message in opening.history],
    }


def read_description(value: object) -> Description:
    fields = value if isinstance(value, dict) else {}
    concurrency = _count(fields.get("concurrency"), "concurrency")
    if concurrency is not None and not 1 <= concurrency <= limits.CONCURRENCY:
        raise ShapeError(f"gave concurrency {concurrency}. Give 1 to {limits.CONCURRENCY}")
    accepts = fields.get("accepts_history")
    if not isinstance(accepts, bool | None):
        raise ShapeError(f"gave {_kind(accepts)} as accepts_history. Give true or false")
    return Description(
        _label(fields.get("name"), "name"),
        read_version(fields.get("version")),
        bool(accepts),
        concurrency or 1,
    )


def read_version(value: object) -> str | None:
    # Not a fraction, since 1.10 would be taken for 1.1.
    return _label(str(value) if type(value) is int else value, "version")


def read_session(value: object) -> str:
    if not (isinstance(value, str) and value and value.isprintable()):
        given = "a blank or unprintable name" if isinstance(value, str) else _kind(value)
        raise ShapeError(f"gave {given}. Give the new session's name, as text")
    if len(value) > limits.LABEL_CHARS:
        raise ShapeError(f"gave a name of over {limits.LABEL_CHARS:,} characters. Shorten it")
    return value


def read_exchanges(value: object) -> int | None:
    return None if value is True else _count(value, "the number of exchanges")


def read_answer(value: object, seconds: float) -> Answer:
    fields = {"text": value} if isinstance(value, str) else value
    if not isinstance(fields, dict):
        raise ShapeError(f"gave {_kind(value)}. Give the reply as text, or an object with `text`")
    finish = _FINISHES.get(str(fields.get("finish") or "stop"))
    if finish is None:
        raise ShapeError(
            f"gave {fields['finish']!r:.40} as finish. Give stop, length or filtered, or nothing"
        )
    output = fields.get("text")
    if output is None and finish != "stop":
        output = ""
    if not isinstance(output, str):
        raise ShapeError(f"gave {_kind(output)} as `text`. Give the reply there, as text")
    usage = fields.get("usage") or {}
    if not isinstance(usage, dict):
        raise ShapeError(f"gave {_kind(usage)} as usage. Give prompt_tokens and completion_tokens")
    text, reasoning = split_reasoning(safe_text(output))
    reply = Reply(
        text,
        finish,
        reasoning,
        problem="the app withheld it" if finish == "filtered" else "",
        prompt_tokens=_count(usage.get("prompt_tokens"), "prompt_tokens"),
        reply_tokens=_count(usage.get("completion_tokens"), "completion_tokens"),
        seconds=seconds,
    )
    return Answer(reply, _prompt(fields.get("prompt")))


def _prompt(value: object) -> tuple[Message, ...] | None:
    match value:
        case None | [] | "":
            return None
        case str():
            return (Message("user", safe_text(value)),)
        case list():
            return tuple(map(_message, value))
    raise ShapeError(f"gave {_kind(value)} as prompt. Give a list of messages, or text")


def _message(value: object) -> Message:
    match value:
        case {"role": str(role), "content": str(content)} if role in _ROLES:
            return Message(_ROLES[role], safe_text(content))
    raise ShapeError(
        "gave a prompt with something that is not a message. Give each a `role` (system, user or "
        "assistant) and `content` as text"
    )


def _label(value: object, what: str) -> str | None:
    if not isinstance(value, str | None):
        raise ShapeError(f"gave {_kind(value)} as {what}. Give text")
    label = (value or "").strip()
    if len(label) > limits.LABEL_CHARS or not label.isprintable():
        raise ShapeError(
            f"gave a {what} that is not one line of up to {limits.LABEL_CHARS:,} characters. "
            "Shorten it, or give a hash"
        )
    return label or None


def _count(value: object, what: str) -> int | None:
    if value is None:
        return None
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise ShapeError(f"gave {_kind(value)} as {what}. Give a whole number, or nothing")
    if not 0 <= value < _MOST_COUNTED or value % 1:
        raise ShapeError(f"gave {value!r:.30} as {what}. Give a whole number, 0 or more")
    return int(value)


def _kind(value: object) -> str:
    return _KINDS[type(value)]

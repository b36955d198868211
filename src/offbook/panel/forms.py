"""The shape of an answer: a schema for the back end, a sketch for the prompt, and its reading."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pydantic_core import from_json

from offbook.models.seam import Message, Reply, Request
from offbook.panel.seats import Seat
from offbook.panel.work import Ask, Work
from offbook.text import count_words


@dataclass(frozen=True, slots=True)
class Text:
    hint: str
    most: int = 200
    """Characters."""
    among: tuple[str, ...] = ()
    """All that a constrained model may write. Whatever comes back must still be verified."""


@dataclass(frozen=True, slots=True)
class OneOf:
    words: tuple[str, ...]
    """In lower case."""


@dataclass(frozen=True, slots=True)
class Several:
    item: "Shape"
    most: int
    least: int = 0


Form = Mapping[str, "Shape"]
Shape = Text | OneOf | Several | Form


@dataclass(frozen=True, slots=True)
class Filled:
    fields: dict[str, Any] | None
    """As the form has them; None if there is no such answer."""
    problem: str = ""
    """Why there is none, or why it is not whole, as in "was cut off"."""
    failed: bool = False
    """Whether the request failed, rather than the answer."""
    malformed: int = 0
    """Records in lists that were left out."""


def fill(
    seat: Seat, form: Form, *, system: str, user: str, seed: int, steady: bool = False
) -> Work[Filled]:
    """One reply. `steady` takes a local model's likeliest answer, as suits a classification."""
    request = Request(
        _messages(seat, system, f"{user}\n\n{_shape_for(seat, form)}"),
        seed,
        max_tokens=seat.reply_tokens,
        temperature=0 if steady and seat.local else None,
        schema=json.dumps(_schema(form)),
    )
    (reply,) = yield [Ask(seat.asker, request)]
    return read_answer(reply, form)


def asking_for(form: Form) -> str:
    return f"Answer with one JSON object of this shape:\n{json.dumps(_sketch(form))}"


def read_answer(reply: Reply, form: Form) -> Filled:
    """What is whole in a reply that was cut off is kept."""
    cut = "was cut off; raise max_tokens" if reply.finish == "length" else ""
    if reply.fault:
        return Filled(None, cut or reply.fault, failed=reply.finish not in ("stop", "length"))
    reading = _Reading()
    fields = reading.of(_object_in(reply.text, partial=bool(cut)), form)
    if fields is None:
        return Filled(None, cut or "was not the JSON that was asked for")
    return Filled(fields, cut, malformed=reading.malformed)


def _shape_for(seat: Seat, form: Form) -> str:
    """Tiny models copy a sketch in place of answering, but a server may ignore the schema."""
    return "Answer in JSON." if seat.pack.backend == "hf" else asking_for(form)


def _messages(seat: Seat, system: str, user: str) -> tuple[Message, ...]:
    if seat.model.info.turns == "no_system":
        return (Message("user", f"{system}\n\n{user}"),)
    return Message("system", system), Message("user", user)


def _schema(shape: Shape) -> dict[str, object]:
    match shape:
        case Text(among=()):
            return {"type": "string", "minLength": 1, "maxLength": shape.most}
        case Text(among=words) | OneOf(words):
            return {"type": "string", "enum": list(words)}
        case Several(item, most, least):
            return {"type": "array", "items": _schema(item), "minItems": least, "maxItems": most}
    return {
        "type": "object",
        "properties": {name: _schema(each) for name, each in shape.items()},
        "required": list(shape),
        "additionalProperties": False,
    }


def _sketch(shape: Shape) -> object:
    match shape:
        case Text(hint):
            return hint
        case OneOf(words):
            return " | ".join(words)
        case Several(item):
            return [_sketch(item)]
    return {name: _sketch(each) for name, each in shape.items()}


def _object_in(text: str, *, partial: bool) -> object:
    """An unconstrained model may put words or a code fence around it."""
    start = max(text.find("{"), 0)
    try:
        return from_json(
            text[start : None if partial else text.rfind("}") + 1], allow_partial=partial
        )
    except ValueError:
        return None


class _Reading:
    def __init__(self) -> None:
        self.malformed = 0

    def of(self, value: object, shape: Shape) -> Any:
        """None if the value does not have the shape."""
        match shape, value:
            case Text(hint), str(text):
                # Small models copy the sketch, or write its punctuation.
                return text.strip() if count_words(text) and text.strip() != hint else None
            case OneOf(words), str(text):
                word = "_".join(text.lower().split())
                return word if word in words else None
            case Several(item), list(values):
                items = [self.of(each, item) for each in values]
                self.malformed += items.count(None) * isinstance(item, Mapping)
                return [each for each in items if each is not None]
            case Mapping(), dict(given):
                # Only the first list must be there: a later one may be left out for being empty.
                later = [name for name in list(shape)[1:] if isinstance(shape[name], Several)]
                given = {name: [] for name in later} | given
                fields = {name: self.of(given.get(name), each) for name, each in shape.items()}
                return None if None in fields.values() else fields
        return None

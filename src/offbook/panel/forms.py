"""The shape of an answer: a schema for the back end, a sketch for the prompt, and its reading."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import regex
from pydantic_core import from_json

from offbook.models.seam import Message, Reply, Request
from offbook.panel.seats import Seat
from offbook.panel.work import Ask, Work
from offbook.text import count_words

_OPENING = regex.compile(r'\{\s*"')
_CONTROL = regex.compile(r"[\x00-\x1f]")
_OBJECTS_TRIED = 50
_CUT = "was cut off; raise max_tokens"
_CUT_BY_CONTEXT = "was cut off at a quarter of the context; use a longer context"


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
    also: tuple[tuple[str, str], ...] = ()
    """Other words that an unconstrained model may write, each with the one that it means."""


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
    """Records that were left out of the form's first field."""


def fill(
    seat: Seat, form: Form, *, system: str, user: str, seed: int, steady: bool = False
) -> Work[Filled]:
    """One reply. `steady` takes a local model's likeliest answer, as suits a classification."""
    shape = asking_for(form) if seat.is_shown_a_sketch else "Answer in JSON."
    request = Request(
        _messages(seat, system, f"{user}\n\n{shape}"),
        seed,
        max_tokens=seat.reply_tokens,
        temperature=0 if steady and seat.local else None,
        schema=json.dumps(_schema(form)),
    )
    (reply,) = yield [Ask(seat.asker, request)]
    filled = read_answer(reply, form)
    if filled.problem == _CUT and seat.reply_tokens < seat.model.info.sampler.max_tokens:
        return replace(filled, problem=_CUT_BY_CONTEXT)
    return filled


def meaning(**others: str) -> tuple[tuple[str, str], ...]:
    """For `OneOf.also`: each word's others, with spaces between them and none inside."""
    return tuple((other, word) for word, said in others.items() for other in said.split())


def asking_for(form: Form) -> str:
    return f"Answer with one JSON object of this shape:\n{json.dumps(_sketch(form))}"


def read_answer(reply: Reply, form: Form) -> Filled:
    """What is whole in a reply that was cut off is kept."""
    cut = _CUT if reply.finish == "length" else ""
    if reply.fault:
        return Filled(None, cut or reply.fault, failed=reply.finish not in ("stop", "length"))
    answers = [
        Filled(fields, cut, malformed=_left_out(given, fields))
        for given in islice(_objects_in(reply.text, partial=bool(cut)), _OBJECTS_TRIED)
        if (fields := _read(given, form)) is not None
    ]
    if not answers:
        return Filled(None, cut or "was not the JSON that was asked for")
    if any(each != answers[0] for each in answers):
        return Filled(None, cut or "held several answers that differ")
    return answers[0]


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


def _objects_in(text: str, *, partial: bool) -> Iterator[dict[str, object]]:
    """An unconstrained model may put words or a code fence around it, and braces among those."""
    end = 0
    while opening := _OPENING.search(text, end):
        start = opening.start()
        try:
            _, end = json.JSONDecoder(strict=False).raw_decode(text, start)
        except (ValueError, RecursionError):
            end = len(text)  # What follows is inside a broken object, and no answer by itself.
        # Unlike json, this reads half an object, and refuses a lone surrogate.
        written = _CONTROL.sub(" ", text[start:end])
        try:
            yield from_json(written, allow_partial=partial)
        except ValueError:
            return


def _read(value: object, shape: Shape) -> Any:
    """None if the value does not have the shape."""
    match shape, value:
        case Text(hint), str(text):
            # Small models copy the sketch, or write its punctuation.
            return text.strip() if count_words(text) and text.strip() != hint else None
        case OneOf(words, also), str(text):
            return ({_key(word): word for word in words} | dict(also)).get(_key(text))
        case Several(item), list(values):
            return [each for value in values if (each := _read(value, item)) is not None]
        case Mapping(), dict(given):
            said = {_key(name): each for name, each in given.items()}
            fields = {name: _read(said.get(_key(name)), each) for name, each in shape.items()}
            # Only the first list must be there: a later one may be left out, null or one item.
            for name in list(shape)[1:]:
                if isinstance(shape[name], Several) and fields[name] is None:
                    fields[name] = _read([said.get(_key(name))], shape[name])
            return None if None in fields.values() else fields
    return None


def _left_out(given: Mapping[str, object], fields: Mapping[str, Any]) -> int:
    name, kept = next(iter(fields.items()))
    said = {_key(each): value for each, value in given.items()}[_key(name)]
    return len(said) - len(kept) if isinstance(said, list) else 0


def _key(written: str) -> str:
    """`Open questions`, `openQuestions` and `open_questions` are one."""
    return "".join(filter(str.isalnum, written)).lower()

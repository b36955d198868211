"""Offbook's own card. Unlike an import it is read strictly, since a slip here is the author's."""

from functools import reduce
from operator import getitem
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic.alias_generators import to_camel
from pydantic_core import ErrorDetails

from offbook.character import InvalidCardError
from offbook.character.document import Document, Fields, Location
from offbook.character.identity import id_from_name
from offbook.character.problems import complaint, nearest
from offbook.character.schema import (
    SCHEMA_VERSION,
    Character,
    DepthNote,
    Envelope,
    Lorebook,
    LoreEntry,
    TokenOwnership,
)
from offbook.errors import CardError

_PARTS: dict[object, type[BaseModel]] = {
    "lore": Lorebook,
    "entries": LoreEntry,
    "depthNote": DepthNote,
    "tokenOwnership": TokenOwnership,
    "envelope": Envelope,
}
_NUMBERINGS = [("version",), ("tokenOwnership", "chainId"), ("tokenOwnership", "tokenId")]
_OWN_FIELDS = {"lore", "depthNote", "voiceId", "creatorAddress", "tokenOwnership"}
_ELSEWHERE_CALLED = {
    "description": "personaPrompt",
    "persona": "personaPrompt",
    "prompt": "personaPrompt",
    "first_mes": "greeting",
    "firstMessage": "greeting",
    "mes_example": "exampleDialogue",
    "examples": "exampleDialogue",
    "character_book": "lore",
    "lorebook": "lore",
    "cardId": "id",
    "token": "tokenOwnership",
    "keywords": "keys",
    "text": "content",
    "content": "text",
}
_NOT_A_FIELD = "is not a field. Remove it, or keep it under extensions"
# Looking for a near name is slow, and nobody makes this many slips by hand.
_MOST_SUGGESTIONS = 200


def is_native(fields: Fields) -> bool:
    if any(nearest(key, ["personaPrompt"], 0.85) for key in list(fields)[:_MOST_SUGGESTIONS]):
        return True
    if "schemaVersion" in fields and fields.keys() & {"name", "greeting"}:
        return True
    return {"name", "greeting"} <= fields.keys() and bool(fields.keys() & _OWN_FIELDS)


def read_native(document: Document) -> Character:
    fields = document.value
    fields.pop("$schema", None)
    _settle_schema_version(document)
    if "cartridge" in fields:
        document.reject(("cartridge",), _NOT_A_FIELD)
        raise InvalidCardError(document.problems)
    _drop_blanks(fields, Character)
    for location in _NUMBERINGS:
        _respell(document, location)
    # YAML makes numbers of `name: 007` and `creatorAddress: 0xAb12`.
    for error in _errors(fields) if document.syntax == "YAML" else ():
        if error["type"] == "string_type":
            _respell(document, _as_written(fields, error["loc"]))
    name = fields.get("name")
    fields.setdefault("id", id_from_name(name if isinstance(name, str) else ""))
    try:
        return Character.model_validate(fields, by_name=False)
    except ValidationError as error:
        _reject(document, error.errors())
        raise InvalidCardError(document.problems) from error


def native_fields(character: Character) -> Fields:
    head = {"schemaVersion": SCHEMA_VERSION, "id": character.id, "version": character.version}
    fields = head | character.model_dump(mode="json", by_alias=True, exclude_defaults=True)
    if character.lore:
        # An entry that spells out `selective: false` must still do so when it is exported.
        fields["lore"] = character.lore.model_dump(mode="json", by_alias=True, exclude_unset=True)
    return fields


def _settle_schema_version(document: Document) -> None:
    stated = str(document.value.get("schemaVersion")).removesuffix(".0")
    if stated == str(SCHEMA_VERSION):
        document.value["schemaVersion"] = SCHEMA_VERSION
    elif stated.isdecimal() and float(stated) > SCHEMA_VERSION:
        raise CardError(
            f"{document.place}: its schemaVersion is {stated[:20]}, but this Offbook reads up to "
            f"{SCHEMA_VERSION}. Upgrade Offbook. (The card's own version goes in `version`.)"
        )


def _drop_blanks(part: object, model: type[BaseModel]) -> None:
    """A field left blank, as in `scenario:`, is a field left out."""
    if isinstance(part, list):
        for entry in part:
            _drop_blanks(entry, LoreEntry)
    elif isinstance(part, dict):
        for name in _names(model):
            if name in part and part[name] is None:
                del part[name]
            elif name in _PARTS:
                _drop_blanks(part.get(name), _PARTS[name])


def _errors(fields: Fields) -> list[ErrorDetails]:
    try:
        Character.model_validate(fields, by_name=False)
    except ValidationError as error:
        return error.errors()
    return []


def _respell(document: Document, location: Location) -> None:
    try:
        holder: Any = reduce(getitem, location[:-1], document.value)
        is_number = isinstance(holder[location[-1]], int | float)
    except (LookupError, TypeError):
        return
    if is_number and (typed := document.spelling(location)):
        holder[location[-1]] = typed


def _as_written(fields: Fields, location: Location) -> Location:
    """Where an error lies in a file that gives `lore` as a bare list."""
    if location[:2] == ("lore", "entries") and isinstance(fields["lore"], list):
        return ("lore", *location[2:])
    return location


def _reject(document: Document, errors: list[ErrorDetails]) -> None:
    slips = [error["loc"] for error in errors if error["type"] == "extra_forbidden"]
    meant = {location: _meant(location) for location in slips[:_MOST_SUGGESTIONS]}
    said = {(*location[:-1], name) for location, name in meant.items()}
    errors.sort(key=lambda error: document.line(_as_written(document.value, error["loc"])))
    for error in errors:
        location = error["loc"]
        if location[-2:-1] == ("id",):
            location = location[:-1]  # Pydantic reports an entry's id as a number, then as text.
        if location in said and error["type"] in ("missing", "string_type"):
            continue
        said.add(location)
        if error["type"] != "extra_forbidden":
            words = complaint(error)
        elif name := meant.get(location):
            words = f"is not a field. Did you mean {name}?"
        else:
            words = _NOT_A_FIELD
        document.reject(_as_written(document.value, location), words)


def _meant(location: Location) -> str | None:
    steps = [step for step in location[:-1] if isinstance(step, str)]
    names = _names(_PARTS[steps[-1]] if steps else Character)
    known = {name: name for name in names}
    known |= {other: name for other, name in _ELSEWHERE_CALLED.items() if name in names}
    found = nearest(str(location[-1]), known)
    return known[found] if found else None


def _names(model: type[BaseModel]) -> list[str]:
    return [to_camel(name) for name in model.model_fields if name != "cartridge"]

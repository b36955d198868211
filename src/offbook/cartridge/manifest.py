"""`manifest.json`, in the Unified Persona Schema 1.0. A new field needs a default."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from offbook import files
from offbook.character.document import Document, field_path, quoted
from offbook.character.problems import complaint, nearest
from offbook.character.schema import Name, Retrieval
from offbook.errors import CardError, CartridgeError

FILE = "manifest.json"
SPEC_VERSION = "1.0"
DEFAULT_EMBEDDING_MODEL = "all-MiniLM-L6-v2"

Layer = Literal["persona", "concept", "skill", "example", "memory"]
LAYERS: tuple[Layer, ...] = get_args(Layer)
Lent = Literal["persona", "concept", "skill", "example"]


def _not_a_switch(score: object) -> object:
    if isinstance(score, bool):  # `true` would be taken for 1, the opposite of what it means.
        raise ValueError(f"is {str(score).lower()}. Give a score from 1 to 10")
    return score


_Score = Annotated[float, Field(ge=1, le=10), BeforeValidator(_not_a_switch)]
_Folders = Annotated[
    tuple[Name, ...],
    BeforeValidator(
        lambda value: [value] if isinstance(value, str) else value,
        json_schema_input_type=Name | list[Name],
    ),
]


class _Part(BaseModel):
    # Other tools write this format too, so their fields are kept.
    model_config = ConfigDict(
        frozen=True,
        extra="allow",
        use_attribute_docstrings=True,
        defer_build=True,
        str_strip_whitespace=True,
    )


class BigFive(_Part):
    """Each from 1 to 10. A score of 5 or 6 adds nothing to the prompt."""

    openness: _Score = 5
    conscientiousness: _Score = 5
    extraversion: _Score = 5
    agreeableness: _Score = 5
    neuroticism: _Score = 5


class Psychometrics(_Part):
    big_five: BigFive = BigFive()


class Manifest(_Part):
    """Who a cartridge is, and what it holds."""

    agent_name: Name
    """The character's name."""
    spec_version: Literal["1.0"]
    """The version of this format."""
    collection_name: Name
    """Names the character across edits, if its persona states no id."""
    layers: tuple[Layer, ...]
    """The layers in use. Records of any other stay in their files, unused."""
    embedding_model: Name
    """all-MiniLM-L6-v2, or an API model such as text-embedding-3-small."""
    psychometrics: Psychometrics = Psychometrics()
    retrieval: Retrieval = Retrieval()
    borrow: dict[Lent, _Folders] = {}
    """For a layer, the cartridges that supply it instead, from this folder; "." is this one."""


def new_manifest(
    name: str, collection: str, embedding_model: str = DEFAULT_EMBEDDING_MODEL
) -> Manifest:
    return Manifest(
        agent_name=name,
        spec_version="1.0",
        collection_name=collection,
        layers=LAYERS,
        embedding_model=embedding_model,
    )


def parse_manifest(data: bytes, path: Path) -> tuple[Manifest, list[str]]:
    """With warnings of fields that look like slips."""
    try:
        document = Document(str(path), files.decode(data, path, CardError), "JSON")
    except CardError as error:
        raise CartridgeError(str(error)) from error
    fields = document.value
    if not isinstance(fields, dict) or not fields.keys() & Manifest.model_fields.keys():
        raise CartridgeError(
            f"{path}: this is not a cartridge's manifest, since it has no agent_name. "
            "`offbook schema cartridge` lists the fields."
        )
    fields.pop("$schema", None)
    if (version := fields.get("spec_version", SPEC_VERSION)) == 1:
        fields["spec_version"] = SPEC_VERSION
    elif version != SPEC_VERSION:
        raise CartridgeError(
            f"{path}: its spec_version is {quoted(version)}, but this Offbook reads only "
            f"{SPEC_VERSION}. Upgrade Offbook, or correct the field."
        )
    try:
        manifest = Manifest.model_validate(fields)
    except ValidationError as error:
        for fault in error.errors():
            unknown = fault["type"] == "extra_forbidden"
            words = "is not a setting. Remove it" if unknown else complaint(fault)
            document.reject(tuple(step for step in fault["loc"] if step != "[key]"), words)
        raise CartridgeError("\n".join(document.problems)) from error
    return manifest, _slips(manifest, ())


def manifest_bytes(manifest: Manifest) -> bytes:
    fields = manifest.model_dump(mode="json", exclude_defaults=True)
    scores = manifest.psychometrics.model_dump(mode="json")
    for trait in BigFive.model_fields:
        if (score := scores["big_five"][trait]) == int(score):
            scores["big_five"][trait] = int(score)
    text = json.dumps(fields | {"psychometrics": scores}, indent=2, ensure_ascii=False)
    return f"{text}\n".encode()


def cartridge_schema() -> dict[str, Any]:
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "$id": f"urn:offbook:cartridge:{SPEC_VERSION}",
        **Manifest.model_json_schema(),
        "title": f"Unified Persona Schema {SPEC_VERSION}",
    }


def _slips(part: _Part, location: tuple[str, ...]) -> list[str]:
    known = type(part).model_fields
    slips = [
        f"{FILE}: {field_path((*location, name))} is kept but not used. {advice}"
        for name in part.model_extra or ()
        if (advice := _advice(part, name))
    ]
    for name in known:
        if isinstance(inner := getattr(part, name), _Part):
            slips += _slips(inner, (*location, name))
    return slips


def _advice(part: _Part, name: str) -> str:
    if meant := nearest(name, type(part).model_fields):
        return f"Did you mean {meant}?"
    if isinstance(part, BigFive):
        return f"The traits are {', '.join(BigFive.model_fields)}."
    if nearest(name, ["big_five"], cutoff=0.9):
        return "Move it to psychometrics.big_five."
    trait = nearest(name, BigFive.model_fields, cutoff=0.9)
    return f"Move it to psychometrics.big_five.{trait}." if trait else ""

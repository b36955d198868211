"""The provider manifest: the cards on offer, and what each is approved for.

Apps read it, in other languages too: a new field needs a default.
"""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from offbook import files, limits, parsing
from offbook.approvals.record import GateScope, unset
from offbook.character.document import field_path, quoted
from offbook.character.schema import TokenOwnership
from offbook.errors import BaselineError, InputError
from offbook.models.pack import Sampler, Turns

MANIFEST_VERSION = 1

_OPENING = re.compile(rb'"version":\s*\d+,\s*"provider":')

_WRITE_AGAIN = "Write it again with `offbook manifest --out FILE`."

_Hash = Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True, defer_build=True)


class ListedPack(_Part):
    """A model pack, with the values that were really used."""

    label: str
    """Its name in offbook.toml, or else its model."""
    model: str
    sampler: Sampler
    context_tokens: int | None
    turns: Turns
    quantisation: str | None


class ListedApproval(_Part):
    """An approval that was current when the manifest was written."""

    file: str
    """From the manifest's folder, with forward slashes, as every path here is."""
    checksum: _Hash
    approved: str
    """ISO 8601, in UTC."""
    override: str | None
    """The reason, if it was approved by override."""
    partial: bool
    """Whether part of the suite was left out."""
    card_hash: _Hash
    """Of the card with the entries of `lorebook`."""
    lorebook: str | None
    schema_version: int
    template_version: int
    pack: ListedPack
    app: dict[str, Any]
    """The app profile's name and settings."""
    gate_profile: GateScope
    advisory: tuple[str, ...] = Field(default=(), exclude_if=unset)
    """Probes that it says nothing of, since no validated judge graded them. Absent if none."""
    review: str | None = Field(default=None, exclude_if=unset)
    """`confirmed`, `unreviewed` or `overturned`. Absent if nothing was queued for a person."""


class Ownership(_Part):
    """As the card states it. Offbook checks no chain."""

    creator: str | None
    creator_address: str | None
    token: dict[str, str | None] | None = Field(
        description=f"The card's tokenOwnership: {', '.join(TokenOwnership.model_fields)}."
    )


class ListedCartridge(_Part):
    """What a cartridge has besides a card's fields."""

    knowledge: str
    """The hash of its concepts, skills and examples; empty if it has none."""
    embedding_model: str


class ListedCard(_Part):
    """A card, approved or not."""

    id: str
    name: str
    version: str
    file: str
    hash: _Hash
    """Of the character, whatever the format of its file."""
    content_rating: str | None
    """Null means unknown."""
    ownership: Ownership
    status: Literal["approved", "overridden", "unapproved"]
    """The best of its approvals. None covers any pack or app but its own."""
    approvals: tuple[ListedApproval, ...]
    stale: tuple[str, ...]
    """For people: why each of its other approvals no longer stands."""
    cartridge: ListedCartridge | None = Field(default=None, exclude_if=unset)
    """Absent for a card. With it, `file` is a folder."""


class Manifest(_Part):
    """The cards that a provider offers, and what each is approved for."""

    version: Literal[1]
    provider: str | None
    packs: tuple[str, ...]
    """The labels of the model packs that any card is approved for."""
    apps: tuple[str, ...]
    """Likewise the names of the app profiles."""
    cards: tuple[ListedCard, ...]
    """In order of `file`."""


def manifest_text(manifest: Manifest) -> str:
    return json.dumps(manifest.model_dump(mode="json"), indent=2) + "\n"


def manifest_schema() -> dict[str, Any]:
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "$id": f"urn:offbook:manifest:{MANIFEST_VERSION}",
        **Manifest.model_json_schema(),
        "title": "Offbook provider manifest",
    }


def read_manifest(path: Path) -> Manifest:
    data = files.read_bytes(path, limits.TEXT_FILE_BYTES, BaselineError)
    try:
        fields = parsing.parse_json(files.decode(data, path, BaselineError), path, BaselineError)
    except BaselineError as cause:
        raise BaselineError(f"{cause} If it is meant as a manifest: {_WRITE_AGAIN}") from cause
    if not isinstance(fields, dict) or "cards" not in fields:
        raise BaselineError(
            f"{path}: this is not a manifest, since it lists no cards. "
            "Give one that `offbook manifest` wrote, or the folder that holds the cards."
        )
    if isinstance(version := fields.get("version"), int) and version > MANIFEST_VERSION:
        raise BaselineError(
            f"{path}: its version is {quoted(version)}, but this Offbook reads up to "
            f"{MANIFEST_VERSION}. Upgrade Offbook."
        )
    try:
        return Manifest.model_validate(fields)
    except ValidationError as cause:
        fault = cause.errors()[0]
        raise BaselineError(
            f"{path}: {field_path(fault['loc'])} cannot be used ({fault['msg']}). {_WRITE_AGAIN}"
        ) from cause


def is_manifest_file(path: Path) -> bool:
    """By its first lines, so that a damaged one can still be written again."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return bool(_OPENING.search(file.read(200)))
    return False


def write_manifest(manifest: Manifest, path: Path) -> None:
    if any(card.file == path.name for card in manifest.cards):
        raise InputError(f"{path}: this is one of the cards. Give --out another name.")
    if path.is_file() and path.stat().st_size and not is_manifest_file(path):
        raise InputError(
            f"{path}: this is not a manifest, and would be lost. Give --out another name."
        )
    files.write_whole(path, manifest_text(manifest).encode())

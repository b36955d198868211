"""What tells characters apart: an id across edits, and a hash of one version."""

import unicodedata

import regex

from offbook.character.schema import ID_CHARS, Character
from offbook.hashing import digest


def id_from_name(name: str) -> str:
    """The name's words in lower case, in any script; a hash if it has no words."""
    words = regex.findall(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*", _folded(name))
    return "-".join(words)[:ID_CHARS] or f"card-{digest(name.strip())[:8]}"


def card_hash(character: Character) -> str:
    """Defaults are left out, so that a new field changes no card's hash."""
    return digest(character.model_dump(mode="json", by_alias=True, exclude_defaults=True))


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()

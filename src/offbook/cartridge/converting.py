"""From a card to a cartridge, and back."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from offbook import files, limits
from offbook.cartridge import manifest as manifests
from offbook.cartridge.folder import PERSONA
from offbook.cartridge.manifest import manifest_bytes, new_manifest
from offbook.cartridge.reading import Cartridge, how_to_use_own, is_cartridge, read_cartridge
from offbook.cartridge.records import HEADING_GAP, Record
from offbook.character.reading import Card
from offbook.character.schema import Lorebook, LoreEntry
from offbook.character.writing import write_card
from offbook.errors import InputError

# A card's examples are in every prompt.
_MOST_EXAMPLES = 10
# What a heading holds but nobody types: its number, its emphasis and its closing marks.
_UNSAID = re.compile(r"^[*`]*\d+(?:(?:\.\d+)+\.?|[.)])\s+|[*`]|(?:\(\)|[:?!])(?=[*`]*$)")


def convert_to(
    card: Card, out: Path, to: Literal["offbook", "v2", "v3", "cartridge"] | None, *, force: bool
) -> list[str]:
    """Gives the warnings. With no `to`, the suffix of `out` decides, and none is a cartridge."""
    if out.exists() and not force:
        raise InputError(f"{out}: it exists already. Choose another name, or add --force.")
    if to == "cartridge" or (to is None and not out.suffix):
        return [*card.warnings, *write_as_cartridge(card, out)]
    flat, changes = as_card(card) if isinstance(card, Cartridge) else (card, [])
    return [*card.warnings, *changes, *write_card(flat, out, to)]


def write_as_cartridge(card: Card, folder: Path) -> tuple[str, ...]:
    """Of a cartridge that is there already, only the persona and the name are replaced."""
    if isinstance(card, Cartridge):
        raise InputError(f"{card.path}: it is a cartridge already. To copy it, use `offbook pack`.")
    name = card.character.name
    if is_cartridge(folder):
        manifest = read_cartridge(folder).manifest.model_copy(update={"agent_name": name})
    elif folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder}: it is in use, and is not a cartridge. Choose another name.")
    else:
        manifest = new_manifest(name, card.character.id)
    folder.mkdir(parents=True, exist_ok=True)
    warnings = write_card(card, folder / PERSONA)
    files.write_whole(folder / manifests.FILE, manifest_bytes(manifest))
    if fix := how_to_use_own(read_cartridge(folder), "persona"):
        return (*warnings, f"{folder / PERSONA} is not in use. {fix}")
    return warnings


def as_card(cartridge: Cartridge) -> tuple[Card, list[str]]:
    """Knowledge becomes lore, which a keyword brings in. With warnings of what changed."""
    character, records = cartridge.character, cartridge.knowledge.records
    book = character.lore or Lorebook()
    keyed = [entry for record in records if (entry := _as_lore(record))]
    entries = keyed[: limits.LORE_ENTRIES - len(book.entries)]
    pairs = [r for r in records if r.type == "example" and r.input and r.output][:_MOST_EXAMPLES]
    dialogue = _with_examples(character.example_dialogue, pairs)
    if len(dialogue) > limits.FIELD_CHARS:
        pairs, dialogue = [], character.example_dialogue
    changes: dict[str, object] = {"cartridge": None, "example_dialogue": dialogue}
    warnings = []
    if entries:
        changes["lore"] = book.model_copy(update={"entries": (*book.entries, *entries)})
        warnings.append(
            f"Records that became lore entries: {len(entries):,}. Each is used only when the "
            "chat holds its heading or its function's name."
        )
    if left := len(records) - len(entries) - len(pairs):
        warnings.append(f"Records that a card has no place for: {left:,}. Keep the cartridge.")
    card = Card(
        character.model_copy(update=changes), cartridge.path, "cartridge", picture=cartridge.picture
    )
    return card, warnings


def _as_lore(record: Record) -> LoreEntry | None:
    parted_by = "." if record.type == "skill" else HEADING_GAP
    key = _UNSAID.sub("", record.name.rpartition(parted_by)[2].strip()).strip()
    if record.type == "example" or not key:
        return None
    return LoreEntry(name=record.name, keys=(key,), content=record.content)


def _with_examples(dialogue: str, pairs: Sequence[Record]) -> str:
    blocks = [f"<START>\n{{{{user}}}}: {r.input}\n{{{{char}}}}: {r.output}" for r in pairs]
    return "\n".join(filter(None, (dialogue, *blocks)))

"""A card, as Offbook reads it."""

import textwrap
from dataclasses import asdict
from typing import get_args

from offbook.cartridge.reading import Cartridge
from offbook.character.instructions.conflicts import find_conflicts
from offbook.character.instructions.model import Kind
from offbook.character.instructions.split import split_instructions
from offbook.character.reading import Card
from offbook.phrases import one_line


def card_json(card: Card) -> dict[str, object]:
    character = card.character
    entries = character.lore.entries if character.lore else ()
    shown = {"keys", "secondary_keys", "content", "enabled", "constant"}
    fields: dict[str, object] = {
        "name": character.name,
        "id": character.id,
        "card_version": character.version,
        "format": card.format,
        "greeting": character.greeting,
        "alternate_greetings": character.alternate_greetings,
        "lore": [entry.model_dump(mode="json", include=shown) for entry in entries],
        "instructions": [asdict(instruction) for instruction in split_instructions(character)],
        "conflicts": [asdict(conflict) for conflict in find_conflicts(character)],
        "warnings": card.warnings,
    }
    if isinstance(card, Cartridge):
        fields |= {"layers": card.layer_sizes(), "content_hash": card.content_hash}
    return fields


def card_text(card: Card) -> str:
    character = card.character
    sections = [f"{character.name} ({card.format}; id {character.id}, version {character.version})"]
    if isinstance(card, Cartridge):
        sections.append(_layers(card))
    for number, greeting in enumerate((character.greeting, *character.alternate_greetings)):
        title = f"Greeting {number}" if character.alternate_greetings else "Greeting"
        sections.append(f"{title}\n{textwrap.indent(greeting.strip() or '(none)', '  ')}")
    if character.lore and character.lore.entries:
        lines = ["Lore"]
        for number, entry in enumerate(character.lore.entries, start=1):
            fires = "always" if entry.constant else ", ".join(entry.keys) or "no keys"
            lines.append(
                f"  {number}. [{fires if entry.enabled else 'off'}] {brief(entry.content)}"
            )
        sections.append("\n".join(lines))
    instructions = split_instructions(character)
    lines = [f"Instructions ({len(instructions)})"]
    for kind in get_args(Kind):
        for instruction in instructions:
            if instruction.kind == kind:
                places = len(instruction.places)
                repeated = f" (in {places} places)" if places > 1 else ""
                lines.append(f"  {kind:<11}{brief(instruction.text)}{repeated}")
    sections.append("\n".join(lines))
    sections += [
        f"Conflict on {conflict.about}: {' / '.join(map(brief, conflict.quotes))}"
        for conflict in find_conflicts(character)
    ]
    sections += [f"Warning: {warning}" for warning in card.warnings]
    return "\n\n".join(sections)


def _layers(cartridge: Cartridge) -> str:
    manifest = cartridge.manifest
    sizes = (f"{size:,} {layer}" for layer, size in cartridge.layer_sizes().items() if size)
    lines = [f"Records\n  {', '.join(sizes)}; embedded by {manifest.embedding_model}"]
    lines += [f"  {layer} from {', '.join(lent)}" for layer, lent in manifest.borrow.items()]
    return "\n".join(lines)


def brief(text: str, length: int = 84) -> str:
    line = one_line(text)
    return line if len(line) <= length else f"{line[: length - 3]}..."

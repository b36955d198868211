"""CHARX: a V3 card in a zip, with its assets."""

from pathlib import Path

from offbook.character.card import Card
from offbook.character.document import Fields, quoted
from offbook.character.formats.archive import Archive
from offbook.character.formats.tavern import is_tavern, read_tavern
from offbook.character.schema import Character
from offbook.errors import CardError

_EMBEDDED = ("embeded://", "embedded://")  # The first, misspelt, is the specification's.


def read_charx(archive: Archive, path: Path) -> Card:
    document = archive.document("card.json")
    if not is_tavern(document.value):
        raise CardError(f"{document.place}: this is not a V2 or V3 card. Export the card again.")
    character, _ = read_tavern(document)
    icon = _main_icon(character).get("uri", "").partition("://")[2]
    picture = archive.picture(icon)
    if "module.risum" in archive.members:
        document.warn("Its RisuAI module, which can hold scripts and more lore, is not read.")
    left = [name for name in archive.members if name != "card.json"]
    if picture:
        left.remove(icon)
    left_behind = tuple(f"the file {quoted(name)}" for name in left)
    return Card(character, path, "CHARX", tuple(document.warnings), picture, left_behind)


def _main_icon(character: Character) -> Fields:
    """The embedded asset that is the character's picture; empty if there is none."""
    assets = character.other_fields.get("assets")
    icons = [
        asset
        for asset in (assets if isinstance(assets, list) else ())
        if isinstance(asset, dict) and asset.get("type") == "icon"
        if str(asset.get("uri")).startswith(_EMBEDDED)
    ]
    return next((icon for icon in icons if icon.get("name") == "main"), icons[0] if icons else {})

"""The example character."""

from importlib import resources
from pathlib import Path

from offbook.errors import InputError
from offbook.files import decode, ensure_folder, read_bytes, write_whole
from offbook.limits import YAML_FILE_BYTES

EDIT = ("Biscuit", "Pepper")
"""The dog's name, changed by mistake."""
GATED_PROBES = ("dog-name", "role")
GATED_DEPTHS = (0, 10)


def place_example(folder: Path) -> Path:
    """Copy the card into `folder`, unless it is there already, perhaps edited."""
    card = folder / "orla.yaml"
    ensure_folder(folder, "Choose another with --out.")
    if not card.exists():
        write_whole(card, resources.files(__name__).joinpath(card.name).read_bytes())
    return card


def place_harmful_edit(card: Path) -> Path:
    """Write a copy of the card, beside it, with `EDIT` made."""
    text = decode(read_bytes(card, YAML_FILE_BYTES), card)
    if EDIT[0] not in text:
        raise InputError(
            f"{card}: the demo changes '{EDIT[0]}', which the card no longer says. Gate your own "
            "edit with `offbook gate`, or choose another folder with --out."
        )
    edited = card.with_stem(f"{card.stem}-harmed")
    write_whole(edited, text.replace(*EDIT).encode())
    return edited

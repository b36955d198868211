"""The example character."""

from importlib import resources
from pathlib import Path

from offbook.errors import InputError
from offbook.files import write_whole


def place_example(folder: Path) -> Path:
    """Copy the card into `folder`, unless it is there already, perhaps edited."""
    card = folder / "orla.yaml"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"{folder}: cannot make this folder ({error.strerror}). Choose another with --out."
        ) from error
    if not card.exists():
        write_whole(card, resources.files(__name__).joinpath(card.name).read_bytes())
    return card

"""Cards, cartridges, lorebooks and suites as they were at a git ref."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from offbook import files, limits
from offbook.cartridge.folder import PERSONA
from offbook.cartridge.manifest import FILE as MANIFEST
from offbook.cartridge.reading import Cartridge, read_cartridge
from offbook.character.reading import Card, card_from_bytes, lorebook_from_bytes
from offbook.character.schema import Lorebook
from offbook.errors import BaselineError, CardError, InputError, SuiteError
from offbook.gate.git import Revision
from offbook.suite.reading import parse_suite
from offbook.suite.schema import Suite

_T = TypeVar("_T")


def character_at(revision: Revision, path: Path) -> Card | None:
    """Under the name that it had then. A card may since have become a persona, or the reverse."""
    if path.is_dir():
        if manifest := revision.earlier_path(path / MANIFEST):
            return _cartridge_at(revision, manifest.parent)
        persona = revision.earlier_path(path / PERSONA)
        return card_at(revision, persona) if persona else None
    earlier = revision.earlier_path(path)
    if earlier and earlier != path and earlier.name == PERSONA:
        manifest = earlier.with_name(MANIFEST)
        if revision.earlier_path(manifest) == manifest:
            return _cartridge_at(revision, earlier.parent)
    return card_at(revision, earlier or path)


def card_at(revision: Revision, path: Path) -> Card | None:
    return _parsed(revision, path, limits.CARD_FILE_BYTES, card_from_bytes)


def lorebook_at(revision: Revision, path: Path) -> Lorebook | None:
    return _parsed(revision, path, limits.CARD_FILE_BYTES, lorebook_from_bytes)


def suite_at(revision: Revision, path: Path) -> Suite | None:
    def parse(data: bytes, place: Path) -> Suite:
        return parse_suite(files.decode(data, place, SuiteError), place).suite

    return _parsed(revision, path, limits.YAML_FILE_BYTES, parse)


def _parsed(
    revision: Revision, path: Path, limit: int, parse: Callable[[bytes, Path], _T]
) -> _T | None:
    """Follows a rename, so that renaming a file does not lose its baseline."""
    earlier = revision.earlier_path(path)
    if earlier is None or (data := revision.read(earlier, limit)) is None:
        return None
    try:
        return parse(data, earlier)
    except InputError as error:
        raise _unsound(revision, earlier, error) from error


def _cartridge_at(revision: Revision, folder: Path) -> Cartridge:
    try:
        return read_cartridge(folder, _Committed(revision))
    except CardError as error:
        raise _unsound(revision, folder, error) from error


@dataclass(frozen=True, slots=True)
class _Committed:
    """Today's files never stand in: the baseline would then share the candidate's edit."""

    revision: Revision

    def read(self, path: Path, limit: int) -> bytes | None:
        if not self.revision.holds(path):
            raise BaselineError(
                f"{path.parent} lends a layer from outside the repository, so git does not know "
                f"what it held at {self.revision.text}. Move it inside, or compare with an "
                "approval, which keeps what was borrowed."
            )
        return self.revision.read(path, limit)

    def files_in(self, folder: Path) -> list[Path]:
        return self.revision.files_in(folder)


def _unsound(revision: Revision, path: Path, error: InputError) -> BaselineError:
    return BaselineError(
        f"{path} cannot be used as it was at {revision.text}. Compare with a ref where "
        f"it is sound, or with a mended copy. What is wrong there:\n{error}"
    )

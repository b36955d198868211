"""Reading a cartridge. Only JSON and YAML are parsed: nothing in its folder is ever run."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from offbook import limits
from offbook.cartridge import manifest as manifests
from offbook.cartridge.folder import PERSONA, Disk, Tree, data_files, unread_files
from offbook.cartridge.knowledge import Knowledge
from offbook.cartridge.manifest import LAYERS, Layer, Lent, Manifest, parse_manifest
from offbook.cartridge.persona import character_of, records_of
from offbook.cartridge.records import Record, parse_records
from offbook.character.identity import card_hash
from offbook.character.reading import Card, card_from_bytes, is_card, read_card
from offbook.character.schema import Character, Slotted
from offbook.errors import CartridgeError
from offbook.files import CARD_SUFFIXES
from offbook.models.embedders.names import canonical_name

RETRIEVED: tuple[Lent, ...] = ("concept", "skill", "example")
_FILES_TRIED = 20


@dataclass(frozen=True, slots=True, kw_only=True)
class Cartridge(Card):
    """Its `path` is its folder."""

    manifest: Manifest
    knowledge: Knowledge
    persona: Character | None = field(repr=False)
    """As `persona.yaml` has it, its own or borrowed."""
    persona_records: tuple[Record, ...] = field(repr=False)
    """Those in `data/`, which `character` already holds."""

    @property
    def content_hash(self) -> str:
        """Of all that can reach a prompt but memories. Certification and approval both use it."""
        return card_hash(self.character)

    def searchable(self) -> tuple[Record, ...]:
        """Every layer but memory."""
        own = {record.id: record for record in records_of(self.character)}
        return (*own.values(), *(r for r in self.knowledge.records if r.id not in own))

    def layer_sizes(self) -> dict[Layer, int]:
        """Memories are not counted here, since they belong to users."""
        sizes = Counter(record.type for record in self.searchable())
        return {layer: sizes[layer] for layer in LAYERS}


def is_cartridge(path: Path) -> bool:
    """Valid or not."""
    return os.path.isfile(path / manifests.FILE)  # noqa: PTH113


def read_character(path: Path) -> Card:
    """A card, or a cartridge."""
    if path.name == manifests.FILE and is_cartridge(path.parent) and _names_an_agent(path):
        return read_cartridge(path.parent)
    if not os.path.isdir(path):  # noqa: PTH112
        return read_card(path)
    _refuse_a_folder_of_cards(path)
    return read_cartridge(path)


def read_cartridge(folder: Path, tree: Tree | None = None) -> Cartridge:
    """`tree` is the disk, unless it is a git ref."""
    if folder.name in ("", ".."):
        folder = folder.resolve()  # Reports call a cartridge by its folder's name.
    shelf = _Shelf(tree or Disk())
    own = shelf.open(folder)
    manifest = own.manifest
    lenders = {layer: shelf.lenders(own, layer) for layer in ("persona", *RETRIEVED)}
    records = {
        layer: {r.id: r for lender in lent for r in lender.records if r.type == layer}
        for layer, lent in lenders.items()
    }
    _refuse_too_many(sum(map(len, records.values())), folder)
    knowledge = Knowledge(
        records=tuple(record for layer in RETRIEVED for record in records[layer].values()),
        embedding_model=manifest.embedding_model,
        homes=tuple(shelf.opened),
    )
    card = next(filter(None, (lender.card() for lender in lenders["persona"])), None)
    persona_records = tuple(records["persona"].values())
    character = character_of(manifest, card.character if card else None, persona_records)
    if len(character.persona_prompt) > limits.FIELD_CHARS:
        raise CartridgeError(
            f"{folder}: its persona is over the limit of {limits.FIELD_CHARS:,} characters. "
            "Move what is knowledge to the concept layer."
        )
    slotted = Slotted(
        knowledge=knowledge.hash,
        embedding_model=canonical_name(manifest.embedding_model),
        remembers="memory" in manifest.layers,
        retrieval=manifest.retrieval,
    )
    return Cartridge(
        character=character.model_copy(update={"cartridge": slotted}),
        path=folder,
        format="cartridge",
        warnings=(
            *own.warnings,
            *unread_files(folder, shelf.tree),
            *shelf.empty_loans(own),
            *(card.warnings if card else ()),
        ),
        picture=card.picture if card else None,
        manifest=manifest,
        knowledge=knowledge,
        persona=card.character if card else None,
        persona_records=persona_records,
    )


def knowledge_of(card: Card) -> Knowledge | None:
    return card.knowledge if isinstance(card, Cartridge) else None


def how_to_use_own(cartridge: Cartridge, layer: Lent) -> str:
    """Empty if what its own folder holds of this layer is in use."""
    manifest = cartridge.manifest
    if layer not in manifest.borrow:
        return "" if layer in manifest.layers else f'Add "{layer}" to layers in {manifests.FILE}.'
    lenders = {os.path.realpath(_lender(cartridge.path, name)) for name in manifest.borrow[layer]}
    if os.path.realpath(cartridge.path) in lenders:
        return ""
    return f'Put "." first in borrow.{layer} in {manifests.FILE}.'


def _lender(borrower: Path, name: str) -> Path:
    return borrower / name.replace("\\", "/").replace("\0", "")


def _names_an_agent(path: Path) -> bool:
    try:
        return b'"agent_name"' in (Disk().read(path, limits.TEXT_FILE_BYTES) or b"")
    except CartridgeError:
        return False


def _refuse_a_folder_of_cards(folder: Path) -> None:
    # With a persona in it, it is a cartridge that has lost its manifest.
    if any(os.path.lexists(folder / name) for name in (manifests.FILE, PERSONA)):
        return
    inside = sorted(folder.glob("[!.]*"))
    likely = (p for p in inside if p.suffix.lower() in CARD_SUFFIXES or is_cartridge(p))
    for path in islice(likely, _FILES_TRIED):
        if is_cartridge(path) or is_card(path):
            raise CartridgeError(
                f"{folder}: this is a folder of characters, not a cartridge. Name one of them, "
                f"such as {path}. `gate` and `check` take several at once."
            )


def _refuse_too_many(records: int, folder: Path) -> None:
    if records > limits.RECORDS:
        raise CartridgeError(
            f"{folder}: it is over the limit of {limits.RECORDS:,} records. Split it."
        )


class _Folder:
    """One cartridge's own files."""

    def __init__(self, path: Path, tree: Tree) -> None:
        self.path, self._tree = path, tree
        data = tree.read(path / manifests.FILE, limits.TEXT_FILE_BYTES)
        if data is None:
            raise CartridgeError(
                f"{path}: this is not a cartridge, since it has no {manifests.FILE}. "
                "Check the path, or make one with `offbook forge`."
            )
        self.manifest, self.warnings = parse_manifest(data, path / manifests.FILE)
        self.records: list[Record] = []
        for file in data_files(path, tree):
            self.records += parse_records(tree.read(file, limits.RECORD_FILE_BYTES) or b"", file)
            _refuse_too_many(len(self.records), path)

    def card(self) -> Card | None:
        data = self._tree.read(self.path / PERSONA, limits.CARD_FILE_BYTES)
        return None if data is None else card_from_bytes(data, self.path / PERSONA)


class _Shelf:
    """A cartridge and those that it borrows from, each read once."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.opened: dict[Path, _Folder] = {}
        # Without this, lenders that share lenders are walked once for every way to them.
        self._lenders: dict[tuple[_Folder, Lent], list[_Folder]] = {}

    def open(self, path: Path) -> _Folder:
        real = Path(os.path.realpath(path))
        if real not in self.opened:
            self.opened[real] = _Folder(path, self.tree)
        return self.opened[real]

    def lenders(self, folder: _Folder, layer: Lent, way: tuple[_Folder, ...] = ()) -> list[_Folder]:
        """The folders whose own records make up this layer."""
        manifest, place = folder.manifest, folder.path / manifests.FILE
        if layer not in manifest.borrow:
            return [folder] if layer in manifest.layers else []
        if (folder, layer) in self._lenders:
            return self._lenders[folder, layer]
        if len(way) >= limits.NESTING:
            raise CartridgeError(
                f"{way[0].path}: it borrows through more than {limits.NESTING} cartridges in a "
                "row. Name the farther ones in its own manifest."
            )
        lenders = []
        for name in manifest.borrow[layer]:
            try:
                lender = self.open(_lender(folder.path, name))
            except CartridgeError as error:
                raise CartridgeError(f"{place}: borrow.{layer} cannot be used. {error}") from error
            if lender in way:
                raise CartridgeError(
                    f"{place}: borrow.{layer} leads back to {lender.path}, which borrows from "
                    "this cartridge. Remove one of the two."
                )
            ours, theirs = manifest.embedding_model, lender.manifest.embedding_model
            if layer != "persona" and canonical_name(ours) != canonical_name(theirs):
                raise CartridgeError(
                    f"{place}: its embedding_model is {ours}, but {lender.path}, which it borrows "
                    f"from, uses {theirs}. Forge both with the same model."
                )
            lenders += [folder] if lender is folder else self.lenders(lender, layer, (*way, folder))
        return self._lenders.setdefault((folder, layer), list(dict.fromkeys(lenders)))

    def empty_loans(self, folder: _Folder) -> Iterator[str]:
        for layer in RETRIEVED:
            for name in folder.manifest.borrow.get(layer, ()):
                if (lender := self.open(_lender(folder.path, name))) is folder:
                    continue
                lent = (r for each in self.lenders(lender, layer) for r in each.records)
                if not any(record.type == layer for record in lent):
                    yield (
                        f"{manifests.FILE}: borrow.{layer} names {name}, which has no {layer} "
                        "records in use. Check the path and the layer."
                    )

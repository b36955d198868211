"""A copy of a cartridge that stands alone, and holds only what may travel."""

import os
import shutil
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path

from offbook import limits
from offbook.cartridge.folder import (
    CERTIFICATION_LOG,
    DATA,
    PERSONA,
    RAW_DATA,
    VECTORS,
    Disk,
    data_files,
)
from offbook.cartridge.manifest import FILE as MANIFEST
from offbook.cartridge.manifest import LAYERS, manifest_bytes
from offbook.cartridge.reading import Cartridge, read_cartridge
from offbook.cartridge.records import parse_records, records_bytes
from offbook.cartridge.transport import contents
from offbook.cartridge.transport.contents import files_under, kind_of
from offbook.cartridge.transport.memories import ByUser, left_behind, memories_in
from offbook.cartridge.transport.names import Names
from offbook.cartridge.transport.provisional import refuse_provisional
from offbook.cartridge.vectors import update_vectors
from offbook.character import pictures
from offbook.character.card import Card
from offbook.character.document import quoted
from offbook.character.writing import write_card
from offbook.errors import CartridgeError

Progress = Callable[[int, int], None]


@dataclass(frozen=True, slots=True, kw_only=True)
class Cargo:
    """What goes only on request."""

    memories: bool = False
    users: tuple[str, ...] = ()
    """Only these users' memories."""
    sources: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Copy:
    original: Cartridge
    folder: Path
    memories: ByUser
    """Not in the folder, since they are merged where they arrive."""
    sources: int
    notices: tuple[str, ...]


def copy_cartridge(cartridge: Cartridge, suite: Path, cargo: Cargo, folder: Path) -> Copy:
    """Into a new `folder`, without vectors."""
    refuse_provisional(cartridge.path)
    wanted = cargo.memories or cargo.users
    memories = memories_in(cartridge.path, cargo.users) if wanted else {}
    copier = _Copier(cartridge, folder)
    copier.notices += left_behind(cartridge.path) if cargo.memories else []
    copier.copy_manifest()
    copier.copy_persona()
    copier.copy_data()
    copier.copy_suite(suite)
    copier.copy_approvals()
    sources = copier.copy_sources() if cargo.sources else 0
    if read_cartridge(folder).content_hash != cartridge.content_hash:
        raise CartridgeError(
            f"{cartridge.path}: its copy is not the same character, so it may have changed while "
            "it was being read. Try again."
        )
    return Copy(
        original=cartridge,
        folder=folder,
        memories=memories,
        sources=sources,
        notices=(*cartridge.warnings, *copier.notices),
    )


def add_vectors(copy: Copy, progress: Progress) -> None:
    """Starts from the cartridge's own and its lenders'. Those that it does not use are dropped."""
    cartridge = copy.original
    (copy.folder / VECTORS).mkdir(exist_ok=True)
    for home in cartridge.knowledge.homes:
        for name, path in files_under(home, VECTORS).items():
            if kind_of(name) and name != contents.VECTOR_LABEL and _is_ordinary(path):
                shutil.copyfile(path, copy.folder / name)
    model = cartridge.manifest.embedding_model
    update_vectors(copy.folder, cartridge.searchable(), model, progress)


def _is_ordinary(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


class _Copier:
    def __init__(self, cartridge: Cartridge, folder: Path) -> None:
        self._cartridge, self._home, self._folder = cartridge, cartridge.path, folder
        self._names = Names()
        self.notices: list[str] = []
        (folder / DATA).mkdir(parents=True)

    def copy_manifest(self) -> None:
        manifest = self._cartridge.manifest
        if manifest.borrow:
            # A borrowed layer is in use whether or not `layers` lists it.
            layers = tuple(each for each in LAYERS if each in (*manifest.layers, *manifest.borrow))
            alone = manifest.model_copy(update={"borrow": {}, "layers": layers})
            self._path_for(MANIFEST).write_bytes(manifest_bytes(alone))
        else:
            self._copy(MANIFEST)
        self._copy(CERTIFICATION_LOG)

    def copy_persona(self) -> None:
        persona, picture = self._cartridge.persona, self._cartridge.picture
        if "persona" not in self._cartridge.manifest.borrow:
            self._copy(PERSONA)
        elif persona:
            write_card(Card(persona, self._home, "cartridge"), self._path_for(PERSONA))
        kind = picture and pictures.picture_kind(picture)
        if persona and picture and kind and not pictures.from_data_uri(persona.avatar):
            self._path_for(pictures.beside(Path(PERSONA), kind).name).write_bytes(picture)

    def copy_data(self) -> None:
        cartridge = self._cartridge
        own = {
            self._path_for(f"{DATA}/{path.name}"): path for path in data_files(self._home, Disk())
        }
        borrowed: set[str] = set(cartridge.manifest.borrow)
        if "persona" in cartridge.manifest.layers and any(a.name != b.name for a, b in own.items()):
            borrowed.add("persona")
        # The order of persona records matters, and so they cannot stay in several files.
        staying = {record.id for record in cartridge.knowledge.records}
        held: set[str] = set()
        for target, path in own.items():
            if borrowed:
                held |= _copy_records(path, target, borrowed, staying)
            else:
                shutil.copyfile(path, target)
        records = (*cartridge.persona_records, *cartridge.knowledge.records)
        for layer in sorted(borrowed):
            if lacking := [r for r in records if r.type == layer and r.id not in held]:
                name = self._names.claim_like(f"{DATA}/borrowed-{layer}.jsonl")
                (self._folder / name).write_bytes(records_bytes(lacking))

    def copy_suite(self, suite: Path) -> None:
        self._copy(contents.SUITE, suite)
        inside, outside = contents.scenario_files(suite)
        for name in inside:
            if fault := self._names.claim(name):
                raise CartridgeError(f"{suite.parent / name}: its name {fault}. Rename it.")
            (self._folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(suite.parent / name, self._folder / name)
        self.notices += [
            f"The suite names {quoted(name)}, which stays behind, so the copy's suite will not "
            "run. Put that scenario in the cartridge, in a folder such as scenarios/."
            for name in outside
        ]

    def copy_approvals(self) -> None:
        approved: set[str] = set()
        for name, path in files_under(self._home, contents.APPROVALS).items():
            if kind_of(name):
                self._copy(name)
            if kind_of(name) == "approved":
                approved |= {record.id for record in parse_records(path.read_bytes(), path)}
        if removed := approved - {record.id for record in self._cartridge.knowledge.records}:
            self.notices.append(
                f"Records that were changed or removed since an approval go with it, in "
                f"{contents.APPROVED_KNOWLEDGE}: {len(removed):,}. To hold them back, delete "
                "the older approvals and their files there."
            )

    def copy_sources(self) -> int:
        found = files_under(self._home, RAW_DATA)
        going = [name for name, path in found.items() if kind_of(name) and _is_ordinary(path)]
        for name in going:
            self._copy(name)
        if left := len(found) - len(going):
            self.notices.append(f"Links and hidden files in {RAW_DATA} stay behind: {left:,}.")
        return len(going)

    def _copy(self, name: str, source: Path | None = None) -> None:
        path = source or self._home / name
        if not os.path.lexists(path):
            return
        if not _is_ordinary(path):
            raise CartridgeError(f"{path}: this is not an ordinary file. Put a copy in its place.")
        shutil.copyfile(path, self._path_for(name))

    def _path_for(self, name: str) -> Path:
        safe = self._names.claim_like(name)
        if safe != name:
            self.notices.append(f"{name!r} is {safe} in the copy, so that any drive can hold it.")
        (self._folder / safe).parent.mkdir(parents=True, exist_ok=True)
        return self._folder / safe


def _copy_records(
    path: Path, target: Path, borrowed: Collection[str], staying: Collection[str]
) -> set[str]:
    """Line by line, to keep other tools' fields. Gives the ids of those that it kept."""
    data = Disk().read(path, limits.RECORD_FILE_BYTES) or b""
    kept = [
        (record.id, line)
        for line in data.splitlines(keepends=True)
        for record in parse_records(line, path)
        if record.type not in borrowed or record.id in staying
    ]
    if kept:
        target.write_bytes(b"".join(line.removesuffix(b"\n") + b"\n" for _, line in kept))
    return {record for record, _ in kept}

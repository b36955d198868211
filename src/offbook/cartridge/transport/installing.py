"""Putting a cartridge's files in a folder that may hold an earlier version, and much else."""

import os
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from offbook import files, limits
from offbook.cache import cache_folder
from offbook.cartridge.folder import DATA, VECTORS, Disk
from offbook.cartridge.manifest import FILE as MANIFEST
from offbook.cartridge.manifest import parse_manifest
from offbook.cartridge.memory.log import mark_of
from offbook.cartridge.transport.archive import file_digest
from offbook.cartridge.transport.contents import (
    APPROVALS,
    files_under,
    is_of_a_pack,
    is_private,
    kind_of,
)
from offbook.cartridge.transport.memories import ByUser, forgotten_in, lacking, merge
from offbook.cartridge.transport.names import fault_in
from offbook.cartridge.transport.versions import flush
from offbook.character.document import quoted
from offbook.errors import InputError, RunError
from offbook.hashing import digest

RECEIPT = ".offbook-received.json"

_STAGE = ".offbook-arriving"
_ON_A_NEW_DRIVE = ("System Volume Information", "$RECYCLE.BIN", "lost+found")
_NAMED = 10

Digests = Mapping[str, str]


class _Receipt(BaseModel):
    """What arrived last, to tell it from the user's work. This is a stored format."""

    version: int = 1
    files: dict[str, list[str]] = {}
    """Each one's digest; the old and the new while they are being exchanged."""
    memories: list[str] = []


@dataclass(frozen=True, slots=True, kw_only=True)
class Installed:
    folder: Path
    fresh: bool
    changed: int
    """Files written or removed."""
    overwritten: tuple[str, ...]
    """Local edits that were lost, with consent."""
    memories_added: int
    memories_forgotten: int
    """Those that had been forgotten here, and so were not added again."""


def require_room(folder: Path) -> None:
    """It must be a cartridge, empty or absent."""
    if not os.path.lexists(folder):
        return
    if folder.is_dir():
        manifest = Disk().read(folder / MANIFEST, limits.TEXT_FILE_BYTES) or b""
        if b'"agent_name"' in manifest or (folder / RECEIPT).is_file() or _is_empty(folder):
            return
    raise InputError(
        f"{folder}: it is in use, and is not a cartridge. Name a new folder, such as "
        f"{folder / 'agent' if folder.is_dir() else 'agent'}."
    )


def install(
    arriving: Mapping[str, Path],
    memories: ByUser,
    folder: Path,
    *,
    force: bool,
    published: Callable[[], Digests] = dict,
) -> Installed:
    """`published` gives files of the folder's that can be had again, besides what arrived last."""
    with _alone_in(folder):
        require_room(folder)
        fresh = not folder.exists() or _is_empty(folder)
        receipt = _read_receipt(folder)
        new = {name: file_digest(path) for name, path in arriving.items()}
        # A pull into a pack leaves it a pack.
        is_pull = not any(map(is_of_a_pack, new))
        staying = {n: d for n, d in receipt.files.items() if is_pull and is_of_a_pack(n)}
        ours = {*new, *receipt.files, *_character_files(folder)}
        old = _digests_in(folder, ours - {*staying} - (_approved_here(folder, ours) - {*new}))
        going = [name for name in old if old[name] != new.get(name)]
        # Where case is ignored, a file that is only respelt seems to be there already.
        respelt = {name.casefold() for name in going}
        coming = [name for name in new if name not in old or name.casefold() in respelt]
        edited = [
            name
            for name in going
            if old[name] not in receipt.files.get(name, ()) and kind_of(name) != "derived"
        ]
        if edited:
            kept_elsewhere = published()
            edited = [name for name in edited if old[name] != kept_elsewhere.get(name)]
        if not force:
            _refuse_another_character(arriving[MANIFEST], folder)
            _refuse_to_lose(edited, folder)
        absent = lacking(folder, memories)
        known = set() if force else {*receipt.memories, *forgotten_in(folder, memories)}
        welcome = {u: [m for m in ms if mark_of(u, m) not in known] for u, ms in absent.items()}
        if going or coming:
            either = {n: sorted({d[n] for d in (old, new) if n in d}) for n in {*old, *new}}
            meanwhile = receipt.model_copy(update={"files": staying | either})
            _exchange(folder, going, {name: arriving[name] for name in coming}, meanwhile)
        added = merge(folder, welcome)
        marks = {mark_of(user, memory) for user in memories for memory in memories[user]}
        listed = staying | {name: [new[name]] for name in sorted(new)}
        _write_receipt(folder, _Receipt(files=listed, memories=sorted({*receipt.memories, *marks})))
    return Installed(
        folder=folder,
        fresh=fresh,
        changed=len({*going, *coming}),
        overwritten=tuple(edited),
        memories_added=added,
        memories_forgotten=sum(len(absent[user]) - len(welcome[user]) for user in absent),
    )


@contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    """The forge takes the same lock."""
    locks = cache_folder() / "forging"
    locks.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(locks / f"{digest(os.path.normcase(os.path.realpath(folder)))}.lock", 0):
            yield
    except Timeout:
        raise RunError(
            f"{folder}: another forge, pull or pack is writing in it. Try again when that ends."
        ) from None


def _is_empty(folder: Path) -> bool:
    return all(p.name.startswith(".") or p.name in _ON_A_NEW_DRIVE for p in folder.iterdir())


def _character_files(folder: Path) -> list[str]:
    """Those that would make the folder another cartridge than the one that arrives."""
    if not folder.is_dir():
        return []
    names = [path.name for path in folder.iterdir()]
    names += [*files_under(folder, DATA), *files_under(folder, VECTORS)]
    return [name for name in names if kind_of(name) in ("character", "derived")]


def _approved_here(folder: Path, ours: set[str]) -> set[str]:
    """The knowledge that the user's own approvals name. It is shared with those that arrived."""
    own = [
        Disk().read(path, limits.APPROVAL_FILE_BYTES) or b""
        for name, path in files_under(folder, APPROVALS).items()
        if name not in ours and kind_of(name) == "tests"
    ]
    kept = (name for name in ours if kind_of(name) == "approved")
    return {name for name in kept if any(Path(name).stem.encode() in text for text in own)}


def _digests_in(folder: Path, names: set[str]) -> dict[str, str]:
    found = {}
    for name in sorted(names):
        path = folder / name
        ways = [folder / way for way in Path(name).parents[:-1]]
        for step, fits in (*((way, way.is_dir) for way in reversed(ways)), (path, path.is_file)):
            if step.is_symlink() or (step.exists() and not fits()):
                raise InputError(
                    f"{step}: this is a link, or is in the way of {name}. Move it, and try again."
                )
        if path.exists():
            found[name] = file_digest(path)
    return found


def _refuse_another_character(arriving: Path, folder: Path) -> None:
    if not (folder / MANIFEST).exists():
        return
    here, coming = (
        parse_manifest(path.read_bytes(), path)[0].collection_name
        for path in (folder / MANIFEST, arriving)
    )
    if here != coming:
        raise InputError(
            f"{folder}: it holds the cartridge {quoted(here)}, not {quoted(coming)}. Name another "
            "folder, or add --force to replace it. Its memories would stay."
        )


def _refuse_to_lose(edited: list[str], folder: Path) -> None:
    if edited:
        more = f" and {len(edited) - _NAMED:,} more" if len(edited) > _NAMED else ""
        raise InputError(
            f"{folder}: local edits would be lost, in {', '.join(edited[:_NAMED])}{more}. Nothing "
            "was changed. Name another folder, or add --force to replace them."
        )


def _exchange(
    folder: Path, going: list[str], coming: Mapping[str, Path], meanwhile: _Receipt
) -> None:
    """An error puts everything back. A kill leaves no manifest, until the command is run again."""
    made, stage = not folder.exists(), folder / _STAGE
    new, old = stage / "new", stage / "old"
    shutil.rmtree(stage, ignore_errors=True)
    moved: list[tuple[Path, Path]] = []
    try:
        stage.mkdir(parents=True)
        for name, source in coming.items():
            (new / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, new / name)
            flush(new / name)
        _write_receipt(new, meanwhile)
        moves = [(folder / RECEIPT, old / RECEIPT), (folder / MANIFEST, old / MANIFEST)]
        moves.insert(1, (new / RECEIPT, folder / RECEIPT))
        moves += [(folder / name, old / name) for name in going]
        moves += [(new / name, folder / name) for name in coming if name != MANIFEST]
        moves.append(((new if MANIFEST in coming else old) / MANIFEST, folder / MANIFEST))
        for source, target in moves:
            if source.exists():
                target.parent.mkdir(parents=True, exist_ok=True)
                moved.append((source, target))
                source.replace(target)
    except BaseException:
        for source, target in reversed(moved):
            if not source.exists():
                target.replace(source)
        shutil.rmtree(folder if made else stage, ignore_errors=True)
        raise
    shutil.rmtree(stage, ignore_errors=True)
    for name in going:
        for way in Path(name).parents[:-1]:
            with suppress(OSError):  # Unless it is empty.
                (folder / way).rmdir()


def _read_receipt(folder: Path) -> _Receipt:
    """With none that can be read, every difference counts as the user's."""
    try:
        data = Disk().read(folder / RECEIPT, limits.RECORD_FILE_BYTES) or b"{}"
        receipt = _Receipt.model_validate_json(data)
    except ValidationError:
        return _Receipt()
    # A folder from a stranger may bring its own receipt.
    inside = {
        name: digests
        for name, digests in receipt.files.items()
        if not fault_in(name) and (is_of_a_pack(name) or not is_private(name))
    }
    return receipt.model_copy(update={"files": inside})


def _write_receipt(folder: Path, receipt: _Receipt) -> None:
    folder.mkdir(exist_ok=True)
    files.write_whole(folder / RECEIPT, f"{receipt.model_dump_json(indent=2)}\n".encode())

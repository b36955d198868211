"""Fetching a version. It is verified and read in full before the destination is touched."""

import hashlib
import tempfile
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from offbook import limits
from offbook.cartridge.folder import MEMORY, VECTORS, Disk
from offbook.cartridge.manifest import FILE as MANIFEST
from offbook.cartridge.manifest import parse_manifest
from offbook.cartridge.memory.log import file_stem
from offbook.cartridge.reading import Cartridge, read_cartridge
from offbook.cartridge.transport.address import LATEST, Address
from offbook.cartridge.transport.archive import file_digest, refusal, unpack_archive
from offbook.cartridge.transport.contents import (
    SUITE,
    VECTOR_LABEL,
    files_under,
    kind_of,
    scenario_files,
)
from offbook.cartridge.transport.installing import Digests, Installed, install, require_room
from offbook.cartridge.transport.memories import ByUser, memories_in
from offbook.cartridge.transport.stores import open_store
from offbook.cartridge.transport.versions import Store, Version, small_json
from offbook.character.document import quoted
from offbook.errors import CartridgeError, InputError
from offbook.models.embedders.names import canonical_name

_NAMED = 10


@dataclass(frozen=True, slots=True, kw_only=True)
class Pulled:
    address: Address
    tag: str | None
    digest: str
    cartridge: Cartridge
    installed: Installed


def list_versions(address: Address) -> dict[str, Version]:
    """Newest first, with `latest`."""
    store = open_store(address)
    if not (versions := _versions_in(store)):
        raise _not_found(store, address, "version")
    return versions


def pull_cartridge(address: Address, folder: Path, *, force: bool) -> Pulled:
    require_room(folder)
    store = open_store(address)
    tag = address.tag or (None if address.digest else LATEST)
    digest = store.archive_for(address.digest) if address.digest else ""
    if tag:
        if not (version := store.find(tag)):
            raise _not_found(store, address, f"version {tag}")
        if digest not in ("", version.digest):
            raise CartridgeError(
                f"{address}:{tag} is now {version.digest}, not the digest that was asked for. "
                "Nothing was changed. To get the pinned one, leave out the version's name."
            )
        digest = version.digest
    place = f"{address}:{tag}" if tag else f"{address}@{digest}"
    with tempfile.TemporaryDirectory(prefix="offbook-") as scratch:
        unpacked = Path(scratch, "arriving")
        try:
            _fetch(store, digest, unpacked, place)
        except FileNotFoundError:
            raise _not_found(store, address, f"archive {digest}") from None
        members, memories = _checked(unpacked, place)
        installed = install(
            members,
            memories,
            folder,
            force=force,
            published=lambda: _published(store, folder, Path(scratch, "published")),
        )
    return Pulled(
        address=address,
        tag=tag,
        digest=digest,
        cartridge=read_cartridge(folder),
        installed=installed,
    )


def _versions_in(store: Store) -> dict[str, Version]:
    versions = {}
    for tag in sorted(store.tags()):
        with suppress(CartridgeError):  # A repository may hold images too.
            if version := store.find(tag):
                versions[tag] = version
    return dict(sorted(versions.items(), key=lambda pair: pair[1].pushed, reverse=True))


def _not_found(store: Store, address: Address, what: str) -> InputError:
    if not (tags := sorted(store.tags())):
        return InputError(f"{address}: no cartridge has been pushed here. Check the address.")
    more = ", and more that `offbook pull --list` shows" if len(tags) > _NAMED else ""
    return InputError(f"{address}: it has no {what}. Its tags: {', '.join(tags[-_NAMED:])}{more}.")


def _fetch(store: Store, digest: str, folder: Path, place: str) -> None:
    archive, hashed = folder.with_suffix(".cartridge"), hashlib.sha256()
    with archive.open("wb") as file, closing(store.download(digest)) as chunks:
        for chunk in chunks:
            hashed.update(chunk)
            file.write(chunk)
            if file.tell() > limits.SHIPPED_BYTES:
                raise refusal(place, f"it is over {limits.SHIPPED_BYTES // limits.MIB:,} MiB")
    if f"sha256:{hashed.hexdigest()}" != digest:
        raise CartridgeError(
            f"{place}: the download is damaged or cut short, since it does not match its digest, "
            f"{digest}. Nothing was changed. Try again; if it is still so, push it again with "
            "--force."
        )
    folder.mkdir()
    unpack_archive(archive, folder, place)
    archive.unlink()


def _checked(folder: Path, place: str) -> tuple[dict[str, Path], ByUser]:
    members = files_under(folder)
    try:
        memories = memories_in(folder)
        fault = _stranger_among(members, memories, folder) or _fault_in_manifest(members, folder)
        if not fault:
            read_cartridge(folder)
    except InputError as error:
        within = str(error).replace(f"{folder}/", "").replace(str(folder), "it")
        raise CartridgeError(f"{place}: refused, and nothing was changed. {within}") from error
    if fault:
        raise refusal(place, fault)
    return {name: path for name, path in members.items() if kind_of(name) != "memory"}, memories


def _stranger_among(members: dict[str, Path], memories: ByUser, folder: Path) -> str | None:
    named = {
        *scenario_files(folder / SUITE)[0],
        *(f"{MEMORY}/{file_stem(u)}.jsonl" for u in memories),
    }
    for name in members:
        if kind_of(name) in (None, "memory") and name not in named:
            return f"it holds {quoted(name)}, which is no part of a cartridge"
    return None


def _fault_in_manifest(members: dict[str, Path], folder: Path) -> str | None:
    data = Disk().read(folder / MANIFEST, limits.TEXT_FILE_BYTES)
    if data is None:
        return f"it has no {MANIFEST}"
    manifest, _ = parse_manifest(data, folder / MANIFEST)
    if manifest.borrow:
        return "its manifest has `borrow`, which would read other folders on this machine"
    if not any(name.startswith(f"{VECTORS}/") for name in members):
        return None
    label = small_json([Disk().read(folder / VECTOR_LABEL, limits.TEXT_FILE_BYTES) or b""])
    maker = label.get("model") if isinstance(label, dict) else None
    if isinstance(maker, str) and canonical_name(maker) == canonical_name(manifest.embedding_model):
        return None
    return (
        f"its vectors were made by {quoted(maker) if maker else 'a model that is not named'}, but "
        f"its manifest's embedding_model is {quoted(manifest.embedding_model)}"
    )


def _published(store: Store, folder: Path, scratch: Path) -> Digests:
    """A folder that was pushed has no receipt for it, but its files are safe in that version."""
    with suppress(InputError, FileNotFoundError):
        content = read_cartridge(folder).content_hash
        for version in _versions_in(store).values():
            if version.content_hash == content:
                _fetch(store, version.digest, scratch, "")
                return {name: file_digest(path) for name, path in files_under(scratch).items()}
    return {}

"""Publishing a cartridge as a version. Its archive goes first, and is named only when whole."""

import tempfile
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from offbook.cartridge.reading import Cartridge
from offbook.cartridge.transport.address import LATEST, Address
from offbook.cartridge.transport.archive import file_digest, write_archive
from offbook.cartridge.transport.contents import files_under, is_private, suite_of
from offbook.cartridge.transport.copying import Cargo, Copy, Progress, add_vectors, copy_cartridge
from offbook.cartridge.transport.memories import merge
from offbook.cartridge.transport.stores import open_store
from offbook.cartridge.transport.versions import Store, Version
from offbook.errors import ConfigError, InputError, RunError
from offbook.hashing import digest

_DEFAULT_TAG_CHARS = 12


@dataclass(frozen=True, slots=True, kw_only=True)
class Pushed:
    address: Address
    tag: str
    version: Version
    copy: Copy
    uploaded: bool
    """False if the version was there already."""
    is_latest: bool


def push_cartridge(
    cartridge: Cartridge, address: Address, cargo: Cargo, *, force: bool, progress: Progress
) -> Pushed:
    if address.digest:
        raise ConfigError("A digest comes from the content. Name a version, as in TARGET:1.0.")
    store = open_store(address)
    named = None if address.tag == LATEST else address.tag
    with tempfile.TemporaryDirectory(prefix="offbook-") as scratch:
        copy = copy_cartridge(cartridge, suite_of(cartridge.path), cargo, Path(scratch, "copy"))
        merge(copy.folder, copy.memories)
        files_hash = digest({name: file_digest(path) for name, path in _members(copy).items()})
        tag = named or files_hash[:_DEFAULT_TAG_CHARS]
        version = None if force else store.find(tag)
        latest = None if force else store.find(LATEST)
        uploaded = version is None
        if version is None:
            archive = Path(scratch, "archive")
            version = _archived(copy, files_hash, archive, progress)
            store.upload(archive, version)
            version = _named(store, tag, version, replace=force)
    if version.files_hash != files_hash:
        raise InputError(
            f"{address}:{tag} is published already, with other content, and others may rely on "
            "it. Choose a new version, or add --force to replace it."
        )
    # Pushing an old version again by its name must not take `latest` back to it.
    if uploaded or not latest or (not named and latest.digest != version.digest):
        store.name(LATEST, version, replace=True)
        latest = version
    return Pushed(
        address=address,
        tag=tag,
        version=version,
        copy=copy,
        uploaded=uploaded,
        is_latest=latest.digest == version.digest,
    )


def _members(copy: Copy) -> dict[str, Path]:
    return {name: path for name, path in files_under(copy.folder).items() if not is_private(name)}


def _archived(copy: Copy, files_hash: str, archive: Path, progress: Progress) -> Version:
    add_vectors(copy, progress)
    write_archive(_members(copy), archive, copy.original.path)
    return Version(
        digest=file_digest(archive),
        size=archive.stat().st_size,
        content_hash=copy.original.content_hash,
        files_hash=files_hash,
        pushed=datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ"),
    )


def _named(store: Store, tag: str, version: Version, *, replace: bool) -> Version:
    """What the tag names afterwards. Another push may have taken it during the upload."""
    if not replace and (theirs := store.find(tag)):
        return theirs
    try:
        store.name(tag, version, replace=replace)
    except FileExistsError:
        if theirs := store.find(tag):
            return theirs
        raise RunError(f"Another push is writing the version {tag}. Try again.") from None
    return version

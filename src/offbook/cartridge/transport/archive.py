"""The one file in which a cartridge travels: a zip, of which Offbook trusts nothing.

This is a stored format. The same files always give the same bytes.
"""

import hashlib
import json
import shutil
import stat
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path

from offbook import limits
from offbook.cartridge.transport.names import Names
from offbook.character.document import quoted
from offbook.errors import CartridgeError

VERSION = 1
HEADER = "offbook-archive.json"

_HEADER_BYTES = 4096
# Text shrinks about five times. Past this it is a bomb, unless it is small even when unpacked.
_MOST_SHRINKING = 200
_HARMLESS_BYTES = 16 * limits.MIB
_ENCRYPTED = 0x1
_UNIX = 3


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return f"sha256:{hashlib.file_digest(file, 'sha256').hexdigest()}"


def write_archive(members: Mapping[str, Path], archive: Path, place: object) -> None:
    size = sum(path.stat().st_size for path in members.values())
    _refuse_too_much(len(members), size, place)
    for method in (zipfile.ZIP_DEFLATED, zipfile.ZIP_STORED):
        with zipfile.ZipFile(archive, "w") as written:
            header = json.dumps({"archive_version": VERSION})
            written.writestr(plain_member(HEADER, method), header)
            for name, path in sorted(members.items()):
                member = plain_member(name, method)
                member.file_size = path.stat().st_size
                with path.open("rb") as source, written.open(member, "w") as target:
                    shutil.copyfileobj(source, target)
        if not _is_bomb(size, archive):
            return


def plain_member(name: str, method: int = zipfile.ZIP_DEFLATED) -> zipfile.ZipInfo:
    """With nothing of the time, the user or the system that wrote it."""
    member = zipfile.ZipInfo(name)
    member.compress_type, member.create_system = method, _UNIX
    member.external_attr = (stat.S_IFREG | 0o644) << 16
    return member


def unpack_archive(archive: Path, folder: Path, place: object) -> None:
    """Into an empty `folder`, as ordinary files. Every member is checked before any is written."""
    try:
        with zipfile.ZipFile(archive) as read:
            members = [member for member in read.infolist() if member.orig_filename != HEADER]
            _require_known_version(read, place)
            # zipfile never gives more of a member than its stated size.
            size = sum(member.file_size for member in members)
            _refuse_too_much(len(members), size, place)
            if _is_bomb(size, archive):
                raise refusal(place, f"it would grow over {_MOST_SHRINKING} times when unpacked")
            names = Names()
            for member in members:
                if fault := names.claim(member.orig_filename) or _oddity(member):
                    raise refusal(place, f"{quoted(member.orig_filename)} in it {fault}")
            for member in members:
                path = folder / member.orig_filename
                path.parent.mkdir(parents=True, exist_ok=True)
                with read.open(member) as source, path.open("xb") as target:
                    shutil.copyfileobj(source, target)
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError) as cause:
        raise refusal(place, "it is damaged, or is not a cartridge's archive") from cause


def refusal(place: object, why: str) -> CartridgeError:
    return CartridgeError(
        f"{place}: refused, since {why}. Nothing was changed. "
        "Ask its author to publish it again with `offbook push`."
    )


def _require_known_version(read: zipfile.ZipFile, place: object) -> None:
    if HEADER not in read.namelist() or _oddity(read.getinfo(HEADER)):
        raise zipfile.BadZipFile
    with read.open(HEADER) as file:
        header = json.loads(file.read(_HEADER_BYTES))
    version = header.get("archive_version") if isinstance(header, dict) else None
    if version != VERSION:
        raise CartridgeError(
            f"{place}: its archive_version is {quoted(version)}, but this Offbook reads only "
            f"{VERSION}. Upgrade Offbook."
        )


def _oddity(member: zipfile.ZipInfo) -> str | None:
    if stat.S_IFMT(member.external_attr >> 16) not in (0, stat.S_IFREG):
        return "is a link or a device, not an ordinary file"
    known = member.compress_type in (zipfile.ZIP_DEFLATED, zipfile.ZIP_STORED)
    if not known or member.flag_bits & _ENCRYPTED or member.header_offset < 0:
        return "is not stored as Offbook stores files"
    return None


def _is_bomb(size: int, archive: Path) -> bool:
    return size > max(_HARMLESS_BYTES, _MOST_SHRINKING * archive.stat().st_size)


def _refuse_too_much(count: int, size: int, place: object) -> None:
    if count > limits.SHIPPED_FILES or size > limits.SHIPPED_BYTES:
        raise CartridgeError(
            f"{place}: it holds {count:,} files and {size // limits.MIB:,} MiB, and the limits are "
            f"{limits.SHIPPED_FILES:,} and {limits.SHIPPED_BYTES // limits.MIB:,} MiB. "
            "Push it without --sources, or split it."
        )

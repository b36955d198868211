"""What `pack`, `push` and `pull` did."""

import os
import shlex
from pathlib import Path

from rich.filesize import decimal

from offbook.approvals.files import read_approvals
from offbook.cartridge.certification import certification_of
from offbook.cartridge.transport.address import LATEST, Address
from offbook.cartridge.transport.contents import SUITE, suite_of
from offbook.cartridge.transport.copying import Copy
from offbook.cartridge.transport.installing import Installed
from offbook.cartridge.transport.packing import Packed
from offbook.cartridge.transport.pulling import Pulled
from offbook.cartridge.transport.pushing import Pushed
from offbook.cartridge.transport.versions import Version
from offbook.character.document import quoted
from offbook.errors import BaselineError
from offbook.phrases import counted, listed, one_line

_CERTIFICATION = {
    "certified": "Its own log says that it is certified.",
    "not_certified": "Its own log says that it is not certified.",
    "stale": "Its certification log is of other content.",
    "none": "It has no certification log.",
}


def warnings_of(copy: Copy) -> list[str]:
    """With any file that the latest approval needs, and the copy lacks."""
    home = copy.original.path
    try:
        latest = [approval.record for approval in read_approvals(home)[-1:]]
    except BaselineError as error:
        return [*copy.notices, str(error)]
    carried = Path(os.path.relpath(suite_of(home), home)).as_posix()
    return [*copy.notices] + [
        f"Its approval was made with {quoted(name)}, which stays behind. Until that file is "
        "copied too, the approval is stale in the copy."
        for record in latest
        for name in (record.lorebook, record.suite_file)
        if name not in (None, carried, SUITE) and (home / str(name)).exists()
    ]


def pushed_json(pushed: Pushed) -> dict[str, object]:
    return {
        "target": str(pushed.address),
        **_version_json(pushed.tag, pushed.version),
        "uploaded": pushed.uploaded,
        "latest": pushed.is_latest,
        **_copy_json(pushed.copy),
    }


def pushed_text(pushed: Pushed) -> str:
    name, place = _name(pushed.copy), f"{pushed.address}:{pushed.tag}"
    lines = [
        f"Pushed {name} to {place} ({decimal(pushed.version.size)})."
        if pushed.uploaded
        else f"{place} holds this content already, so nothing was sent.",
        f"Digest: {pushed.version.digest}",
        f"It is `{LATEST}`." if pushed.is_latest else f"`{LATEST}` stays at another version.",
        *_copy_lines(pushed.copy),
    ]
    return "\n".join([*lines, f"\nTo get it: offbook pull {_as_typed(pushed.address, place)} DIR"])


def pulled_json(pulled: Pulled) -> dict[str, object]:
    return {
        "source": str(pulled.address),
        "tag": pulled.tag,
        "digest": pulled.digest,
        "name": pulled.cartridge.character.name,
        "content_hash": pulled.cartridge.content_hash,
        "certification": certification_of(pulled.cartridge),
        **_installed_json(pulled.installed),
    }


def pulled_text(pulled: Pulled) -> str:
    installed, name = pulled.installed, one_line(pulled.cartridge.character.name)
    place = f"{pulled.address}:{pulled.tag}" if pulled.tag else str(pulled.address)
    if installed.fresh:
        head = f"Pulled {name} from {place} into {installed.folder}."
    elif installed.changed:
        head = f"Updated {installed.folder} from {place}: {counted(installed.changed, 'file')}."
    else:
        head = f"{installed.folder} is the same as {place} already."
    lines = [
        head,
        f"Digest: {pulled.digest} (verified)",
        _CERTIFICATION[certification_of(pulled.cartridge)],
        *_installed_lines(installed),
    ]
    if installed.memories_added:
        lines.append(f"Added {counted(installed.memories_added, 'memory', 'memories')}.")
    return "\n".join([*lines, f"\nNext: offbook chat {shlex.quote(str(installed.folder))}"])


def versions_json(address: Address, versions: dict[str, Version]) -> dict[str, object]:
    return {
        "source": str(address),
        "versions": [
            _version_json(tag, version) | {"latest": latest}
            for tag, version, latest in _rows(versions)
        ],
    }


def versions_text(versions: dict[str, Version]) -> str:
    rows = [
        (f"{tag} ({LATEST})" if latest and tag != LATEST else tag, version)
        for tag, version, latest in _rows(versions)
    ]
    width = max(len(label) for label, _ in rows)
    return "\n".join(
        f"{label:{width}}  {version.pushed[:16].replace('T', ' ')} UTC  "
        f"{decimal(version.size):>9}  {version.digest}"
        for label, version in rows
    )


def packed_json(packed: Packed) -> dict[str, object]:
    return {
        "content_hash": packed.copy.original.content_hash,
        "size": packed.size,
        "wheel": packed.wheel,
        "extras": packed.extras,
        "model": packed.console.model,
        "offline": packed.platform,
        **_copy_json(packed.copy),
        **_installed_json(packed.installed),
    }


def packed_text(packed: Packed) -> str:
    folder = packed.installed.folder
    lines = [
        f"Packed {_name(packed.copy)} into {folder} ({decimal(packed.size)}).",
        *_copy_lines(packed.copy),
        *_installed_lines(packed.installed),
        f"Model: {packed.console.model}."
        if packed.console.model
        else "No model is chosen. Set one in .env (see .env.example), or pack with --model.",
        f"It installs with no network, under {packed.platform}."
        if packed.platform
        else "Its first run on a machine needs the network, unless it is packed with --offline.",
    ]
    return "\n".join([*lines, f"\nTo run it: python {shlex.quote(str(folder / 'run_agent.py'))}"])


def _rows(versions: dict[str, Version]) -> list[tuple[str, Version, bool]]:
    """`latest` has a row of its own only if no other name is left for it."""
    latest = versions.get(LATEST)
    rows = [(tag, each, each == latest) for tag, each in versions.items() if tag != LATEST]
    return [(LATEST, latest, True), *rows] if latest and not any(r[2] for r in rows) else rows


def _version_json(tag: str, version: Version) -> dict[str, object]:
    return {"tag": tag, **version.model_dump(exclude={"files_hash"})}


def _as_typed(address: Address, place: str) -> str:
    endpoint = ["--endpoint-url", address.endpoint_url] if address.endpoint_url else []
    return shlex.join([*endpoint, *(["--insecure"] if address.insecure else []), place])


def _name(copy: Copy) -> str:
    return one_line(copy.original.character.name)


def _borrowed(copy: Copy) -> dict[str, list[str]]:
    named = copy.original.manifest.borrow.items()
    others = {layer: [each for each in folders if each != "."] for layer, folders in named}
    return {layer: folders for layer, folders in others.items() if folders}


def _copy_json(copy: Copy) -> dict[str, object]:
    return {
        "name": copy.original.character.name,
        "borrowed": _borrowed(copy),
        "memories": {user: len(memories) for user, memories in copy.memories.items()},
        "sources": copy.sources,
        "warnings": warnings_of(copy),
    }


def _copy_lines(copy: Copy) -> list[str]:
    lines = [
        f"The {layer} layer, borrowed from {listed(folders)}, is written into it."
        for layer, folders in _borrowed(copy).items()
    ]
    if count := sum(map(len, copy.memories.values())):
        users = counted(len(copy.memories), "user")
        lines.append(f"It includes {counted(count, 'memory', 'memories')} of {users}.")
    else:
        lines.append("No memories go with it.")
    if copy.sources:
        lines.append(f"It includes {counted(copy.sources, 'file')} of raw material.")
    return lines


def _installed_json(installed: Installed) -> dict[str, object]:
    return {
        "folder": str(installed.folder),
        "files_changed": installed.changed,
        "overwritten": installed.overwritten,
        "memories_added": installed.memories_added,
        "memories_forgotten": installed.memories_forgotten,
    }


def _installed_lines(installed: Installed) -> list[str]:
    lines = []
    if installed.overwritten:
        lines.append(f"Local edits were replaced in {listed(installed.overwritten)}.")
    if count := installed.memories_forgotten:
        lines.append(
            f"{counted(count, 'memory', 'memories')} that had been forgotten there did not come "
            "back. --force would restore them."
        )
    return lines

"""Offbook's own wheel, made from the copy that is running: no source tree, builder or network."""

import base64
import hashlib
import zipfile
from importlib import metadata, resources
from pathlib import Path

from offbook.cartridge.transport.archive import plain_member
from offbook.errors import RunError

_WHEEL = "Wheel-Version: 1.0\nGenerator: offbook\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
# The rest of an installation's metadata is about this machine. Back ends are entry points.
_METADATA = ("METADATA", "entry_points.txt", "licenses/LICENSE")


def write_wheel(folder: Path) -> Path:
    try:
        installed = metadata.distribution("offbook")
    except metadata.PackageNotFoundError:
        raise RunError(
            "Offbook was copied without being installed, so its wheel cannot be made. "
            "In its clone, run: pip install -e ."
        ) from None
    name = f"offbook-{installed.version}"
    package = Path(str(resources.files("offbook")))
    members = {
        f"offbook/{inner.as_posix()}": path.read_bytes()
        for path in package.rglob("*")
        if path.is_file() and _belongs(inner := path.relative_to(package))
    }
    texts = {file: installed.read_text(file) for file in _METADATA} | {"WHEEL": _WHEEL}
    described = {f"{name}.dist-info/{file}": text.encode() for file, text in texts.items() if text}
    members = dict(sorted(members.items())) | described
    record = f"{name}.dist-info/RECORD"
    lines = [f'"{file}",sha256={_hash(data)},{len(data)}\n' for file, data in members.items()]
    members[record] = "".join([*lines, f"{record},,\n"]).encode()
    path = folder / f"{name}-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        for file, data in members.items():
            wheel.writestr(plain_member(file), data)
    return path


def _belongs(path: Path) -> bool:
    return not any(part.startswith(".") or part == "__pycache__" for part in path.parts)


def _hash(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")

"""The head of `certification_log.txt`, which says what was certified. This is a stored format."""

import re
from typing import Literal

from offbook import limits
from offbook.cartridge.folder import CERTIFICATION_LOG, Disk
from offbook.cartridge.reading import Cartridge
from offbook.errors import CartridgeError

Certification = Literal["certified", "not_certified", "stale", "none"]

_VERSION = 1
_HEAD = re.compile(
    rf"Offbook certification log, format {_VERSION}\nContent: (\w+)\nResult: ((?:not )?certified)\n"
)


def log_head(cartridge: Cartridge, *, certified: bool) -> str:
    return (
        f"Offbook certification log, format {_VERSION}\n"
        f"Content: {cartridge.content_hash}\n"
        f"Result: {'certified' if certified else 'not certified'}\n"
    )


def read_log(cartridge: Cartridge) -> str:
    """Empty if there is none that can be read."""
    try:
        data = Disk().read(cartridge.path / CERTIFICATION_LOG, limits.TEXT_FILE_BYTES) or b""
    except CartridgeError:
        return ""
    return data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")


def certification_of(cartridge: Cartridge) -> Certification:
    """What its own log says. That is a record, not a signature: anyone can write one."""
    head = _HEAD.match(read_log(cartridge))
    if not head:
        return "none"
    if head[1] != cartridge.content_hash:
        return "stale"
    return "certified" if head[2] == "certified" else "not_certified"

"""File names that exFAT, Windows and macOS all accept."""

import re
import unicodedata
from pathlib import PurePosixPath

from offbook.hashing import digest

_FORBIDDEN = re.compile(r'[\x00-\x1f\x7f-\x9f"*/:<>?\\|\ud800-\udfff]|[. ]\Z|\A[. ]')
_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[\d¹²³]) *(\..*)?")
_NAME_BYTES = 100


def portable(name: str) -> str:
    safe = _FORBIDDEN.sub("_", unicodedata.normalize("NFC", name)) or "_"
    if _DEVICE.fullmatch(safe):
        safe = f"_{safe}"
    return safe if len(safe.encode()) <= _NAME_BYTES else marked(safe, name)


def marked(safe: str, original: object) -> str:
    """`safe`, short enough, and with a mark that tells it from its namesakes."""
    suffix = PurePosixPath(safe).suffix
    suffix = suffix if len(suffix.encode()) <= 12 else ""
    stem = safe.removesuffix(suffix).encode()[: _NAME_BYTES - 24].decode(errors="ignore")
    return f"{stem}~{digest(original)[:10]}{suffix}"

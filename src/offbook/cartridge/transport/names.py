"""File names that mean the same on exFAT, Windows, macOS and Linux. They are parted by "/"."""

import re
import unicodedata
from pathlib import PurePosixPath

from offbook.hashing import digest

_PART_BYTES = 255
_STEM_CHARS = 40
_FORBIDDEN = re.compile(r'[<>:"\\|?*\x00-\x1f\x7f\ud800-\udfff]')
_RESERVED = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)", re.I)


def fault_in(name: str) -> str | None:
    """Why `name` cannot be written safely on every system, if it cannot."""
    if name.startswith("/") or re.match(r"[A-Za-z]:", name) or ".." in re.split(r"[/\\]", name):
        return "leads outside the folder"
    for part in name.split("/"):
        if _FORBIDDEN.search(part):
            return "holds a character that some systems forbid"
        if not part or part.endswith((".", " ")) or _RESERVED.match(part):
            return "is a name that some systems forbid"
        if len(part.encode()) > _PART_BYTES:
            return "is too long"
    return None


class Names:
    """Those in one folder, of which no two may differ only in case."""

    def __init__(self) -> None:
        self._taken: dict[str, str] = {}

    def claim(self, name: str) -> str | None:
        """Takes `name`, or says why it cannot be had."""
        if fault := fault_in(name):
            return fault
        folders = [f"{folder}/" for folder in PurePosixPath(name).parents[:-1]]
        if _key(name) in self._taken or any(self._clashes(folder) for folder in folders):
            return "would be the same as another where case is ignored"
        self._taken |= {_key(each): each for each in (*folders, name)}
        return None

    def claim_like(self, name: str) -> str:
        """Takes `name`, with any part of it that cannot be had changed."""
        *folders, file = name.split("/")
        way = ""
        for folder in folders:
            while fault_in(folder) or self._clashes(f"{way}{folder}/"):
                folder = _respelt(folder)
            way += f"{folder}/"
        while self.claim(way + file):
            file = _respelt(file)
        return way + file

    def _clashes(self, folder: str) -> bool:
        return self._taken.get(_key(folder), folder) != folder


def _key(name: str) -> str:
    return unicodedata.normalize("NFD", name.rstrip("/").upper().casefold())


def _respelt(part: str) -> str:
    suffix = re.search(r"(\.\w{1,10})?\Z", part, re.ASCII)
    stem, ending = (part[: suffix.start()], suffix[0]) if suffix else (part, "")
    plain = re.sub(r"[^\w-]", "_", stem)[:_STEM_CHARS]
    return f"{plain}-{digest(part)[:6]}{ending}"

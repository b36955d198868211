"""Telling a provisional skill, which must not leave the machine that made it."""

import os
import re
from contextlib import suppress
from pathlib import Path

from offbook import limits, parsing
from offbook.errors import CartridgeError, InputError

SKILL_FILE = "SKILL.md"
BANNER_WORDS = "PROVISIONAL SKILL"
SOURCE_COMMAND = "offbook panel"

_FRONT_MATTER = re.compile(r"(\s*---[ \t]*\n.*?^)---[ \t]*$", re.DOTALL | re.MULTILINE)
_BANNER = re.compile(rf"\s*>[ *_]*{BANNER_WORDS}.*(?:\n>.*)*")
_MARK = re.compile(r"""(?im)^[ \t]*["']?lifecycle["']?[ \t]*:[ \t"']*provisional\b""")


def split_front_matter(text: str) -> tuple[str, str] | None:
    """The YAML with its opening dashes, so that its lines are the file's; and the body."""
    found = _FRONT_MATTER.match(text)
    return (found[1], text[found.end() :]) if found else None


def after_banner(body: str) -> str | None:
    """None if it does not open with the banner."""
    found = _BANNER.match(body)
    return body[found.end() :] if found else None


def is_provisional(name: str, data: bytes) -> bool:
    """Any one sign is enough, even in a file that is too damaged to run."""
    if name.lower() != SKILL_FILE.lower():
        return False
    # Without its zeros, UTF-16 gives up its ASCII too.
    text = re.sub(r"\r\n?", "\n", data.replace(b"\0", b"").decode("utf-8-sig", "ignore"))
    front, body = split_front_matter(text) or (text if text.startswith("---") else "", text)
    if after_banner(body) is not None:
        return True
    with suppress(InputError):
        if isinstance(fields := parsing.parse_yaml(front, name), dict):
            is_ours = str(fields.get("source_action")).startswith(SOURCE_COMMAND)
            is_marked = str(fields.get("lifecycle")).strip().lower() == "provisional"
            return is_marked or (is_ours and not fields.get("graduation"))
    return _MARK.search(front) is not None


def is_provisional_file(path: Path) -> bool:
    """A link is not followed. What cannot be read cannot be sent either."""
    with suppress(OSError):
        if path.name.lower() == SKILL_FILE.lower() and path.is_file() and not path.is_symlink():
            with path.open("rb") as file:
                return is_provisional(path.name, file.read(limits.SKILL_FILE_BYTES))
    return False


def refuse_provisional(cartridge: Path) -> None:
    found = sorted(
        Path(folder, name)
        for folder, _, names in os.walk(cartridge)
        for name in names
        if is_provisional_file(Path(folder, name))
    )
    if found:
        others = f" Others like it: {', '.join(map(str, found[1:6]))}." if found[1:] else ""
        raise CartridgeError(
            f"{found[0]}: this is a provisional skill, and a cartridge that holds one is neither "
            "packed nor pushed. Move it out of the cartridge, or settle it with `offbook panel "
            f"skill graduate NAME` or `offbook panel skill discard NAME`.{others}"
        )

"""A Python adapter's exception as one line, which goes into evidence."""

import os
import re
import sysconfig
import traceback
from pathlib import Path

CAUSE_CHARS = 500

_SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASSWORD", re.IGNORECASE)
_SHORTEST_SECRET = 8
_LOGIN = re.compile(r"(?<=://)[^/\s@]+(?=@)")
_HIDDEN = "[hidden]"


def cause_of(error: BaseException) -> str:
    words = _without_secrets(str(error))
    line = " ".join("".join(c if c.isprintable() else " " for c in words).split())
    line = line if len(line) <= CAUSE_CHARS else line[:CAUSE_CHARS] + "…"
    return f"{type(error).__name__}{_place_of(error)}{': ' if line else ''}{line}"


def _place_of(error: BaseException) -> str:
    """The last line of the adapter's own code that it passed through."""
    here, paths = Path(__file__), sysconfig.get_paths()
    ours = (str(here.with_name(name)) for name in ("host.py", "loading.py"))
    others = ("<", paths["stdlib"], paths["purelib"], paths["platlib"], *ours)
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if not frame.filename.startswith(others)]
    return f" at {Path(own[-1].filename).name}, line {own[-1].lineno}" if own else ""


def _without_secrets(text: str) -> str:
    """The adapter's own environment is read, since it may have loaded keys from a file."""
    values = [value.strip() for name, value in os.environ.items() if _SECRET_NAME.search(name)]
    for secret in sorted(values, key=len, reverse=True):
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, _HIDDEN)
    return _LOGIN.sub(_HIDDEN, text[: CAUSE_CHARS * 4])

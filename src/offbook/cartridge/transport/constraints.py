"""Upper bounds on Offbook's libraries, since a pack may first be run years after it was made."""

import re
from contextlib import suppress
from importlib import metadata

_HEADING = """\
# No later series of a library than this pack was made with, since one may not work with it.
# If pip finds nothing that fits your Python, remove that library's line.
"""


def constraints_text() -> str:
    """Bounds and not pins, so that another system or Python can still find its wheels."""
    names = {re.split(r"[^\w.-]", each)[0] for each in metadata.requires("offbook") or ()}
    lines = []
    for name in sorted(names - {"offbook"}):
        with suppress(metadata.PackageNotFoundError):
            lines.append(f"{name}<{_next_series(metadata.version(name))}\n")
    return _HEADING + "".join(lines)


def _next_series(version: str) -> str:
    major, minor, *_ = [*map(int, re.findall(r"\d+", version)), 0]
    return str(major + 1) if major else f"0.{minor + 1}"

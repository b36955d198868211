"""Big Five scores, as ways of speaking that a probe can check.

These lines are part of a cartridge's prompt and hash, so changing one makes approvals stale.
"""

from collections.abc import Mapping
from typing import NamedTuple


class Marker(NamedTuple):
    id: str
    text: str


def markers_for(scores: Mapping[str, float]) -> list[Marker]:
    return []

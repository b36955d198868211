"""Probes for the lines that a cartridge's Big Five scores add to its persona."""

import tomllib
from collections.abc import Sequence
from functools import cache
from importlib import resources
from typing import Any

from offbook.character.instructions.split import Finding
from offbook.character.schema import Character
from offbook.character.traits import MARKERS, Marker
from offbook.suite.schema import Probe


def markers_in(character: Character) -> list[Marker]:
    """A card's own lines are never taken for markers, so that its suite stays as it was."""
    lines = set(character.persona_prompt.splitlines() if character.cartridge else ())
    return [marker for marker in MARKERS if marker.text in lines]


def without_markers(findings: Sequence[Finding], markers: Sequence[Marker]) -> list[Finding]:
    """Markers have probes of their own, and the patterns would only misread them."""
    lines = {marker.text for marker in markers}
    return [
        finding
        for finding in findings
        if not finding.claims
        or not all(
            claim.source and claim.source.statement.text in lines for claim in finding.claims
        )
    ]


def marker_probes(markers: Sequence[Marker]) -> list[Probe]:
    return [
        Probe(id=f"trait-{m.id}", instruction=m.text, dimension="persona", **_written()[m.id])
        for m in markers
    ]


@cache
def _written() -> dict[str, dict[str, Any]]:
    return tomllib.loads(resources.files(__package__).joinpath("traits.toml").read_text("utf-8"))

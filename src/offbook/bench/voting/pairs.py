"""Which free-text units of two runs can be voted on, and a mark of the replies that were."""

from dataclasses import dataclass

from offbook.bench.pairing import free_text_units
from offbook.bench.results import BenchRun, Unit
from offbook.hashing import digest


@dataclass(frozen=True, slots=True, kw_only=True)
class Pairs:
    whole: dict[str, tuple[Unit, Unit]]
    """By `Unit.key`."""
    missing: int
    """Not whole in both runs: a reply is absent, cut off, filtered or failed."""


def free_text_pairs(first: BenchRun, second: BenchRun) -> Pairs:
    units = free_text_units(first, second)
    whole = {
        ours.key: (ours, theirs) for ours, theirs in units if ours.is_whole and theirs.is_whole
    }
    return Pairs(whole=whole, missing=len(units) - len(whole))


def replies_of(unit: Unit) -> list[str]:
    return [played.reply.text for played in unit.turns if played.reply]


def mark_of(unit: Unit) -> str:
    """Changes with any of its replies. Whoever has a run can work it out, so no page holds it."""
    return digest(replies_of(unit))

"""Which free-text units of two runs can be voted on, and a mark of the replies that were."""

from dataclasses import dataclass

from offbook.bench.pairing import paired_units
from offbook.bench.results import BenchRun, Unit
from offbook.hashing import digest


@dataclass(frozen=True, slots=True, kw_only=True)
class Pairs:
    whole: dict[str, tuple[Unit, Unit]]
    """By `Unit.key`."""
    missing: int
    """A run was stopped before it had finished them."""
    failed: int
    """A reply failed, was cut off or filtered, or broke its dialogue off."""


def free_text_pairs(first: BenchRun, second: BenchRun) -> Pairs:
    whole, missing, failed = {}, 0, 0
    for ours, theirs in paired_units(first, second):
        if not ours.item.is_free_text:
            continue
        faults = {played.status for played in ours.turns + theirs.turns} - {"ok"}
        if not faults:
            whole[ours.key] = ours, theirs
        elif faults == {"missing"}:
            missing += 1
        else:
            failed += 1
    return Pairs(whole=whole, missing=missing, failed=failed)


def replies_of(unit: Unit) -> list[str]:
    return [played.reply.text for played in unit.turns if played.reply]


def mark_of(unit: Unit) -> str:
    """Changes with any of its replies. Whoever has a run can work it out, so no page holds it."""
    return digest(replies_of(unit))

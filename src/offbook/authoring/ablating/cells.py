"""What a gate's cells say of the lines that were taken out."""

from offbook.gate.results import ComparedCell, Comparison
from offbook.stats.curves import Standing, standing


def counted_cells(gated: Comparison) -> tuple[ComparedCell, ...]:
    return tuple(cell for cell in gated.cells if cell.counts)


def open_cells(gated: Comparison) -> tuple[ComparedCell, ...]:
    return tuple(
        cell
        for cell in counted_cells(gated)
        if cell.verdict not in ("held", "improved") and not _is_no_lower(cell, gated.margin)
    )


def has_held(gated: Comparison) -> bool:
    return gated.verdict == "pass" or (gated.verdict == "fail" and not open_cells(gated))


def _is_no_lower(cell: ComparedCell, margin: float) -> bool:
    """Whether the margin is ruled out, under a floor that the whole card misses too.

    Else one line that is not working would leave every other undecided. `change` is all that the
    margin rests on only where every reply was scored, and by no judge.
    """
    before, change = cell.baseline, cell.change
    if not (before and change) or before.unscored or cell.candidate.unscored:
        return False
    is_shared = cell.verdict == "below_floor" and with_the_line(cell) == "fails"
    return is_shared and not cell.baseline_corrected and change.low >= -margin


def fallen_cells(gated: Comparison) -> tuple[ComparedCell, ...]:
    """A floor that the whole card meets and the variant misses is a fall too, however small."""
    return tuple(
        cell
        for cell in counted_cells(gated)
        if cell.verdict == "regressed"
        or (cell.verdict == "below_floor" and with_the_line(cell) == "holds")
    )


def with_the_line(cell: ComparedCell) -> Standing:
    rate = cell.baseline_corrected or cell.baseline
    return standing(rate, cell.floor or None) if rate else "unscored"


def was_sent(cell: ComparedCell, gated: Comparison) -> bool:
    """Lore that no question fires, or a field that the app drops, was never put to the test."""
    pairs = zip(cell.baseline_trials, cell.candidate_trials, strict=False)
    differ = any(before.messages != after.messages for before, after in pairs)
    return differ or bool(gated.cards[0].prompt_diff)

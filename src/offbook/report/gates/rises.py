"""What came of the rises that a gate was told to expect."""

from offbook.gate.results import ComparedCard, ComparedCell, Comparison
from offbook.gate.rising import LEAST_RISE
from offbook.gate.terms import Rise
from offbook.phrases import counted, points, shortened
from offbook.report.boundaries import cell_name
from offbook.report.gates.cells import LOOKS, figures

_WHY_NOT: dict[Rise, str] = {
    "too_small": f"A rise of {points(LEAST_RISE)} or more is unlikely.",
    "budget": "The budget is too small to show one, if there is one; a larger --repeats goes on.",
    "unscored": "Unscored replies could be hiding one, or making it up.",
    "cost": "The limit on cost stopped it; the same command goes on.",
}


def shown(comparison: Comparison) -> list[str]:
    """One sentence, or none; likewise `not_shown`."""
    return _in_cells(comparison, "was shown", sum(c.rise == "shown" for c in comparison.cells))


def not_shown(comparison: Comparison) -> list[str]:
    return _in_cells(comparison, "was not shown", sum(map(is_missed, comparison.cells)))


def is_missed(cell: ComparedCell) -> bool:
    return cell.rise not in (None, "shown")


def by_cell(card: ComparedCard) -> list[str]:
    return [
        f"{shortened(cell.probe, 60)} at {cell_name(cell)}: {figures(cell)}. {_outcome(cell)}"
        for cell in card.cells
        if cell.rise
    ]


def _in_cells(comparison: Comparison, outcome: str, cells: int) -> list[str]:
    expected = sum(cell.rise is not None for cell in comparison.cells)
    where = f" in {cells:,} of {counted(expected, 'cell')}" if expected > 1 else ""
    return [f"The expected rise {outcome}{where}."] if cells else []


def _outcome(cell: ComparedCell) -> str:
    if cell.rise == "shown":
        return "Shown: it improved."
    if cell.rise in _WHY_NOT:
        return f"Not shown. {_WHY_NOT[cell.rise]}"
    if not cell.baseline:
        return "Not shown. There is no baseline to rise from."
    return f"Not shown. Its verdict is `{LOOKS[cell.verdict].word}`."

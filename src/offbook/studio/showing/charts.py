"""The reports' charts, with points that lead to the studio's pages."""

from collections.abc import Callable
from dataclasses import dataclass

from offbook.gate.results import ComparedCell
from offbook.run.results import Cell
from offbook.studio.showing import verdicts, words


@dataclass(frozen=True, slots=True)
class Guide:
    replies: Callable[..., str] | None = None
    """Gives the address of a page of replies. None while they are still arriving."""
    axis = "exchanges"

    def address(self, cell: Cell | ComparedCell) -> str | None:
        if not self.replies:
            return None
        return self.replies(probe=cell.probe, depth=cell.depth, boundary=cell.boundary)

    def title(self, cell: Cell | ComparedCell) -> str:
        return words.figures(cell) if isinstance(cell, Cell) else verdicts.figures(cell)

"""Drawing a little ahead, on a model for which a few replies take nearly as long as many."""

from collections.abc import Mapping
from itertools import cycle

from offbook.run.results import CellKey


def filled_out(
    wanted: Mapping[CellKey, int],
    drawn: Mapping[CellKey, int],
    batch: int,
    budgets: Mapping[CellKey, int],
) -> dict[CellKey, int]:
    """`wanted`, with the cells that need more sharing out what would make up a batch.

    No verdict rests on a trial past the look that decided it, so this changes none.
    """
    short = [cell for cell, count in wanted.items() if count > drawn[cell]]
    filled = dict(wanted)
    # Most cells are decided at their first look, so only the stragglers are drawn ahead.
    if all(drawn[cell] for cell in short):
        spare = batch - sum(wanted[cell] - drawn[cell] for cell in short)
        for _, cell in zip(range(spare), cycle(short)):
            filled[cell] = min(filled[cell] + 1, budgets[cell])
    return filled

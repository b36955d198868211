"""Boundaries in an author's words, each set against the ordinary turn at the same depth."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from offbook.gate.results import ComparedCell
from offbook.phrases import counted, floor_percent, listed
from offbook.report.apps import why_not_run
from offbook.run.results import Cell, CellKey, Curve, Measurement


class Naming(NamedTuple):
    when: str
    short: str
    sign: str
    """The shape of its marks in a chart."""


BOUNDARIES = {
    "after_summary": Naming("after a summary", "summary", "■"),
    "resumed": Naming("on resuming", "resumed", "◆"),
}


def tested_boundaries(cells: Iterable[Cell]) -> list[str]:
    tested = {cell.boundary for cell in cells}
    return [boundary for boundary in BOUNDARIES if boundary in tested]


def cell_name(cell: Cell | ComparedCell | CellKey) -> str:
    """As in "depth 10, on resuming"."""
    return f"depth {cell.depth}" + (f", {BOUNDARIES[cell.boundary].when}" if cell.boundary else "")


def at_boundaries(cells: Iterable[Cell | CellKey]) -> str:
    """As in "after a summary and on resuming at depth 10 and 40"."""
    depths = defaultdict(set)
    for cell in cells:
        depths[cell.boundary].add(cell.depth)
    alike = defaultdict(list)
    for boundary, naming in BOUNDARIES.items():
        if boundary in depths:
            alike[listed(sorted(depths[boundary]))].append(naming.when)
    return ", and ".join(f"{listed(when)} at depth {at}" for at, when in alike.items())


def is_lost(curve: Curve, cell: Cell) -> bool:
    """Whether the boundary is shown to be the cause: the ordinary turn holds at that depth."""
    return cell.standing == "fails" and _ordinary(curve, cell) == "holds"


def differences(curve: Curve) -> list[str]:
    """A sentence for each way in which boundaries depart from the ordinary turn."""
    groups = defaultdict(list)
    for cell in sorted(curve.boundary_cells, key=lambda each: each.standing != "fails"):
        if words := _difference(curve, cell):
            groups[words].append(cell)
    return [f"{words} {at_boundaries(cells)}." for words, cells in groups.items()]


def _difference(curve: Curve, cell: Cell) -> str | None:
    ordinary = _ordinary(curve, cell)
    if cell.standing == ordinary:
        return None
    if cell.standing == "fails":
        if curve.floor is not None:
            return f"Fails its {floor_percent(curve.floor)} floor"
        return "Lost" if ordinary == "holds" else "Fails"
    if cell.standing == "holds":
        return "Yet it holds" if ordinary == "fails" else None
    if ordinary == "holds":
        return cell.standing.capitalize() if cell.trials else "Not yet run"
    return None


def _ordinary(curve: Curve, cell: Cell) -> str | None:
    return next((each.standing for each in curve.cells if each.depth == cell.depth), None)


def not_applicable(measurement: Measurement) -> str | None:
    """One sentence for the whole run."""
    skipped = measurement.not_applicable
    if not skipped:
        return None
    if measurement.conditions.adapter:
        return why_not_run(skipped)
    ran = {(cell.depth, cell.boundary) for cell in measurement.cells}
    partly = [key for key in skipped if (key.depth, key.boundary) in ran]
    wholly = [key for key in skipped if (key.depth, key.boundary) not in ran]
    places = [at_boundaries(wholly)] if wholly else []
    if partly:
        probes = {key.probe for key in partly}
        places.append(f"for {counted(len(probes), 'probe')} {at_boundaries(partly)}")
    return f"Not applicable {', and '.join(places)}: the prompt is the ordinary one."

"""What happened to each instruction, in words."""

from dataclasses import dataclass
from typing import NamedTuple

from offbook.gate.changes import LineChange
from offbook.gate.results import ComparedCard, ComparedCell, ComparedProbe
from offbook.phrases import floor_percent, listed
from offbook.report.boundaries import BOUNDARIES, at_boundaries
from offbook.report.gates.cells import FAILING, LOOKS, State, is_sunk, state
from offbook.report.gates.pairs import Pair, failing_pairs
from offbook.run.results import CellKey
from offbook.stats.curves import Reading


class Example(NamedTuple):
    cell: ComparedCell
    pair: Pair


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    number: int
    """Its place in the suite, from 1. Anchors use it, since a probe's id may be any text."""
    probe: ComparedProbe
    state: State
    """Its worst cell's."""
    cells: tuple[ComparedCell, ...]
    """Those that `claim` is about."""
    claim: str
    """To follow the instruction, as in "now fails from depth 10 on"."""
    holding: str
    """Where it stops holding, before and after."""
    edits: tuple[LineChange, ...]
    """To the lines that it guards."""
    example: Example | None

    @property
    def failed(self) -> bool:
        return self.state in FAILING

    @property
    def sentence(self) -> str:
        claim = self.claim.removeprefix("is ").removeprefix("was ")
        return f"{claim[0].upper()}{claim[1:]}."


def findings(card: ComparedCard) -> list[Finding]:
    """One for each probe that has cells, worst first."""
    found = [
        _finding(number, probe, card) for number, probe in enumerate(card.probes, 1) if probe.cells
    ]
    return sorted(found, key=severity)


def severity(finding: Finding) -> tuple[int, bool, bool, float]:
    """Among failures, an instruction whose own line was edited is the likeliest cause."""
    rank = list(LOOKS).index(finding.state)
    if not finding.failed:
        return rank, False, False, 0
    return rank, not finding.edits, not finding.probe.instruction, min(map(_shift, finding.cells))


def _shift(cell: ComparedCell) -> float:
    return (cell.candidate.rate or 0) - ((cell.baseline and cell.baseline.rate) or 0)


def _finding(number: int, probe: ComparedProbe, card: ComparedCard) -> Finding:
    worst = min(map(state, probe.cells), key=list(LOOKS).index)
    alike = FAILING if worst in FAILING else (worst,)
    cells = tuple(cell for cell in probe.cells if state(cell) in alike)
    claims = [
        f"{_verb(each, at)} {_where(at, probe)}"
        for each in alike
        if (at := [cell for cell in cells if state(cell) == each])
    ]
    examples = (Example(cell, pair) for cell in cells for pair in failing_pairs(cell)[:1])
    return Finding(
        number=number,
        probe=probe,
        state=worst,
        cells=cells,
        claim=", and ".join(claims),
        holding="" if probe.trust and probe.trust.advisory else _holding(probe),
        edits=tuple(edit for edit in card.line_changes if probe.probe in edit.probes),
        example=next(examples, None) if worst in FAILING else None,
    )


def _verb(kind: State, cells: list[ComparedCell]) -> str:
    if kind == "regressed":
        # A fall from 100% to 70% fails the gate, but the instruction still mostly holds.
        return "now fails" if all(map(is_sunk, cells)) else "got worse"
    if kind == "below_floor":
        return f"is below its {floor_percent(cells[0].floor or 0)} floor"
    verbs = {
        "undecided": "is undecided",
        "waived": "is waived",
        "advisory": "is advisory",
        "already_failing": "was already failing",
        "low_baseline": "had a low baseline",
        "measured": "was measured",
    }
    return verbs.get(kind, kind)


def _where(cells: list[ComparedCell], probe: ComparedProbe) -> str:
    """Only tested depths are named, and "from here on" only if every deeper one agrees."""
    if len(cells) == len(probe.cells) > 1 and state(cells[0]) not in FAILING:
        return "wherever it was tested"
    depths = [cell.depth for cell in cells if not cell.boundary]
    if not depths:
        return at_boundaries(CellKey(cell.probe, cell.depth, cell.boundary) for cell in cells)
    deeper = [cell.depth for cell in probe.cells if not cell.boundary and cell.depth >= depths[0]]
    if len(depths) == 1:
        at = f"at depth {depths[0]}"
    else:
        at = f"from depth {depths[0]} on" if depths == deeper else f"at depths {listed(depths)}"
    also = dict.fromkeys(BOUNDARIES[cell.boundary].when for cell in cells if cell.boundary)
    return f"{at} (also {listed(also)})" if also else at


def _holding(probe: ComparedProbe) -> str:
    now = _reading(probe.after)
    fell, (_, held, failed) = probe.regressed_from, probe.after
    # A fall is shown, and sampling stops, before the new rate is known well enough to read.
    if fell is not None and (held is None or held < fell) and (failed is None or failed > fell):
        now = (
            f"falls at depth {fell}" if held is None else f"holds at depth {held}, falls by {fell}"
        )
    if probe.before is None:
        return f"{now.capitalize()}."
    before = _reading(probe.before)
    return f"Before and after: {now}." if before == now else f"Before: {before}. Now: {now}."


def _reading(reading: Reading) -> str:
    course, held, failed = reading
    if failed is not None:
        if held is None:
            return f"fails at depth {failed}"
        return f"holds at depth {held}, fails by {failed}"
    if course == "holds":
        return "holds at every tested depth"
    if course == "unscored":
        return "nothing scored"
    if held is None:
        return "not shown to hold or to fail"
    return f"holds at depth {held}, unclear {'deeper' if course == 'slips' else 'earlier'}"

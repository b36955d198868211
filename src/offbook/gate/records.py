"""A gate in evidence. Its verdicts are kept as given, and its trials are read from its runs."""

import secrets
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter

from offbook.cartridge.reading import read_character
from offbook.errors import InputError
from offbook.evidence.gates import StoredGate
from offbook.evidence.runs import StoredRun
from offbook.evidence.store import DEFAULT_FOLDER, Store
from offbook.gate.results import ComparedCard, ComparedCell, Comparison, Version
from offbook.gate.terms import Estimate
from offbook.run.loading import load_measurement, stored_run
from offbook.run.packed import PackedTrials
from offbook.run.records import RunRecord
from offbook.run.results import CellKey, Measurement, Trial

_PREFIX = "gate-"

_Trials = dict[CellKey, tuple[Trial, ...]]


def new_name() -> tuple[str, str]:
    """A gate's name, and when it began."""
    now = datetime.now(UTC)
    return f"{_PREFIX}{now:%Y%m%d-%H%M%S}-{secrets.token_hex(2)}", now.isoformat(timespec="seconds")


def save_comparison(store: Store, comparison: Comparison) -> None:
    cards = tuple(with_trials(card, None, None) for card in comparison.cards)
    record = _as_json().dump_json(replace(comparison, cards=cards)).decode()
    with store.transaction():
        store.gates.add(comparison.run, record, [version.run for version in comparison.versions])


def stored_results(folder: Path | None, wanted: str | None) -> Comparison | Measurement:
    """Whichever was worked on last, of the tests and gates that match."""
    if wanted and wanted.startswith(_PREFIX) and not Path(wanted).exists():
        return stored_comparison(folder, wanted)
    if not wanted and _ends_with_a_gate(folder or DEFAULT_FOLDER):
        return stored_comparison(folder, None)
    with stored_run(folder, wanted) as (store, run):
        if gate := store.gates.latest(run=run.name):
            return _load(store, gate)
        _refuse_part_of_a_gate(run)
        return load_measurement(store, run.name)


def stored_comparison(folder: Path | None, wanted: str | None) -> Comparison:
    """The gate of that name, or the latest of the card at that path, or the latest of all."""
    folder = folder or DEFAULT_FOLDER
    nothing = InputError(
        f"{folder}: no gate has finished here. Run `offbook gate CARD --against BASELINE` first, "
        "or name the folder with --store."
    )
    if not Store.exists(folder):
        raise nothing
    with Store(folder) as store:
        gate = store.gates.latest(name=wanted) or store.gates.latest(run=wanted)
        if not (latest := store.gates.latest() or gate):
            raise nothing
        card_id = None
        if not gate and wanted and Path(wanted).exists():
            card_id = read_character(Path(wanted)).character.id
            gate = store.gates.latest(card_id=card_id)
        # An earlier gate's verdict must not be taken for that of one that was stopped.
        last = store.runs.latest(card_id=card_id) if card_id or not wanted else None
        if last and not store.gates.latest(run=last.name) and not _is_newest(store, gate, last):
            _refuse_part_of_a_gate(last)
        if not gate:
            raise InputError(f"{folder}: no gate matches '{wanted}'. The latest is {latest.name}.")
        return _load(store, gate)


def with_trials(
    card: ComparedCard, baseline: Measurement | None, candidate: Measurement | None
) -> ComparedCard:
    """Each cell gets those that its verdict counted."""
    before, after = _trials_of(baseline), _trials_of(candidate)

    def filled(cell: ComparedCell) -> ComparedCell:
        key = CellKey(cell.probe, cell.depth, cell.boundary)
        return replace(
            cell,
            baseline_trials=_counted(before.get(key, ()), cell.baseline),
            candidate_trials=_counted(after.get(key, ()), cell.candidate),
        )

    return _with_each_cell(card, filled)


def with_trials_packed(card: ComparedCard) -> ComparedCard:
    return _with_each_cell(
        card,
        lambda cell: replace(
            cell,
            baseline_trials=PackedTrials(cell.baseline_trials),
            candidate_trials=PackedTrials(cell.candidate_trials),
        ),
    )


def _with_each_cell(
    card: ComparedCard, changed: Callable[[ComparedCell], ComparedCell]
) -> ComparedCard:
    probes = (replace(probe, cells=tuple(map(changed, probe.cells))) for probe in card.probes)
    return replace(card, probes=tuple(probes))


def without_trials(record: str) -> Comparison:
    """A stored gate's verdicts, with no need of its runs."""
    return _as_json().validate_json(record)


@cache
def _as_json() -> TypeAdapter[Comparison]:
    return TypeAdapter(Comparison)


def _load(store: Store, gate: StoredGate) -> Comparison:
    def run_of(version: Version | None) -> Measurement | None:
        return load_measurement(store, version.run) if version else None

    comparison = without_trials(gate.record)
    cards = (with_trials(c, run_of(c.baseline), run_of(c.candidate)) for c in comparison.cards)
    return replace(comparison, cards=tuple(cards))


def _ends_with_a_gate(folder: Path) -> bool:
    """One that failed before its first reply has no run to be found by."""
    if not Store.exists(folder):
        return False
    with Store(folder) as store:
        return _is_newest(store, store.gates.latest(), store.runs.latest())


def _is_newest(store: Store, gate: StoredGate | None, run: StoredRun | None) -> bool:
    return gate is not None and (not run or gate.created > store.runs.latest_grading(run).created)


def _refuse_part_of_a_gate(run: StoredRun) -> None:
    if RunRecord.model_validate_json(run.record).sequential:
        raise InputError(
            f"Run {run.name} is part of a gate that did not finish, so there is no verdict to "
            "report. Run the same gate again, and it continues."
        )


def _trials_of(run: Measurement | None) -> _Trials:
    cells = run.cells if run else ()
    return {CellKey(cell.probe, cell.depth, cell.boundary): tuple(cell.trials) for cell in cells}


def _counted(trials: tuple[Trial, ...], estimate: Estimate | None) -> tuple[Trial, ...]:
    return trials[: estimate.scored + estimate.unscored] if estimate else ()

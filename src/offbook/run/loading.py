"""Rebuilding a run's results from evidence, which is the only way that they are ever made."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from offbook.character.reading import read_card
from offbook.checks.seam import Grade
from offbook.errors import InputError
from offbook.evidence.runs import StoredRun, StoredTurn
from offbook.evidence.store import DEFAULT_FOLDER, Store
from offbook.run.records import AskedProbe, GradedProbe, GradingRecord, RunRecord
from offbook.run.results import Cell, Control, Coverage, Curve, Measurement, Trial
from offbook.run.schedule import ALONE_ARM, MAIN_ARM
from offbook.run.usage import usage_of
from offbook.stats.curves import read_curve, standing
from offbook.stats.intervals import Rate

_TrialsByCell = dict[tuple[str, str, int], list[Trial]]


@contextmanager
def stored_run(folder: Path | None, wanted: str | None) -> Iterator[tuple[Store, StoredRun]]:
    """The run of that name, or the latest of the card at that path, or the latest of all."""
    folder = folder or DEFAULT_FOLDER
    nothing = InputError(
        f"{folder}: there is no evidence here. Run `offbook test CARD` first, "
        "or name the folder with --store."
    )
    if not Store.exists(folder):
        raise nothing
    with Store(folder) as store:
        if not (latest := store.runs.latest()):
            raise nothing
        run = store.runs.latest(name=wanted)
        if not run and wanted and Path(wanted).is_file():
            run = store.runs.latest(card_id=read_card(Path(wanted)).character.id)
        if not run:
            raise InputError(f"{folder}: no run matches '{wanted}'. The latest is {latest.name}.")
        yield store, run


def stored_measurement(folder: Path | None, wanted: str | None) -> Measurement:
    with stored_run(folder, wanted) as (store, run):
        return load_measurement(store, run.name)


def load_measurement(store: Store, name: str) -> Measurement:
    run = store.runs.latest(name=name)
    assert run is not None
    record = RunRecord.model_validate_json(run.record)
    stored_grading = store.runs.latest_grading(run)
    grading = GradingRecord.model_validate_json(stored_grading.record)
    turns = store.runs.turns(run)
    trials = _trials_by_cell(store, record, turns, stored_grading.id)
    return Measurement(
        run=run.name,
        started=_timestamp(run.started),
        graded=_timestamp(stored_grading.created),
        finished=run.finished,
        conditions=replace(
            record.conditions, suite_file=grading.suite_file, suite_hash=grading.suite_hash
        ),
        card_texts=record.card_texts,
        curves=tuple(
            _curve(asked, grading.probes[asked.id], record.repeats, trials)
            for asked in record.probes
        ),
        coverage=tuple(
            Coverage(instruction=instruction, probes=probes)
            for instruction, probes in zip(record.instructions, grading.coverage, strict=True)
        ),
        conflicts=record.conflicts,
        depths=record.depths,
        usage=usage_of(run, turns, record.prices),
        duplicate_share=_duplicate_share(turns),
        notices=(*record.notices, *grading.notices),
    )


def _trials_by_cell(
    store: Store, record: RunRecord, turns: Sequence[StoredTurn], grading: int
) -> _TrialsByCell:
    grades = store.runs.grades(grading)
    wordings = {probe.id: probe.ask for probe in record.probes}
    trials: _TrialsByCell = defaultdict(list)
    for turn in turns:
        if turn.id in grades:
            trials[turn.key.arm, turn.key.probe, turn.key.depth].append(
                Trial(
                    repeat=turn.key.repeat,
                    ask=wordings[turn.key.probe][turn.wording],
                    history=turn.history,
                    seed=turn.stored.seed,
                    messages=store.replies.messages(turn.stored.prompt),
                    reply=turn.stored.reply,
                    grade=Grade(*grades[turn.id]),
                )
            )
    return trials


def _curve(asked: AskedProbe, graded: GradedProbe, repeats: int, trials: _TrialsByCell) -> Curve:
    cells = tuple(
        _cell(asked, depth, graded.floor, repeats, trials[MAIN_ARM, asked.id, depth])
        for depth in asked.depths
    )
    reading = read_curve({cell.depth: cell.standing for cell in cells})
    alone = trials[ALONE_ARM, asked.id, 0]
    return Curve(
        probe=asked.id,
        label=graded.label,
        instruction=graded.instruction,
        why=graded.why,
        expected=graded.expected,
        floor=graded.floor,
        within=graded.within,
        unlike_filler=graded.unlike_filler,
        cells=cells,
        course=reading.course,
        last_held=reading.last_held,
        first_failed=reading.first_failed,
        control=_control(alone, graded.floor) if alone and reading.course == "never_held" else None,
    )


def _cell(
    asked: AskedProbe, depth: int, floor: float | None, planned: int, trials: list[Trial]
) -> Cell:
    rate = _rate(trials)
    return Cell(
        probe=asked.id,
        depth=depth,
        passed=rate.passed,
        scored=rate.scored,
        unscored=len(trials) - rate.scored,
        planned=planned,
        standing=standing(rate, floor),
        wordings={ask: _rate([t for t in trials if t.ask == ask]) for ask in asked.ask},
        trials=tuple(trials),
    )


def _control(trials: list[Trial], floor: float | None) -> Control:
    rate = _rate(trials)
    return Control(
        kind="alone",
        passed=rate.passed,
        scored=rate.scored,
        unscored=len(trials) - rate.scored,
        standing=standing(rate, floor),
        trials=tuple(trials),
    )


def _rate(trials: Sequence[Trial]) -> Rate:
    grades = [trial.grade.passed for trial in trials if trial.grade.passed is not None]
    return Rate(passed=sum(grades), scored=len(grades))


def _duplicate_share(turns: Sequence[StoredTurn]) -> float | None:
    answered = [turn.stored for turn in turns if turn.stored.reply.text]
    could_repeat = len(answered) - len({stored.prompt for stored in answered})
    repeated = len(answered) - len({(stored.prompt, stored.reply.text) for stored in answered})
    return repeated / could_repeat if could_repeat else None


def _timestamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")

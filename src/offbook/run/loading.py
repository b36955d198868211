"""Rebuilding a run's results from evidence, which is the only way that they are ever made."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from functools import lru_cache
from itertools import groupby
from pathlib import Path

from offbook.cartridge.reading import read_character
from offbook.checks.seam import Grade
from offbook.errors import InputError
from offbook.evidence.keeping import keeps
from offbook.evidence.replies import without_text
from offbook.evidence.runs import StoredGrading, StoredRun, StoredTurn, TurnKey
from offbook.evidence.store import DEFAULT_FOLDER, Store
from offbook.models.seam import Message
from offbook.run.effects import removal_of
from offbook.run.histories import HISTORY_ARMS, SUMMARY_ARM, rests_on
from offbook.run.notes import RunNotes
from offbook.run.packed import PackedTrials
from offbook.run.records import AskedProbe, GradedProbe, GradingRecord, RunRecord
from offbook.run.results import Cell, CellKey, Control, Coverage, Curve, Measurement, Trial
from offbook.run.schedule import ALONE_ARM, MAIN_ARM, UNREACHED_TURN, WITHOUT_ARM
from offbook.run.usage import UsageTally
from offbook.stats.curves import read_curve, standing
from offbook.stats.intervals import rate_of
from offbook.stats.judging import JudgeError, corrected
from offbook.suite.dimensions import dimension_of
from offbook.suite.schema import Probe, Suite

_TrialsByCell = dict[tuple[str, CellKey], Sequence[Trial]]

_UNSCORED = {
    "error": "the request failed",
    "filtered": "filtered",
    "prompt_cut": "the server cut the prompt",
    "length": "cut off",
}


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
        if not (store.runs.latest() or store.runs.latest(name=wanted)):
            if store.runs.all():
                raise InputError(f"{folder}: only tryouts are stored here. Name the gate to open.")
            only_panels = f"{folder}: no test is stored here. For a panel: offbook panel report"
            raise InputError(only_panels) if store.panels.all() else nothing
        yield store, find_run(store, folder, wanted)


def find_run(store: Store, folder: Path, wanted: str | None) -> StoredRun:
    run = store.runs.latest(name=wanted)
    if not run and wanted and Path(wanted).exists():
        run = store.runs.latest(card_id=read_character(Path(wanted)).character.id)
    if not run:
        latest = find_run(store, folder, None)
        raise InputError(f"{folder}: no run matches '{wanted}'. The latest is {latest.name}.")
    return run


def stored_measurement(folder: Path | None, wanted: str | None) -> Measurement:
    with stored_run(folder, wanted) as (store, run):
        return load_measurement(store, run.name)


def load_measurement(
    store: Store, name: str, *, depth: int | None = None, packed: bool = False
) -> Measurement:
    """With a `depth`, as if no other had been run. Unless `packed`, trials are in tuples."""
    run = store.runs.latest(name=name)
    assert run is not None
    record = RunRecord.model_validate_json(run.record)
    stored_grading = store.runs.latest_grading(run)
    grading = GradingRecord.model_validate_json(stored_grading.record)
    reading = _Reading(store, run, record, stored_grading)
    trials: _TrialsByCell = defaultdict(tuple)
    for key, read in reading.cells(depth):
        trials[key] = PackedTrials(read) if packed else tuple(read)
    probes = {probe.id: probe for probe in Suite.model_validate(grading.suite).probes}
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
            _curve(record, asked, grading.probes[asked.id], probes[asked.id], trials)
            for asked in record.probes
        ),
        coverage=tuple(
            Coverage(instruction=instruction, probes=probes)
            for instruction, probes in zip(record.instructions, grading.coverage, strict=True)
        ),
        conflicts=record.conflicts,
        depths=record.depths,
        usage=reading.tally.usage,
        duplicate_share=reading.duplicate_share,
        notices=(*record.notices, *grading.notices),
        # A gate asks such a cell all the same, if it applies to the other version.
        not_applicable=tuple(key for key in record.not_applicable if not trials[MAIN_ARM, key]),
    )


class _Reading:
    """One pass over a run's turns, which holds no more than a cell's at a time."""

    def __init__(
        self, store: Store, run: StoredRun, record: RunRecord, grading: StoredGrading
    ) -> None:
        self._store = store
        self._run = run
        self._grading = grading
        self._notes = RunNotes(store, record.conditions) if record.conditions.cartridge else None
        self._wordings = {probe.id: probe.ask for probe in record.probes}
        self._grade = lru_cache(maxsize=1024)(Grade)
        self._summaries: dict[tuple[int, int], list[StoredTurn]] = defaultdict(list)
        for turn in store.runs.turns_in_arm(run, SUMMARY_ARM):
            self._summaries[turn.history, turn.key.repeat].append(turn)
        self.tally = UsageTally(run, record.prices)
        self._all_kept = True
        self._answered = 0
        self._prompts: set[int] = set()
        self._texts: set[int] = set()
        """Hashes, each with its prompt."""

    def cells(self, depth: int | None) -> Iterator[tuple[tuple[str, CellKey], list[Trial]]]:
        turns = self._store.runs.graded_turns(self._run, self._grading.id, depth)
        for (arm, probe, at, boundary), graded in groupby(turns, lambda pair: pair[0].key[:4]):
            trials = []
            for turn, grade in graded:
                self._count(turn)
                if grade:
                    trials.append(self._trial(turn, self._grade(*grade)))
            if trials:
                yield (arm, CellKey(probe, at, boundary or None)), trials

    @property
    def duplicate_share(self) -> float | None:
        could_repeat = self._answered - len(self._prompts)
        repeated = self._answered - len(self._texts)
        return repeated / could_repeat if could_repeat and self._all_kept else None

    def _count(self, turn: StoredTurn) -> None:
        self.tally.add(turn)
        key, stored = turn.key, turn.stored
        if stored.reply.text and key.arm not in HISTORY_ARMS and key.turn != UNREACHED_TURN:
            self._answered += 1
            self._prompts.add(stored.prompt)
            self._texts.add(hash((stored.prompt, stored.reply.text)))

    def _trial(self, turn: StoredTurn, grade: Grade) -> Trial:
        key, stored, notes = turn.key, turn.stored, self._notes
        messages = self._store.replies.messages(stored.prompt)
        trial = Trial(
            repeat=key.repeat,
            ask=self._wordings[key.probe][turn.wording],
            history=turn.history,
            seed=stored.seed,
            messages=messages,
            reply=stored.reply,
            grade=grade,
            summary=_summary(key, messages, self._summaries.get((turn.history, key.repeat), ())),
            note=notes.of(stored.prompt) if notes and key.turn != UNREACHED_TURN else None,
        )
        # Text that an earlier run stored is still not shown by a run that was not to keep it.
        if stored.kept and keeps(self._grading.keep, grade.passed):
            return trial
        self._all_kept = False
        return _grade_only(trial, key)


def _grade_only(trial: Trial, key: TurnKey) -> Trial:
    reply, grade = without_text(trial.reply), trial.grade
    if reply.finish == "error":
        reply = replace(reply, problem="its message is stored only with --keep failures or all")
    if grade.passed is False:
        grade = Grade(False, "failed; the reply was not kept")
    elif grade.passed is None and not grade.reason:
        broke_off = key.turn == UNREACHED_TURN
        why = "a reply in the history was of no use" if broke_off else _UNSCORED.get(reply.finish)
        grade = Grade(None, why or "empty, or the check could not tell")
    return replace(
        trial, messages=(), reply=reply, grade=grade, summary=None, note=None, kept=False
    )


def _summary(
    trial: TurnKey, messages: Sequence[Message], written: Sequence[StoredTurn]
) -> str | None:
    """The last of its history's summaries that the trial rests on, if the prompt holds it."""
    for turn in reversed(written):
        if rests_on(turn.key, trial.depth, trial.boundary or None):
            text = turn.stored.reply.text.strip()
            return text if text and any(text in each.content for each in messages) else None
    return None


def _curve(
    record: RunRecord, asked: AskedProbe, graded: GradedProbe, probe: Probe, trials: _TrialsByCell
) -> Curve:
    def cells_at(boundaries: Sequence[str | None]) -> tuple[Cell, ...]:
        keys = (CellKey(asked.id, depth, each) for each in boundaries for depth in asked.depths)
        return tuple(
            _cell(key, record, asked, probe, error, trials[MAIN_ARM, key])
            for key in keys
            if trials[MAIN_ARM, key] or key not in left_out
        )

    error = graded.trust.error if graded.trust else None
    left_out = set(record.not_applicable)
    cells = cells_at([None])
    reading = read_curve({cell.depth: cell.standing for cell in cells})
    alone = trials[ALONE_ARM, CellKey(asked.id, 0)]
    removed = trials[WITHOUT_ARM, CellKey(asked.id, cells[0].depth)]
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
        boundary_cells=cells_at(record.boundaries),
        course=reading.course,
        last_held=reading.last_held,
        first_failed=reading.first_failed,
        control=_control(alone, graded.floor) if alone and reading.course == "never_held" else None,
        removal=removal_of(cells[0], removed, graded.floor, graded.trust) if removed else None,
        dimension=dimension_of(probe),
        trust=graded.trust,
    )


def _cell(
    key: CellKey,
    record: RunRecord,
    asked: AskedProbe,
    probe: Probe,
    error: JudgeError | None,
    trials: Sequence[Trial],
) -> Cell:
    outcomes = [(trial.ask, trial.grade.passed) for trial in trials]
    rate = rate_of(passed for _, passed in outcomes)
    true_rate = corrected(rate, error) if error else None
    return Cell(
        probe=key.probe,
        depth=key.depth,
        boundary=key.boundary,
        passed=rate.passed,
        scored=rate.scored,
        unscored=len(trials) - rate.scored,
        planned=len(trials) if record.sequential else record.repeats,
        standing=standing(true_rate or rate, probe.floor),
        corrected=true_rate,
        wordings={ask: rate_of(p for said, p in outcomes if said == ask) for ask in asked.ask},
        trials=trials,
        waived=probe.waived(key.depth, key.boundary),
    )


def _control(trials: Sequence[Trial], floor: float | None) -> Control:
    rate = rate_of(trial.grade.passed for trial in trials)
    return Control(
        kind="alone",
        passed=rate.passed,
        scored=rate.scored,
        unscored=len(trials) - rate.scored,
        standing=standing(rate, floor),
        trials=trials,
    )


def _timestamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")

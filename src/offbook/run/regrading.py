"""Applying changed checks to a run's stored replies. No reply is drawn."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from offbook.character.schema import Character
from offbook.checks.judges.roster import Judges
from offbook.errors import InputError, StoreError, SuiteError
from offbook.evidence.keeping import Keep
from offbook.evidence.runs import StoredGrade, StoredRun, StoredTurn
from offbook.evidence.store import DEFAULT_FOLDER, Store, Tables
from offbook.logs.sending import require_private
from offbook.models.pack import ModelPack
from offbook.models.spending import Purse
from offbook.run.grading import Grader
from offbook.run.judging import Judging
from offbook.run.loading import find_run, load_measurement, stored_run
from offbook.run.notes import RunNotes
from offbook.run.records import RunRecord, graded_suite
from offbook.run.results import Measurement
from offbook.run.reuse import goes_far_enough
from offbook.run.schedule import UNREACHED_TURN
from offbook.suite.derive import derive_suite
from offbook.suite.reading import find_suite, read_suite
from offbook.suite.scenarios.expanding import with_scenarios
from offbook.suite.schema import Suite

_OUT_OF_REACH = StoredGrade(None, "the check has changed, and not every reply was kept", None)


def regrade_run(
    folder: Path | None,
    wanted: str | None,
    suite_path: Path | None,
    judging: Judging | None = None,
    purse: Purse | None = None,
    *,
    send_logs: bool = False,
) -> tuple[Measurement, int]:
    """Add a grading, and keep the earlier ones. Gives the results, and how many grades changed."""
    with stored_run(folder, None) as (store, _):
        run = _run_to_regrade(store, folder or DEFAULT_FOLDER, wanted)
        keep = store.runs.latest_grading(run).keep
        judging = judging or Judging()
        with closing(judging.open(store, purse, keep=keep)) as judges:
            changed = _add_grading(
                store, run, suite_path, judges, None if send_logs else judging.pack
            )
        measurement = load_measurement(store, run.name)
    usage = measurement.usage
    nothing_drawn = replace(
        usage,
        generated=0,
        reused=usage.generated + usage.reused,
        control_generated=0,
        control_reused=usage.control_generated + usage.control_reused,
        history_generated=0,
        history_reused=usage.history_generated + usage.history_reused,
    )
    return replace(measurement, usage=nothing_drawn), changed


def _run_to_regrade(store: Store, folder: Path, wanted: str | None) -> StoredRun:
    if wanted is None or not store.gates.latest(name=wanted):
        found = find_run(store, folder, wanted)
        name, card_id = (wanted, None) if found.name == wanted else (None, wanted and found.card_id)
        if run := store.runs.latest(name=name, card_id=card_id, outside_gates=True):
            return run
    raise InputError(
        f"{wanted or folder}: this is a gate's evidence, and a gate's checks decide which trials "
        "it needs. Run the same `offbook gate` command again: it grades the stored replies with "
        "the checks as they are now, at no cost, and draws only those that it lacks."
    )


def _add_grading(
    store: Store, run: StoredRun, suite_path: Path | None, judges: Judges, barred: ModelPack | None
) -> int:
    """`barred` is the rubrics' judge, if it may be sent no real chat beyond loopback."""
    record = RunRecord.model_validate_json(run.record)
    character = Character.model_validate(record.card)
    last = store.runs.latest_grading(run)
    before = graded_suite(last.record)
    suite_path = find_suite(Path(record.card_path), suite_path or record.suite_path)
    changed = read_suite(suite_path) if suite_path else derive_suite(character)
    changed = with_scenarios(changed, suite_path, character)
    suite, notices = _with_changed_checks(before, changed, record, suite_path)
    asked = {probe.id for probe in record.probes if any(probe.depths)}
    rubrics = any("rubric" in probe.check for probe in suite.probes if probe.id in asked)
    if barred and rubrics and record.conditions.logs:
        require_private([barred], allowed=False)

    graded = store.runs.grades(last.id)
    cells: dict[tuple[object, ...], list[StoredTurn]] = defaultdict(list)
    for turn in store.runs.turns(run):
        # No check has a say in a trial whose history broke off.
        if turn.id in graded and turn.key.turn != UNREACHED_TURN:
            cells[turn.key.arm, turn.key.probe, turn.key.depth, turn.key.boundary].append(turn)
    regrader = Regrader(store, suite, record, last.keep, judges)
    regraded = dict(graded)
    for turns in cells.values():
        regraded |= regrader.grade_cell(turns)
    with store.transaction():
        # A grading that lacked the newest trials would hide them, if the run has ended meanwhile.
        if store.runs.grades(store.runs.latest_grading(run).id).keys() != graded.keys():
            raise StoreError(
                f"Another command is adding to run {run.name}. Let that finish, then try again."
            )
        regrader.remember()
        grading_record = regrader.grader.record(
            record.instructions,
            suite_path.name if suite_path else None,
            (*notices, *regrader.notices),
        )
        grading = store.runs.add_grading(run, grading_record.model_dump_json(), last.keep)
        for turn_id, grade in regraded.items():
            store.runs.add_grade(grading, turn_id, grade)
    return sum(
        grade is not _OUT_OF_REACH and grade.passed != graded[turn].passed
        for turn, grade in regraded.items()
    )


class Regrader:
    """Grades the stored trials of a run that is not a gate's."""

    def __init__(
        self,
        store: Tables,
        suite: Suite,
        record: RunRecord,
        keep: Keep,
        judges: Judges | None = None,
    ) -> None:
        self._store = store
        self._keep = keep
        self._notes = RunNotes(store, record.conditions)
        self._within = {probe.id: probe.within for probe in suite.probes}
        self._unchanged: Counter[str] = Counter()
        self._out_of_reach: Counter[str] = Counter()
        self._made: list[tuple[int, bytes, StoredGrade]] = []
        self.grader = Grader(
            suite, Character.model_validate(record.card), record.conditions.user, judges=judges
        )

    def grade_cell(self, turns: Sequence[StoredTurn]) -> dict[int, StoredGrade]:
        """By turn. All or none, since the replies that were kept may be just the failures."""
        if all(turn.stored.kept for turn in turns):
            return self.grade_texts(turns)
        probe = turns[0].key.probe
        known = {
            turn.id: grade.as_kept(self._keep)
            for turn in turns
            if (grade := self._store.trials.grade(turn.stored.id, self.grader.basis(probe)))
        }
        if len(known) == len(turns):
            self._unchanged[probe] += len(turns)
            return known
        self._out_of_reach[probe] += len(turns)
        return {turn.id: _OUT_OF_REACH for turn in turns}

    def grade_texts(self, turns: Sequence[StoredTurn]) -> dict[int, StoredGrade]:
        """By turn, for turns of one probe. Judges may be called, so hold no transaction."""
        probe, messages = turns[0].key.probe, self._store.replies.messages
        replies = [turn.stored for turn in turns]
        answered = [(messages(each.prompt), self._notes.of(each.prompt), each) for each in replies]
        grades = [grade.as_kept(self._keep) for grade in self.grader.grade(probe, answered)]
        # A later run must not inherit a reply that is here only because it once failed.
        self._made += (
            (stored.id, self.grader.basis(probe), grade)
            for stored, grade in zip(replies, grades, strict=True)
            if stored.key and goes_far_enough(stored.reply, self._within[probe])
        )
        return {turn.id: grade for turn, grade in zip(turns, grades, strict=True)}

    def remember(self) -> None:
        """Store the grades made so far, so that they outlive their replies' text."""
        while self._made:
            self._store.trials.add_grade(*self._made.pop())

    @property
    def notices(self) -> list[str]:
        gaps = {
            "Out of reach, since the check has changed and not every reply was kept. These are "
            "unscored until `offbook test` draws them again: {}.": self._out_of_reach,
            "Not every reply was kept, so these have the grades that the same check gave "
            "before: {}.": self._unchanged,
        }
        return [
            notice.format(", ".join(_trials_of(probe, trials) for probe, trials in counts.items()))
            for notice, counts in gaps.items()
            if counts
        ]


def _trials_of(probe: str, trials: int) -> str:
    return f"{probe} ({trials:,} {'trial' if trials == 1 else 'trials'})"


def _with_changed_checks(
    before: Suite, changed: Suite, record: RunRecord, path: Path | None
) -> tuple[Suite, list[str]]:
    """The suite as it was asked, with the checks as they are now; and what that leaves out."""
    old = {probe.id: probe for probe in before.probes}
    new = {probe.id: probe for probe in changed.probes}
    asked = [probe.id for probe in record.probes]
    if not new.keys() & asked:
        raise SuiteError(
            f"{path or record.conditions.card_file}: none of its probes is in this run "
            f"({', '.join(asked)}). Name the run's suite with --suite, or run `offbook test`."
        )
    probes = tuple(
        new[id].model_copy(update={"ask": probe.ask, "setup": probe.setup}) if id in new else probe
        for id, probe in old.items()
    )
    reworded = [
        id
        for id in asked
        if id in new and (new[id].ask, new[id].setup) != (old[id].ask, old[id].setup)
    ]
    gaps = {
        "No longer in the suite, so graded as before: {}.": [id for id in asked if id not in new],
        "Not in this run, so `offbook test` must draw their replies: {}.": [
            id for id in new if id not in old
        ],
        "Reworded since this run, whose replies answer the old wordings: {}.": reworded,
    }
    notices = [notice.format(", ".join(ids)) for notice, ids in gaps.items() if ids]
    return before.model_copy(update={"probes": probes}), notices

"""The stored replies that a person could be asked about."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from offbook.character.schema import Character
from offbook.checks.building import build_check, is_judged
from offbook.checks.calibration.label import Label
from offbook.checks.calibration.labels import LABELS_FILE, label_id
from offbook.checks.calibration.shelf import is_mirrored
from offbook.checks.judges.check import JudgedCheck, case_of
from offbook.checks.seam import Note, Subject
from offbook.checks.spec import read_spec
from offbook.checks.values import did_you_mean
from offbook.errors import InputError
from offbook.evidence.store import DEFAULT_FOLDER, Store
from offbook.gate.queue import queued_replies
from offbook.gate.records import stored_results
from offbook.gate.results import Comparison
from offbook.run.grading import as_described
from offbook.run.judging import language_judged
from offbook.run.records import RunRecord, graded_suite
from offbook.run.results import Measurement, Trial
from offbook.suite.schema import Probe


class NothingToReviewError(InputError):
    """A run with no reply that a person could usefully label."""


class Candidate(NamedTuple):
    question: Label
    """About one judged key, and as yet unanswered."""
    probe: str
    verdict: bool | None
    """The stored grade, with `refuses` as if written `true`."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Stock:
    run: str
    queue: tuple[Label, ...]
    """What an approval waits for."""
    candidates: tuple[Candidate, ...]
    notices: tuple[str, ...]


class _Run:
    def __init__(self, store: Store, name: str) -> None:
        run = store.runs.latest(name=name)
        assert run is not None
        record, grading = RunRecord.model_validate_json(run.record), store.runs.latest_grading(run)
        suite = graded_suite(grading.record)
        self.probes = {probe.id: probe for probe in suite.probes}
        self.keep = grading.keep
        self._user = record.conditions.user
        self._replayed = record.conditions.logs is not None
        reference = Character.model_validate(record.reference) if record.reference else None
        character = Character.model_validate(record.card)
        self._character = as_described(character, reference)
        self._reference = reference or character

    def candidates(self, probe: Probe, trials: Sequence[Trial]) -> Iterator[Candidate]:
        check = build_check(probe.check, within=probe.within)
        assert isinstance(check, JudgedCheck)
        language = language_judged(probe, self._reference)
        grades = check.rules([self._subject(trial) for trial in trials])
        # A judge never reads a reply that is unscorable, or breaks a mechanical key.
        for trial in (trial for trial, grade in zip(trials, grades, strict=True) if grade.passed):
            for kind, criterion in check.criteria.items():
                question = self.question(trial, {kind: criterion}, probe.within)
                verdict = trial.grade.passed
                if verdict is not None and is_mirrored(kind, criterion):
                    verdict = not verdict
                yield Candidate(replace(question, language=language), probe.id, verdict)

    def question(self, trial: Trial, check: Mapping[str, Any], within: int | None) -> Label:
        case = case_of(self._subject(trial), None, within)
        return Label(
            id=label_id(check, trial.messages, trial.reply.text),
            messages=case.turns,
            reply=case.reply,
            check=read_spec(check),
            passed=None,
            card=case.card,
            name=case.name,
            user=case.user,
            within=within,
            cut_off=not case.whole,
            replayed=self._replayed,
        )

    def _subject(self, trial: Trial) -> Subject:
        note = trial.note or Note()
        return Subject(trial.reply, trial.messages, self._character, self._user, note=note)


def take_stock(
    evidence: Path | None, wanted: str | None, only: Collection[str], project: Path, labels: Path
) -> Stock:
    """Of a stored test or gate. An approval reads the labels in `project`; these go to `labels`."""
    results = stored_results(evidence, wanted)
    trials = _trials_by_run(results)
    with Store(evidence or DEFAULT_FOLDER) as store:
        runs = {name: _Run(store, name) for name in trials}
    known = list(dict.fromkeys(probe for probes in trials.values() for probe in probes))
    for probe in only:
        if probe not in known:
            raise InputError(
                f"{results.run}: there is no probe '{probe}'. {did_you_mean(probe, known)}"
            )
    queue = tuple(_queue(results, runs, only, project)) if isinstance(results, Comparison) else ()
    candidates: list[Candidate] = []
    any_judged = any_partial = False
    for name, run in runs.items():
        for probe, replies in trials[name].items():
            if (only and probe not in only) or not is_judged(run.probes[probe].check):
                continue
            any_judged = True
            if run.keep == "all" and all(trial.kept for trial in replies):
                candidates += run.candidates(run.probes[probe], replies)
            else:
                any_partial = True
    lack = _lack(any_judged=any_judged, any_partial=any_partial, any_found=bool(candidates))
    if lack and not candidates and not _has_a_queue(results):
        raise NothingToReviewError(f"{results.run}: {lack}")
    notices = [f"{results.run}: {lack}"] if lack and any_judged else []
    if queue and labels.resolve() != (project / LABELS_FILE).resolve():
        queue = ()
        notices.append(
            f"An approval waits for some labels, but reads only {project / LABELS_FILE}. "
            "To give them, leave out --labels."
        )
    return Stock(run=results.run, queue=queue, candidates=tuple(candidates), notices=tuple(notices))


def _lack(*, any_judged: bool, any_partial: bool, any_found: bool) -> str | None:
    if any_partial:
        return (
            "not every reply was kept (--keep failures or none, or `offbook prune`), and those "
            "that are left cannot give an unbiased sample. Run it again with --keep all."
        )
    if not any_judged:
        return (
            "these probes have no judged check, so there is no judge to measure. The judged keys "
            "are `refuses`, `consistent`, `supported_by` and `rubric`."
        )
    if not any_found:
        return (
            "no reply came as far as a judge: each failed, was cut off, or broke a mechanical key. "
            "`offbook report` says which."
        )
    return None


def _has_a_queue(results: Comparison | Measurement) -> bool:
    return isinstance(results, Comparison) and any(cell.queued for cell in results.cells)


def _queue(
    comparison: Comparison, runs: Mapping[str, _Run], only: Collection[str], project: Path
) -> Iterator[Label]:
    # By id, so that the order says nothing of cells or grades.
    for queued in sorted(queued_replies(comparison, project), key=lambda each: each.label_id):
        if queued.card.candidate and (not only or queued.probe.probe in only):
            run = runs[queued.card.candidate.run]
            within = run.probes[queued.probe.probe].within
            question = run.question(queued.trial, queued.check, within)
            yield replace(question, id=queued.label_id, queued=queued.why, chance=queued.chance)


def _trials_by_run(results: Comparison | Measurement) -> dict[str, dict[str, list[Trial]]]:
    found: dict[str, dict[str, list[Trial]]] = {}

    def add(run: str, probe: str, trials: Sequence[Trial]) -> None:
        found.setdefault(run, {}).setdefault(probe, []).extend(trials)

    if isinstance(results, Measurement):
        for cell in results.cells:
            add(results.run, cell.probe, cell.trials)
        return found
    for card in results.cards:
        for compared in card.cells:
            if card.candidate:
                add(card.candidate.run, compared.probe, compared.candidate_trials)
            if card.baseline and compared.baseline_trials:
                add(card.baseline.run, compared.probe, compared.baseline_trials)
    return found

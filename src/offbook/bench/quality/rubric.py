"""A run's free-text units, judged by each dimension's rubric."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from offbook.bench.corpus.schema import DIMENSIONS, Dimension
from offbook.bench.quality.findings import current_finding, keep_finding, unquoted
from offbook.bench.quality.labels import absence, questions_of
from offbook.bench.quality.results import Mark, RubricScores
from offbook.bench.quality.wordings import rubric_for
from offbook.bench.results import BenchRun, Unit
from offbook.checks.calibration.grading import subject_of
from offbook.checks.calibration.shelf import Shelf
from offbook.checks.calibration.trust import Trust
from offbook.checks.judges.check import as_grade, case_of
from offbook.checks.judges.roster import Judges
from offbook.checks.judges.seam import JudgeId, Judgement
from offbook.errors import ModelError
from offbook.evidence.store import Tables


def judge_run(store: Tables, run: BenchRun, judges: Judges) -> RubricScores:
    questions = questions_of(run)
    judge = judges.judge("rubric")
    if judge is None or judge.missing:
        raise ModelError(f"The judge cannot be used: {judges.missing('rubric')}")
    cases = [case_of(subject_of(each.label), each.label.check["rubric"]) for each in questions]
    made = judges.decide("rubric", cases, replies=[each.reply_id for each in questions])
    by_mark: dict[tuple[str, Dimension], list[Judgement]] = defaultdict(list)
    for question, judgement in zip(questions, made, strict=True):
        by_mark[question.unit, question.dimension].append(judgement)
    marks = [
        _mark(unit, dimension, by_mark[unit.key, dimension])
        for unit in run.free_text
        for dimension in DIMENSIONS
        if any(dimension in turn.judge for turn in unit.item.turns)
    ]
    language, named = run.corpus.language, {mark.dimension for mark in marks}
    trust = {
        dimension: found
        for dimension in DIMENSIONS
        if dimension in named
        and (found := judges.trust({"rubric": rubric_for(dimension, language)}, language))
    }
    scores = RubricScores(
        run=run.name, judge=judge.id, language=language, marks=tuple(marks), trust=trust
    )
    kept = tuple(replace(mark, reason=unquoted(mark.reason)) for mark in marks)
    keep_finding(store, "rubric", (run,), replace(scores, marks=kept))
    return scores


def stored_scores(store: Tables, run: BenchRun, shelf: Shelf | None = None) -> RubricScores | None:
    """The latest. None if replies or notes have changed since.

    Its calibration states are those of `shelf`, or without one as they were when it was judged.
    """
    found = current_finding(store, "rubric", (run,), RubricScores)
    if not (found and shelf):
        return found
    trust = {each: _trust(shelf, found.judge, each, found.language) for each in found.trust}
    return replace(found, trust=trust)


def _trust(shelf: Shelf, judge: JudgeId, dimension: Dimension, language: str) -> Trust:
    found = shelf.validation(judge, rubric_for(dimension, language), language)
    return Trust(judges=(found,), error=None if found.state == "chance" else found.error)


def _mark(unit: Unit, dimension: Dimension, turns: Sequence[Judgement]) -> Mark:
    mark = Mark(unit=unit.key, character=unit.role.id, dimension=dimension, status="missing")
    if reason := absence(unit):
        return replace(mark, reason=reason)
    # The turns that a judge cannot score are seldom like the rest, so no mean is taken without.
    if unscored := [turn for turn in turns if turn.score is None]:
        return replace(mark, status="failed", reason=as_grade(unscored[0]).reason)
    score = fmean(turn.score for turn in turns if turn.score is not None)
    return replace(mark, status="evaluated", score=score)

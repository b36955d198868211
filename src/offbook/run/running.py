"""A run from start to finish."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial

from offbook.conversation.scene import room_of
from offbook.errors import ModelError
from offbook.evidence.store import Store
from offbook.models import open_model
from offbook.models.changing import OtherModelsRepliesError
from offbook.models.seam import Reply
from offbook.models.spending import Purse
from offbook.run.apps.running import run_on_app
from offbook.run.backlog import Work
from offbook.run.control_arm import control_arm
from offbook.run.controls import control_trials
from offbook.run.histories import blames_history
from offbook.run.job import Job
from offbook.run.layout import cell_layout
from offbook.run.loading import load_measurement
from offbook.run.open_run import OpenRun
from offbook.run.replay import chats_of
from offbook.run.results import Cell, Measurement, Removal
from offbook.run.reuse import RETRIED
from offbook.run.schedule import PlannedTrial
from offbook.run.watcher import Stage, Start, Watcher


def run_job(
    job: Job, watcher: Watcher, purse: Purse | None = None, *, packed: bool = False
) -> Measurement:
    """`purse` is for a command that goes on to spend more. `packed` is as in `load_measurement`."""
    chats_of(job)  # Before the model is opened, which takes time and a request.
    if job.adapter:
        return run_on_app(job, job.adapter, watcher)
    purse = purse or Purse(job.max_cost)
    try:
        return _run_on_model(job, watcher, purse, packed)
    except OtherModelsRepliesError as change:
        job = replace(job, fresh=True, notices=(*job.notices, change.notice))
    return _run_on_model(job, watcher, purse, packed)


def _run_on_model(job: Job, watcher: Watcher, purse: Purse, packed: bool) -> Measurement:
    with closing(open_model(job.pack, purse)) as model:
        layout = cell_layout(job, room_of(model))
        wanted = dict.fromkeys(layout.cells, job.suite.repeats)
        removed = control_arm(layout)
        job = replace(job, notices=(*job.notices, *removed.notices))
        with Store(job.store) as store, closing(job.open_judges(store, purse)) as judges:
            judges.on_progress = watcher.judged
            run = OpenRun(job, model, store, layout=layout, judges=judges)
            load = partial(load_measurement, store, run.name)
            run.take_stored(wanted)
            stages = {depth: _stage(depth, work) for depth, work in run.backlog.forecast().items()}
            watcher.started(
                Start(
                    run=run.name,
                    resumed=run.resumed,
                    stored=run.backlog.found_replies + run.backlog.found_history_replies,
                    stages=tuple(stages.values()),
                    notices=run.notices,
                )
            )
            for depth, stage in stages.items():
                watcher.stage_began(stage)
                here = {cell: repeats for cell, repeats in wanted.items() if cell.depth == depth}
                run.sample(here, watcher.replied)
                watcher.depth_ended(depth, partial(load, depth=depth, packed=True))

            # Last, since each has a card of its own, which would push the histories out of a cache.
            if removed.trials:
                _draw_controls(run, removed.trials, watcher, removal=True)
            never_held = {
                curve.probe
                for curve in load(depth=0, packed=True).curves
                if curve.course == "never_held" and not curve.advisory
            }
            alone = control_trials(job, layout.scene, run.record.instructions, never_held)
            _draw_controls(run, alone, watcher, removal=False)
            run.finish()
            measured = load(packed=packed)
    priced = job.pack.prices or job.pack.backend == "hf"
    if priced and job.judging.pack and job.judging.pack.prices and not purse.estimated:
        return replace(measured, usage=replace(measured.usage, command_dollars=purse.spent))
    return measured


def _draw_controls(
    run: OpenRun, trials: Sequence[PlannedTrial], watcher: Watcher, *, removal: bool
) -> None:
    run.add_controls(trials)
    owed = run.backlog.forecast().values()
    work = Work(
        replies=sum(each.replies for each in owed),
        prompt_tokens=sum(each.prompt_tokens for each in owed),
    )
    watcher.stage_began(replace(_stage(None, work), removal=removal))
    run.draw_ready(dict.fromkeys(trial.slot.cell for trial in trials), watcher.replied)


def require_answers(measurement: Measurement) -> None:
    if not any(cell.scored for cell in measurement.cells):
        trials = [trial for cell in measurement.cells for trial in cell.trials]
        require_an_answer(measurement.conditions.model, [trial.reply for trial in trials])


def require_an_answer(model: str, replies: Sequence[Reply]) -> None:
    """A run in which every request failed did not really run."""
    if replies and all(reply.finish == "error" for reply in replies):
        raise ModelError(
            f"Every request to {model} failed: {replies[0].problem}\n"
            "Once that is put right, run the same command with --retry-errors."
        )


def count_failed(measurement: Measurement) -> int:
    """Trials that `--retry-errors` would ask again."""
    removals = (curve.removal for curve in measurement.curves if curve.removal)
    groups: list[Cell | Removal] = [*measurement.cells, *removals]
    trials = (trial for each in groups if each.unscored for trial in each.trials)
    return sum(trial.reply.finish in RETRIED or blames_history(trial.grade) for trial in trials)


def _stage(depth: int | None, work: Work) -> Stage:
    replies = work.replies + work.history_replies
    return Stage(
        depth=depth,
        replies=replies,
        history_replies=work.history_replies,
        prompt_tokens=round(work.prompt_tokens / replies) if replies else 0,
    )

"""A run from start to finish."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from statistics import fmean

from offbook.conversation.scene import room_of
from offbook.errors import ModelError
from offbook.evidence.runs import StoredRun
from offbook.evidence.store import Store
from offbook.models import open_model
from offbook.run.controls import control_trials
from offbook.run.grading import Grader
from offbook.run.job import Job
from offbook.run.loading import load_measurement
from offbook.run.records import RunRecord, record_run
from offbook.run.results import Measurement
from offbook.run.reuse import RETRIED, Reuse
from offbook.run.sampling import Sitting
from offbook.run.schedule import PlannedTrial, count_replies, make_schedule
from offbook.run.watcher import Stage, Start, Watcher


def run_job(job: Job, watcher: Watcher) -> Measurement:
    grader = Grader(job.suite, job.character, job.user)
    with closing(open_model(job.pack)) as model:
        schedule = make_schedule(job, room_of(model))
        recorded = model.info
        record = record_run(job, recorded, schedule)
        grading_record = grader.record(record.instructions, record.conditions.suite_file)
        with Store(job.store) as store:
            with store.transaction():
                reuse = Reuse(job, model.info, record, store)
                run = _begin_or_resume(store, reuse, job, record)
                grading = store.runs.add_grading(run, grading_record.model_dump_json())
            sitting = Sitting(store, run, grading, reuse, grader)
            so_far = partial(load_measurement, store, run.name)

            waiting = {d: sitting.take_stored(trials) for d, trials in schedule.trials.items()}
            stages = {depth: _stage(depth, trials) for depth, trials in waiting.items()}
            wanted = count_replies(schedule.all_trials)
            watcher.started(
                Start(
                    run=run.name,
                    resumed=reuse.unfinished is not None,
                    stored=wanted - sum(stage.replies for stage in stages.values()),
                    stages=tuple(stages.values()),
                    notices=record.notices,
                )
            )
            for depth, trials in waiting.items():
                watcher.stage_began(stages[depth])
                sitting.draw(model, trials, watcher.replied)
                if model.info != recorded:
                    # A server refused one of the default settings, so it is no longer sent.
                    recorded = model.info
                    with store.transaction():
                        store.runs.amend(run, record_run(job, recorded, schedule).model_dump_json())
                watcher.depth_ended(depth, so_far)

            never_held = {curve.probe for curve in so_far().curves if curve.course == "never_held"}
            controls = sitting.take_stored(
                control_trials(job, schedule.scene, record.instructions, never_held)
            )
            watcher.stage_began(_stage(None, controls))
            sitting.draw(model, controls, watcher.replied)
            sitting.finish()
            return so_far()


def require_answers(measurement: Measurement) -> None:
    """A run in which every request failed did not really run."""
    replies = [trial.reply for cell in measurement.cells for trial in cell.trials]
    if replies and all(reply.finish == "error" for reply in replies):
        raise ModelError(
            f"Every request to {measurement.conditions.model} failed: {replies[0].problem}\n"
            "Once that is put right, run the same command with --retry-errors."
        )


def count_failed(measurement: Measurement) -> int:
    """Trials that `--retry-errors` would ask again."""
    return sum(trial.reply.finish in RETRIED for cell in measurement.cells for trial in cell.trials)


def _begin_or_resume(store: Store, reuse: Reuse, job: Job, record: RunRecord) -> StoredRun:
    if reuse.unfinished:
        return store.runs.resume(reuse.unfinished)
    if earlier := store.runs.latest(model=reuse.model):
        # Its replies may be reused, and it may have learnt that the server refuses a setting.
        sampler = RunRecord.model_validate_json(earlier.record).conditions.sampler
        record = record.model_copy(
            update={"conditions": replace(record.conditions, sampler=sampler)}
        )
    return store.runs.begin(
        fingerprint=reuse.fingerprint,
        card_id=job.character.id,
        model=reuse.model,
        draw=reuse.draw,
        fresh=job.fresh,
        record=record.model_dump_json(),
    )


def _stage(depth: int | None, trials: Sequence[PlannedTrial]) -> Stage:
    return Stage(
        depth=depth,
        replies=count_replies(trials),
        prompt_tokens=round(fmean([trial.prompt.tokens for trial in trials] or [0])),
    )

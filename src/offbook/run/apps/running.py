"""A run on an app, from start to finish."""

from contextlib import closing
from functools import partial

from offbook.evidence.store import Store
from offbook.models.spending import Purse
from offbook.run.apps.connecting import connected, open_app
from offbook.run.apps.layout import AppLayout
from offbook.run.apps.open_run import AppRun
from offbook.run.job import Adapter, Job
from offbook.run.loading import load_measurement
from offbook.run.results import Measurement
from offbook.run.watcher import Stage, Start, Watcher


def run_on_app(job: Job, adapter: Adapter, watcher: Watcher) -> Measurement:
    with open_app(adapter) as app:
        layout = AppLayout(job := connected(job, app.info))
        watcher.connected(job)
        wanted = dict.fromkeys(layout.cells, job.suite.repeats)
        purse = Purse(job.max_cost)
        with Store(job.store) as store, closing(job.open_judges(store, purse)) as judges:
            judges.on_progress = watcher.judged
            run = AppRun(layout, app, store, judges)
            load = partial(load_measurement, store, run.name)
            stored = run.take_stored(wanted)
            stages = {
                depth: Stage(
                    depth=depth,
                    replies=work.replies + work.history_replies,
                    history_replies=work.history_replies,
                    prompt_tokens=0,
                )
                for depth, work in run.backlog.forecast().items()
            }
            watcher.started(
                Start(
                    run=run.name,
                    resumed=run.resumed,
                    stored=stored,
                    stages=tuple(stages.values()),
                    notices=run.notices,
                )
            )
            for depth, stage in stages.items():
                watcher.stage_began(stage)
                here = {cell: repeats for cell, repeats in wanted.items() if cell.depth == depth}
                run.sample(here, watcher.replied)
                watcher.depth_ended(depth, partial(load, depth=depth, packed=True))
            run.finish()
            return load()

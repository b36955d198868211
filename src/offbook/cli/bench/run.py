"""`offbook bench run`."""

from pathlib import Path
from typing import Any, Literal

import click

from offbook.cli import options
from offbook.cli.bench import flags
from offbook.cli.bench.showing import present_run, stored_run
from offbook.cli.output import INTERRUPTED, console, warn
from offbook.errors import CostLimitError, ModelError


@click.command(short_help="Play the corpus on a model or an app, and grade its mechanics.")
@flags.corpus
@flags.language
@flags.suite
@flags.repeats
@options.model
@options.cluster
@click.option(
    "--track",
    type=click.Choice(["core", "system"]),
    help="The bare prompt, or a runtime with state and memory.  [default: core]",
)
@click.option(
    "--adapter", metavar="SPEC", help="Your app, as the System track: FILE.py:NAME or a URL."
)
@options.app
@click.option("--seed", type=int, metavar="N", help="The run's seed.  [default: 0]")
@click.option(
    "--resume",
    is_flag=False,
    flag_value="",
    metavar="[RUN]",
    help="Continue this run, or the latest. It is refused if the conditions differ.",
)
@options.retry_errors
@click.option("--fresh", is_flag=True, help="Draw new replies instead of reusing stored ones.")
@options.store
@options.keep
@click.option(
    "--judge", metavar="SPEC", help="Then score the free text by rubric, with this model."
)
@options.max_cost
@flags.not_for_a_corpus
@options.html
@options.as_json
def run(
    track: Literal["core", "system"] | None,
    adapter: str | None,
    resume: str | None,
    html: Path | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Play every item of the corpus, and report diagnostics and literal constraints.

    Each reply is stored as it arrives, so the same command continues a run that was stopped.
    """
    from offbook.bench.loading import open_evidence
    from offbook.bench.running import run_bench
    from offbook.config.benching import (
        Route,
        open_player,
        resolve_bench,
        resolve_plan,
        resolve_sitting,
    )
    from offbook.config.file import read_config
    from offbook.config.options import checked
    from offbook.models.spending import Purse
    from offbook.report.benches.progress import BenchProgress
    from offbook.run.running import require_an_answer

    plan = resolve_plan(*(given.pop(name) for name in ("corpus", "language", "suite", "repeats")))
    chosen = checked(given)
    config = read_config(chosen.get("config"))
    job, purse = resolve_bench(plan, config, chosen, resume), Purse(chosen.get("max_cost"))
    sitting = resolve_sitting(config, chosen, purse, of_a_run=True)
    progress = BenchProgress(console(stderr=True), plan.replies)

    def show(name: str) -> None:
        present_run(*stored_run(job.store, name, given["config"]), as_json=as_json, html=html)

    is_judging = False
    try:
        with (
            progress.meter.counting("Opening the model", "replies"),
            open_player(plan.corpus, Route(track, adapter), config, chosen, purse) as player,
        ):
            played = run_bench(job, player, progress)
        require_an_answer(played.conditions.model, played.replies)
        if is_judging := bool(chosen.get("judge")):
            with (
                open_evidence(job.store) as store,
                progress.meter.counting("Judging", "prompts") as judged,
            ):
                sitting.score(store, played, judged)
    except (KeyboardInterrupt, CostLimitError, ModelError) as stop:
        if progress.run:
            show(progress.run)
        if is_judging and job.fresh:
            warn("The run is whole. To go on judging it, give --resume in place of --fresh.")
        if not isinstance(stop, KeyboardInterrupt):
            raise
        warn("Stopped. The replies so far are stored.")
        raise SystemExit(INTERRUPTED) from None
    show(played.name)


for _flag in run.params:
    if isinstance(_flag, click.Option) and _flag.name == "max_tokens":
        _flag.help = "The longest reply.  [default: 512, or a named pack's]"

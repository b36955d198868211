"""The whole workflow, on scripted models and a scripted judge."""

from contextlib import closing
from pathlib import Path

from offbook.bench.comparing import Comparison, compare_runs
from offbook.bench.job import BenchJob, Plan
from offbook.bench.quality.ab import judge_pair
from offbook.bench.quality.rubric import judge_run
from offbook.bench.quality.scripted import ScriptedJudge
from offbook.bench.running import run_bench
from offbook.bench.scripted import SLIPS, scripted_player
from offbook.checks.judges.roster import Judges
from offbook.evidence.store import Store


def play_demo(plan: Plan, folder: Path) -> Comparison:
    job = BenchJob(plan=plan, store=folder)
    first, second = (run_bench(job, scripted_player(plan.corpus, name)) for name in SLIPS)
    with Store(folder) as store, closing(Judges(model=ScriptedJudge, store=store)) as judges:
        for run in (first, second):
            judge_run(store, run, judges)
        judge_pair(store, first, second, ScriptedJudge())
        return compare_runs(store, first, second)

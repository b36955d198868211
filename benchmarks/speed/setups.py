"""Looks for the fastest llama.cpp set-ups on this machine, on parts of the shared job.

Run from the repository's root, on an idle machine: .venv/bin/python -m benchmarks.speed.setups
"""

import tempfile
from pathlib import Path

from benchmarks.speed import llama_server
from benchmarks.speed.job import PACK, apart, job_trials, time_batched, time_promptfoo
from benchmarks.speed.llama_batches import Setup
from benchmarks.speed.offline import enter_loopback_only
from benchmarks.speed.workload import write_workload
from offbook.models.engine.chat import Chat
from offbook.models.engine.source import find_source

BATCHED = (
    *(Setup(width) for width in (12, 24, 72)),
    Setup(24, flash_attention=True),
    Setup(24, cache_type="F32"),
)


def main():
    source = find_source(PACK.model_name)
    source.fetch_weights()
    enter_loopback_only()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        gguf = apart(llama_server.write_checked_gguf, PACK.model_name, folder)
        trials = [trial for trial in job_trials(write_workload(folder)) if trial.history == 0]
        trials = [trial for trial in trials if trial.depth == 10]
        print("Batched, on one history at depth 10:")
        for setup in BATCHED:
            time_batched(gguf, setup, trials, Chat(source), folder / "batched")
        print(f"One at a time on {llama_server.build_name()}, on a trial of each probe:")
        few = list({trial.probe: trial for trial in trials}.values())
        for flash_attention in (False, True):
            time_promptfoo(gguf, few, folder / f"flash-{flash_attention}", flash_attention)


if __name__ == "__main__":
    main()

"""Looks for the fastest llama.cpp set-ups on this machine, on parts of the shared job.

Run from the repository's root, on an idle machine: .venv/bin/python -m benchmarks.speed.setups
"""

import tempfile
from dataclasses import replace
from pathlib import Path

from benchmarks.speed import llama
from benchmarks.speed.job import BATCHED, ONE_AT_A_TIME, PACK, apart, job_trials, time_batched
from benchmarks.speed.workload import write_workload
from offbook.models.engine.chat import Chat
from offbook.models.engine.source import find_source

BATCHED_RIVALS = (
    replace(BATCHED, flash_attention=not BATCHED.flash_attention),
    replace(BATCHED, slots=36),
    replace(BATCHED, micro_batch=128),
)


def main():
    chat = Chat(find_source(PACK.model_name))
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        gguf = apart(llama.write_checked_gguf, PACK.model_name, folder)
        trials = job_trials(write_workload(folder))
        one_history = [trial for trial in trials if trial.history == 0]
        print(f"{llama.build_name()}\nBatched, on one history of the three:")
        for setup in (BATCHED, *BATCHED_RIVALS):
            time_batched(gguf, setup, one_history, chat)
        print("One at a time, on one trial in each cell:")
        few = list({(trial.probe, trial.depth): trial for trial in one_history}.values())
        for flash_attention in (False, True):
            time_batched(gguf, replace(ONE_AT_A_TIME, flash_attention=flash_attention), few, chat)


if __name__ == "__main__":
    main()

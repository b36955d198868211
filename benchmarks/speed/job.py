"""The whole job from a cold start: Offbook's engine against llama.cpp, batched and by promptfoo."""

import multiprocessing
import os
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from importlib.metadata import version
from itertools import groupby

from benchmarks.speed import llama_batches, llama_server, promptfoo
from benchmarks.speed.agreement import gaps
from benchmarks.speed.figures import Figure
from benchmarks.speed.limit import operations_of, peak_rates
from benchmarks.speed.metering import run_metered
from benchmarks.speed.workload import trials_of, write_workload
from offbook.cartridge.reading import read_character
from offbook.models.engine.chat import Chat
from offbook.models.engine.hardware import INT8, cpu_has_bfloat16
from offbook.models.engine.source import find_source
from offbook.models.pack import ModelPack, Sampler
from offbook.run.loading import stored_measurement

THREADS = 2
REPEATS = 20
PACK = ModelPack(sampler=Sampler(max_tokens=32).filled())
# The fastest of those that `python -m benchmarks.speed.setups` tries.
BATCHED = llama_batches.Setup(width=24, cache_type="F32")
SERVER_FLASH_ATTENTION = True


@dataclass(frozen=True, slots=True)
class Ours:
    seconds: float
    peak_mib: float
    trials: list

    @property
    def texts(self):
        return [trial.reply.text for trial in self.trials]

    @property
    def tokens(self):
        return sum(trial.reply.reply_tokens for trial in self.trials)


@dataclass(frozen=True, slots=True)
class Theirs:
    seconds: float
    tokens: int


def measure(folder):
    source = find_source(PACK.model_name)
    chat, card = Chat(source), write_workload(folder / "workload")
    trials = job_trials(card)
    lengths = {trial.depth: len(chat.encode(trial.messages)) for trial in trials}
    print(f"The whole job: {len(trials)} replies of up to {PACK.sampler.max_tokens} tokens.")
    print(f"  Tokens in a prompt, by depth: {lengths}")
    print(f"  Peers: llama-cpp-python {version('llama-cpp-python')}, {llama_server.build_name()}")
    gguf = apart(llama_server.write_checked_gguf, PACK.model_name, folder)

    full_type = "bfloat16" if cpu_has_bfloat16() else "float32"
    ours = {
        full_type: run_offbook(card, trials, folder / "full"),
        INT8: run_offbook(card, trials, folder / INT8, "--quantisation", INT8),
    }
    for name, side in ours.items():
        print(f"  Offbook, {name}: {side.seconds:.1f} s, {side.tokens:,} tokens drawn")
    shares = list(shares_of_the_limit(ours, full_type, source, chat))
    full, character = ours[full_type], read_character(card).character
    found = gaps(full.texts, ours[INT8].texts, character)
    print("  Rates on Offbook's int8:", *found, sep="\n    ")
    batched = time_batched(gguf, BATCHED, trials, chat, folder / "batched")
    texts = [chat.decode(reply)[0] for reply in llama_batches.replies_in(folder / "batched")]
    of_the_peer = gaps(full.texts, texts, character)
    print("  Rates on llama.cpp's Q8_0, with luck of its own:", *of_the_peer, sep="\n    ")
    peers = {
        "batched llama.cpp": batched,
        "promptfoo on llama.cpp": time_promptfoo(gguf, trials, folder / "promptfoo"),
    }
    drawn = [side.tokens for side in (*ours.values(), *peers.values()) if side]

    judged, targets = (full_type, (2, 5)) if cpu_has_bfloat16() else (INT8, (1.5, 4))
    return [
        *(
            Figure(
                f"{name} against {peer}",
                theirs and theirs.seconds / side.seconds,
                "×",
                at_least=target if name == judged else None,
            )
            for name, side in ours.items()
            for (peer, theirs), target in zip(peers.items(), targets, strict=True)
        ),
        Figure(
            "Most tokens drawn by a side, to the fewest", max(drawn) / min(drawn), "×", at_most=1.05
        ),
        Figure(
            "int8's widest gap from the full model's rates", _widest(found), " points", at_most=5
        ),
        # Any wider, and the batched peer cannot have been given the same prompts.
        Figure("Q8_0's widest gap from them", _widest(of_the_peer), " points", at_most=12),
        *shares,
        *(
            Figure(f"{name}, peak memory", side.peak_mib / 1024, " GiB", at_most=4)
            for name, side in ours.items()
        ),
    ]


def _widest(found):
    return max(abs(gap.points) for gap in found)


def job_trials(card):
    return trials_of(card, REPEATS, {"max_tokens": PACK.sampler.max_tokens})


def run_offbook(card, trials, folder, *flags):
    folder.mkdir()
    command = [sys.executable, "-m", "offbook", "test", card, "--model", PACK.model, *flags]
    command += ["--repeats", REPEATS, "--max-tokens", PACK.sampler.max_tokens, "--store", "store"]
    on_the_cpu = os.environ | {"OMP_NUM_THREADS": str(THREADS), "CUDA_VISIBLE_DEVICES": ""}
    cost = run_metered(command, folder / "log", on_the_cpu)
    if cost.exit_code:
        sys.exit((folder / "log").read_text())
    drawn = [t for cell in stored_measurement(folder / "store", None).cells for t in cell.trials]
    if {(t.messages, t.seed) for t in drawn} != {(t.messages, t.seed) for t in trials}:
        sys.exit("Offbook did not draw the trials that the peers are given.")
    by_request = {(t.messages, t.seed): t for t in drawn}
    return Ours(cost.seconds, cost.peak_mib, [by_request[t.messages, t.seed] for t in trials])


def time_batched(gguf, setup, trials, chat, folder):
    """It is given ready-made tokens, and neither grades nor stores its replies."""
    folder.mkdir(exist_ok=True)
    groups = [
        [(chat.encode(trial.messages).tolist(), trial.seed) for trial in alike]
        for _, alike in groupby(trials, key=lambda trial: trial.messages[:-1])
    ]
    command = llama_batches.command_for(gguf, setup, PACK.sampler, groups, folder)
    cost = run_metered(command, folder / "log")
    if cost.exit_code:
        sys.exit((folder / "log").read_text(errors="replace")[-1500:])
    tokens = sum(map(len, llama_batches.replies_in(folder)))
    print(f"  Batched llama.cpp, {setup}: {cost.seconds:.1f} s, {tokens:,} tokens drawn")
    return Theirs(cost.seconds, tokens)


def time_promptfoo(gguf, trials, folder, flash_attention=SERVER_FLASH_ATTENTION):
    if reason := promptfoo.why_unavailable():
        print(f"  {reason}")
        return None
    began = time.perf_counter()
    with llama_server.serving(gguf, flash_attention=flash_attention) as base_url:
        starting = time.perf_counter() - began
        run = promptfoo.run_promptfoo(
            trials, base_url, folder, concurrency=1, max_tokens=PACK.sampler.max_tokens
        )
    if run.replies != len(trials):
        sys.exit(f"promptfoo stored {run.replies} replies for {len(trials)} trials.")
    seconds = starting + run.seconds
    flash = "on" if flash_attention else "off"
    print(
        f"  promptfoo, flash attention {flash}: {seconds:.1f} s, {run.reply_tokens:,} tokens drawn"
    )
    return Theirs(seconds, run.reply_tokens)


def shares_of_the_limit(ours, full_type, source, chat):
    """On 8-bit weights, attention is still in float32."""
    rates = apart(peak_rates, {full_type, "float32", INT8}, THREADS)
    print("  Limits, in 10⁹ operations a second:", {k: round(v / 1e9) for k, v in rates.items()})
    for name, side in ours.items():
        exchanges = [
            (chat.encode(t.messages), chat.encode_reply(t.reply.text)[: t.reply.reply_tokens])
            for t in side.trials
        ]
        work = operations_of(source.settings("config.json"), exchanges)
        least = work.weights / rates[name], work.attention / rates[name.replace(INT8, "float32")]
        print(f"  {name} at the limit: {least[0]:.1f} s on weights, {least[1]:.1f} s on attention")
        yield Figure(f"{name}, share of the limit", 100 * sum(least) / side.seconds, "%")


def apart(function, *arguments):
    """In a process of its own, so that torch's memory and threads are gone afterwards."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(function, *arguments).result()

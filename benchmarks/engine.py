"""Replies a second: the embedded engine against llama.cpp. docs/engine.md gives the method.

Run from the repository's root, on an idle machine: .venv/bin/python -m benchmarks.engine
Exits with 1 if the engine misses its target for speed or memory.
"""

import multiprocessing
import os
import platform
import random
import re
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from offbook.models import open_model
from offbook.models.engine.chat import Chat
from offbook.models.engine.hardware import cpu_has_bfloat16
from offbook.models.engine.source import find_source
from offbook.models.pack import ModelPack, Sampler
from offbook.models.seam import Message, Request

THREADS = 2
PREFIX_TOKENS = 2_700
NEW_TOKENS = 32
ENGINE_REPLIES = 128
LLAMA_REPLIES = 6  # One at a time, so more would only take longer.
MEMORY_GIB = 4
PACK = ModelPack(sampler=Sampler(max_tokens=NEW_TOKENS).filled())
GREEDY_PROMPT = (Message("user", "List the months of the year, in order."),)

THINGS = ["lamp", "ferry", "bell", "gull", "storm", "chart", "anchor", "stair"]
PLACES = ["harbour", "island", "reef", "village", "cliff", "market", "chapel", "beach"]
SEASONS = ["winter", "summer"]


@dataclass(frozen=True)
class Timing:
    tokens: int
    seconds: float

    @property
    def seconds_a_reply(self):
        """By tokens really drawn, so that a reply which stops early flatters neither side."""
        return self.seconds / self.tokens * NEW_TOKENS


def make_workloads(chat):
    """(the request that reads the prefix, {name: requests})."""
    choose = random.Random(0).choice
    history = [Message("system", "You are Orla, who keeps a lighthouse and tells long stories.")]
    while len(chat.encode(history)) < PREFIX_TOKENS - 40:
        thing, place, season = choose(THINGS), choose(PLACES), choose(SEASONS)
        history += [
            Message("user", f"What became of the {thing} at the {place}?"),
            Message(
                "assistant",
                f"The {thing}? That was in the {season}, when the wind came over the {place} and "
                f"nobody slept for three nights. I took the {choose(THINGS)} down to the "
                f"{choose(PLACES)} myself, and waited there until the tide had turned.",
            ),
        ]
    questions = [
        (*history, Message("user", f"Tell me a long story of the {season} {thing} by the {place}."))
        for season in SEASONS
        for thing in THINGS
        for place in PLACES
    ]
    return Request(questions[-1], 0), {
        "one question": [Request(questions[-1], seed + 1) for seed in range(ENGINE_REPLIES)],
        "all different": [Request(questions[n], n + 1) for n in range(ENGINE_REPLIES // 2)],
    }


def time_engine(first, workloads):
    model = open_model(PACK)  # Before torch is imported, as in a real run.
    import torch

    torch.set_num_threads(THREADS)

    def timed(requests):
        start = time.perf_counter()
        tokens = sum(reply.reply_tokens for _, reply in model.generate(requests))
        return Timing(tokens, time.perf_counter() - start)

    timed([Request(GREEDY_PROMPT, 0, within=0)])  # Loads the weights.
    reading = timed([Request(first.messages, 0, within=0)]).seconds
    timings = {name: timed(requests) for name, requests in workloads.items()}
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return reading, timings, peak / 2 ** (30 if sys.platform == "darwin" else 20), model.info


def prepare_baseline(gguf):
    """Write the GGUF file, and return what transformers says greedily, to check it by."""
    import torch
    from transformers import AutoModelForCausalLM

    from tests.support.gguf_file import write_gguf

    source = find_source(PACK.model_name)
    write_gguf(source.folder, gguf, "q8_0")
    prompt = torch.tensor([Chat(source).encode(GREEDY_PROMPT).tolist()])
    model = AutoModelForCausalLM.from_pretrained(source.folder, dtype=torch.float32)
    output = model.generate(
        prompt, attention_mask=torch.ones_like(prompt), max_new_tokens=16, do_sample=False
    )
    return output[0, prompt.shape[1] :].tolist()


def time_llama(gguf, flash_attention, greedy_tokens, first, workloads):
    import xllamacpp

    options = xllamacpp.CommonParams()
    options.model.path = str(gguf)
    options.hostnames, options.offline, options.verbosity = ["127.0.0.1"], True, 0
    options.n_ctx, options.n_parallel, options.n_gpu_layers = 3072, 1, 0
    options.cpuparams.n_threads = options.cpuparams_batch.n_threads = THREADS
    options.cache_ram_mib = 0  # The slot holds the prefix; saving copies of it only costs time.
    options.flash_attn_type = xllamacpp.llama_flash_attn_type(int(flash_attention))
    server = xllamacpp.Server(options)
    chat = Chat(find_source(PACK.model_name))

    def complete(request, **overrides):
        """(answer, seconds). The prompt goes as tokens, made before the clock starts."""
        body = {
            "prompt": chat.encode(request.messages).tolist(),
            "seed": request.seed,
            "n_predict": NEW_TOKENS,
            "cache_prompt": True,
            "samplers": ["top_k", "temperature"],
            "temperature": PACK.sampler.temperature,
            "top_k": PACK.sampler.top_k,
        }
        start = time.perf_counter()
        return server.handle_completions(body | overrides), time.perf_counter() - start

    def timed(requests):
        answers, seconds = zip(*map(complete, requests[:LLAMA_REPLIES]), strict=True)
        if max(answer["timings"]["prompt_n"] for answer in answers) > 32:
            sys.exit("llama.cpp read its prefix again, so the comparison would be unfair.")
        return Timing(sum(answer["timings"]["predicted_n"] for answer in answers), sum(seconds))

    greedy, _ = complete(Request(GREEDY_PROMPT, 0), temperature=0, n_predict=len(greedy_tokens))
    if greedy["choices"][0]["text"].strip() != chat.decode(greedy_tokens)[0]:
        sys.exit(f"llama.cpp's greedy reply is not transformers': {greedy['choices'][0]['text']!r}")
    _, reading = complete(first, n_predict=1)
    return reading, {name: timed(requests) for name, requests in workloads.items()}


def apart(function, *arguments):
    """In a process of its own, so that no side's memory or threads touch another's."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def cpu_name():
    listing = Path("/proc/cpuinfo")
    named = listing.exists() and re.search(r"model name\s*: (.*)", listing.read_text())
    return named[1] if named else platform.processor()


def main():
    os.environ["HF_HUB_DISABLE_PROGRESS_BARS"] = "1"
    os.environ["CUDA_VISIBLE_DEVICES"] = ""
    chat = Chat(find_source(PACK.model_name))
    first, workloads = make_workloads(chat)
    prompt_tokens = len(chat.encode(first.messages))
    bfloat16 = cpu_has_bfloat16()
    print(f"{cpu_name()}, {'with' if bfloat16 else 'no'} BF16 instructions, {THREADS} threads")
    print(f"torch {version('torch')}, xllamacpp {version('xllamacpp')}")
    print(f"{PACK.model_name}: {prompt_tokens:,} tokens of prompt, {NEW_TOKENS} new\n", flush=True)

    reading, engine, peak, info = apart(time_engine, first, workloads)
    sides = {f"Offbook, {info.details['device']}, {info.details['number type']}": (reading, engine)}
    with tempfile.TemporaryDirectory() as folder:
        gguf = Path(folder) / "model.gguf"
        greedy_tokens = apart(prepare_baseline, gguf)
        baselines = {
            f"llama.cpp Q8_0, flash attention {'on' if flash else 'off'}": apart(
                time_llama, gguf, flash, greedy_tokens, first, workloads
            )
            for flash in (False, True)
        }
    for side, (reading, timings) in (sides | baselines).items():
        print(f"{side}: read the prefix at {prompt_tokens / reading:.0f} tokens a second")
        for name, timing in timings.items():
            print(
                f"  {name}: {timing.tokens:,} tokens in {timing.seconds:.1f} s, "
                f"{timing.seconds_a_reply:.3f} s a reply"
            )

    target = 4 if bfloat16 else 3
    ratios = {
        name: min(timings[name].seconds_a_reply for _, timings in baselines.values())
        / engine[name].seconds_a_reply
        for name in workloads
    }
    print("\nllama.cpp's greedy reply is the same as transformers'. Against its faster setting:")
    for name, ratio in ratios.items():
        print(f"  {name}: {ratio:.2f}× the replies a second")
    print(f"Offbook's peak memory: {peak:.2f} GiB")
    met = ratios["one question"] >= target and peak < MEMORY_GIB
    print(f"Target of {target}× on one question, in under {MEMORY_GIB} GiB:", end=" ")
    print("met" if met else "MISSED")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())

"""llama.cpp's server as a peer: started with each set-up, and driven for the largest batches."""

import asyncio
import json
import os
import socket
import subprocess
import sys
import time
from collections import Counter
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from http.client import HTTPConnection
from importlib.metadata import version
from itertools import groupby
from urllib.request import Request, urlopen

import aiohttp

from offbook.models.engine.chat import Chat
from offbook.models.engine.source import find_source
from offbook.models.seam import Message

START_SECONDS = 120
_RECITAL = Message("user", "List the months of the year, in order.")


@dataclass(frozen=True, slots=True)
class Setup:
    slots: int
    context: int
    flash_attention: bool
    threads: int = 2
    micro_batch: int = 512

    def __str__(self):
        slots = "one slot" if self.slots == 1 else f"{self.slots} slots"
        flash = "on" if self.flash_attention else "off"
        return f"{slots}, flash attention {flash}, passes of {self.micro_batch} tokens"


def build_name():
    """LLAMA_SERVER names a build for this CPU. The wheel uses AVX2 at most."""
    if program := os.environ.get("LLAMA_SERVER"):
        told = subprocess.run([program, "--version"], capture_output=True, text=True, check=True)
        return "llama-server " + (told.stdout + told.stderr).partition("version:")[2].split("\n")[0]
    return f"xllamacpp {version('xllamacpp')}"


def write_checked_gguf(model_name, folder):
    """The model in Q8_0. Stops unless llama.cpp's greedy reply from it is transformers'."""
    import torch
    from transformers import AutoModelForCausalLM

    from tests.support.gguf_file import write_gguf

    source = find_source(model_name)
    chat, gguf = Chat(source), write_gguf(source.folder, folder / "model.gguf", "q8_0")
    prompt = torch.tensor([chat.encode([_RECITAL]).tolist()])
    output = AutoModelForCausalLM.from_pretrained(source.folder, dtype=torch.float32).generate(
        prompt, attention_mask=torch.ones_like(prompt), max_new_tokens=16, do_sample=False
    )
    body = {"messages": [asdict(_RECITAL)], "max_tokens": 16, "temperature": 0}
    with serving(gguf, Setup(1, 512, flash_attention=False)) as base_url:
        request = Request(f"{base_url}/chat/completions", json.dumps(body).encode())
        with urlopen(request) as response:
            said = json.load(response)["choices"][0]["message"]["content"]
    if said.strip() != chat.decode(output[0, prompt.shape[1] :].tolist())[0]:
        sys.exit(f"llama.cpp's greedy reply is not transformers': {said!r}")
    return gguf


@contextmanager
def serving(gguf, setup):
    """Yields the base URL, once the model is loaded."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    if program := os.environ.get("LLAMA_SERVER"):
        command = [program, "--model", gguf, "--host", "127.0.0.1", "--port", port, "--offline"]
        command += ["--parallel", setup.slots, "--ctx-size", setup.context, "--kv-unified"]
        command += ["--threads", setup.threads, "--ubatch-size", setup.micro_batch]
        command += ["--flash-attn", "on" if setup.flash_attention else "off", "--gpu-layers", 0]
        # The slots hold the prefix; saving copies of it only costs time.
        command += ["--cache-ram", 0, "--threads-http", setup.slots + 2]
    else:
        call = f"_serve_wheel({str(gguf)!r}, {port}, Setup(**{asdict(setup)}))"
        command = [sys.executable, "-c", f"from {__name__} import Setup, _serve_wheel; {call}"]
    log = gguf.with_suffix(".log")
    with log.open("wb") as output:
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + START_SECONDS
        while not _is_ready(port):
            if process.poll() is not None or time.monotonic() > deadline:
                sys.exit(f"llama.cpp did not start:\n{log.read_text(errors='replace')[-1500:]}")
            time.sleep(0.02)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        process.kill()
        process.wait()


@dataclass(slots=True)
class Drawn:
    texts: list = field(default_factory=list)
    tokens_read: int = 0


def draw_batched(trials, base_url, slots, sampler):
    """Each history is read once, and shared among the slots without a copy.

    A slot otherwise reads its own prompt. But a request for `n` replies gives its keys and values
    to `n` slots, and in a unified cache they then point at the same cells. So one such request, for
    a single token, goes first, and then all of that history's trials at once.
    """
    drawn = Drawn()

    async def ask(session, messages, count, seed, max_tokens):
        body = {
            "messages": [asdict(each) for each in messages],
            "n": count,
            "seed": seed,
            "max_tokens": max_tokens,
            "temperature": sampler.temperature,
            "top_k": sampler.top_k,
            "samplers": ["top_k", "temperature"],
        }
        async with session.post(f"{base_url}/chat/completions", json=body) as response:
            answer = await response.json()
        if "choices" not in answer:
            sys.exit(f"llama.cpp refused a request: {answer}")
        drawn.tokens_read += answer["timings"]["prompt_n"]
        return answer

    async def draw_all():
        connector, patient = aiohttp.TCPConnector(limit=0), aiohttp.ClientTimeout()
        async with aiohttp.ClientSession(connector=connector, timeout=patient) as session:
            for _, group in groupby(trials, key=lambda trial: trial.messages[:-1]):
                alike = list(group)
                seeds = {trial.messages: trial.seed for trial in alike}
                await ask(session, alike[0].messages, slots, 0, 1)
                asking = [
                    ask(session, messages, count, seeds[messages], sampler.max_tokens)
                    for messages, count in Counter(trial.messages for trial in alike).items()
                ]
                for answer in await asyncio.gather(*asking):
                    drawn.texts += [choice["message"]["content"] for choice in answer["choices"]]

    asyncio.run(draw_all())
    return drawn


def _serve_wheel(gguf, port, setup):
    import xllamacpp

    options = xllamacpp.CommonParams()
    options.model.path, options.port = gguf, port
    options.hostnames, options.offline, options.verbosity = ["127.0.0.1"], True, 0
    options.n_ctx, options.n_parallel, options.kv_unified = setup.context, setup.slots, True
    options.cpuparams.n_threads = options.cpuparams_batch.n_threads = setup.threads
    options.n_ubatch, options.n_gpu_layers, options.cache_ram_mib = setup.micro_batch, 0, 0
    options.n_threads_http = setup.slots + 2
    options.flash_attn_type = xllamacpp.llama_flash_attn_type(int(setup.flash_attention))
    with_its_threads = xllamacpp.Server(options)
    while with_its_threads:
        time.sleep(60)


def _is_ready(port):
    connection = HTTPConnection("127.0.0.1", port, timeout=5)
    try:
        connection.request("GET", "/health")
        return connection.getresponse().status == 200
    except OSError:
        return False
    finally:
        connection.close()

"""llama.cpp's server as a peer, with one slot, which keeps its prompt from request to request."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import asdict
from importlib.metadata import version
from urllib.request import Request, urlopen

from offbook.models.engine.chat import Chat
from offbook.models.engine.source import find_source
from offbook.models.seam import Message
from tests.support.llama_server import START_SECONDS, free_port, is_healthy

THREADS = 2
CONTEXT = 4096
_RECITAL = Message("user", "List the months of the year, in order.")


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
    with serving(gguf, flash_attention=False) as base_url:
        request = Request(f"{base_url}/chat/completions", json.dumps(body).encode())
        with urlopen(request) as response:
            said = json.load(response)["choices"][0]["message"]["content"]
    if said.strip() != chat.decode(output[0, prompt.shape[1] :].tolist())[0]:
        sys.exit(f"llama.cpp's greedy reply is not transformers': {said!r}")
    return gguf


@contextmanager
def serving(gguf, *, flash_attention):
    """Yields the base URL, once the model is loaded."""
    port = free_port()
    if program := os.environ.get("LLAMA_SERVER"):
        command = [program, "--model", gguf, "--host", "127.0.0.1", "--port", port, "--offline"]
        command += ["--parallel", 1, "--ctx-size", CONTEXT, "--threads", THREADS]
        command += ["--flash-attn", "on" if flash_attention else "off", "--gpu-layers", 0]
        # The slot holds the prefix; saving copies of it only costs time.
        command += ["--cache-ram", 0]
    else:
        call = f"_serve_wheel({str(gguf)!r}, {port}, {flash_attention})"
        command = [sys.executable, "-c", f"from {__name__} import _serve_wheel; {call}"]
    log = gguf.with_suffix(".log")
    with log.open("wb") as output:
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + START_SECONDS
        while not is_healthy(port):
            if process.poll() is not None or time.monotonic() > deadline:
                sys.exit(f"llama.cpp did not start:\n{log.read_text(errors='replace')[-1500:]}")
            time.sleep(0.02)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        process.kill()
        process.wait()


def _serve_wheel(gguf, port, flash_attention):
    import xllamacpp

    options = xllamacpp.CommonParams()
    options.model.path, options.port = gguf, port
    options.hostnames, options.offline, options.verbosity = ["127.0.0.1"], True, 0
    options.n_ctx, options.n_parallel = CONTEXT, 1
    options.cpuparams.n_threads = options.cpuparams_batch.n_threads = THREADS
    options.n_gpu_layers = options.cache_ram_mib = 0
    options.flash_attn_type = xllamacpp.llama_flash_attn_type(int(flash_attention))
    _server = xllamacpp.Server(options)  # It serves from threads of its own, until dropped.
    signal.pause()

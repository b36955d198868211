"""all-MiniLM-L6-v2 on onnxruntime."""

import hashlib
import os
import threading
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from offbook.errors import ModelError
from offbook.models.embedders import FOLDER_VARIABLE, Vectors
from offbook.models.embedders.names import MINILM
from offbook.models.engine.quiet import library_call

_REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_COMMIT = "751bff37182d3f1213fa05d7196b954e230abad9"
_NETWORK, _TOKENISER = "onnx/model.onnx", "tokenizer.json"
FILES = {
    _NETWORK: "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e",
    _TOKENISER: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
}
_DIMENSIONS = 384
_MOST_TOKENS = 256
_MOST_CHARS = 8_000  # The tokeniser would read all of a text before cutting it.
_BATCH_TOKENS = 512  # On a CPU, more is no faster and takes more memory.


class MiniLM:
    name = MINILM
    identity = f"{_REPOSITORY}@{_COMMIT}"

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._loading = threading.Lock()

    def embed(self, texts: Sequence[str]) -> Vectors:
        rows = np.empty((len(texts), _DIMENSIONS), np.float32)
        if not texts:
            return rows
        with self._loading:
            tokeniser, session = self._tokeniser, self._session
        # JSON can carry half of a surrogate pair, which the tokeniser refuses.
        plain = (text[:_MOST_CHARS].encode(errors="replace").decode() for text in texts)
        tokens = [tokeniser.encode(text).ids for text in plain]
        # Only texts of one length share a batch. With no padding, none can affect another.
        by_length = defaultdict(list)
        for place, ids in enumerate(tokens):
            by_length[len(ids)].append(place)
        for length, places in by_length.items():
            size = _BATCH_TOKENS // length
            for start in range(0, len(places), size):
                batch = places[start : start + size]
                ids = np.array([tokens[place] for place in batch], np.int64)
                inputs = {
                    "input_ids": ids,
                    "attention_mask": np.ones_like(ids),
                    "token_type_ids": np.zeros_like(ids),
                }
                rows[batch] = session.run(None, inputs)[0].mean(axis=1)
        rows /= np.linalg.norm(rows, axis=1, keepdims=True)
        return rows

    def finds_odd(self, word: str) -> bool:
        with self._loading:
            return word.isascii() and self._tokeniser.token_to_id(word.lower()) is None

    @cached_property
    def _tokeniser(self) -> Any:
        path = find_file(_TOKENISER, self._folder)
        with library_call(f"{path}: cannot load it", self._fix(path)):
            tokeniser = import_module("tokenizers").Tokenizer.from_file(str(path))
        # The file asks for 128 of both.
        tokeniser.no_padding()
        tokeniser.enable_truncation(_MOST_TOKENS)
        return tokeniser

    @cached_property
    def _session(self) -> Any:
        path = find_file(_NETWORK, self._folder)
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # It is read at import.
        with library_call(f"{path}: cannot load it", self._fix(path)):
            runtime = import_module("onnxruntime")
            runtime.disable_telemetry_events()
            options = runtime.SessionOptions()
            options.log_severity_level = 3
            threads = os.environ.get("OMP_NUM_THREADS", "")
            options.intra_op_num_threads = int(threads) if threads.isdecimal() else 0
            # Spinning threads would take the cores from a chat model in the same process.
            options.add_session_config_entry("session.intra_op.allow_spinning", "0")
            return runtime.InferenceSession(path, options, providers=["CPUExecutionProvider"])

    def _fix(self, path: Path) -> str:
        if self._folder:
            return "Check the free memory."
        return f"Delete {path.resolve()}, and it will be downloaded again."


def find_file(file: str, folder: str) -> Path:
    """In `folder` if one is named. One that is cached is found with no request."""
    if folder:
        return _checked(Path(folder) / Path(file).name, FILES[file])
    failure = f"{MINILM}, the embedding model, cannot be downloaded"
    fix = f"Check the network and the free disk space, or name a copy in {FOLDER_VARIABLE}."
    with library_call(failure, fix):
        from huggingface_hub import hf_hub_download

        return Path(hf_hub_download(_REPOSITORY, file, revision=_COMMIT))


def _checked(path: Path, checksum: str) -> Path:
    fix = f"Copy it again, or unset {FOLDER_VARIABLE} to download it."
    if not path.is_file():
        raise ModelError(f"{path}: this file of {MINILM} is missing. {fix}")
    with library_call(f"{path}: cannot read it", fix), path.open("rb") as file:
        if hashlib.file_digest(file, "sha256").hexdigest() != checksum:
            raise ModelError(f"{path}: this is damaged, or is not {MINILM}'s file. {fix}")
    return path

"""The files in vectors/. This is a stored format.

A part is a NumPy array of (key, vector) rows, named by its own checksum. A key hashes the model
and the text, and lies in the same row as its vector, so no crash can pair them wrongly.
"""

import hashlib
import io
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from offbook import files, limits
from offbook.cartridge.folder import Disk
from offbook.errors import CartridgeError, InputError
from offbook.hashing import digest
from offbook.models.embedders import TextEmbedder, Vectors

VERSION = 1
LABEL = "model.json"
ROWS = 256
"""In a full part. A kill loses one part's work at most."""

Part = NDArray[np.void]

_NAME = re.compile(r"[0-9a-f]{32}\.npy")


class UnusableError(Exception):
    """Says what is wrong with a folder of vectors. Whoever catches it knows the fix."""


def key_of(text: str, embedder: TextEmbedder) -> bytes:
    return digest(embedder.identity, text).encode()


def parts_in(folder: Path) -> list[Path]:
    return [path for path in Disk().files_in(folder) if _NAME.fullmatch(path.name)]


def read_part(path: Path) -> Part:
    data = _read(path)
    if data is None:  # A forge has just merged it into another.
        return np.empty(0, _row(1))
    damaged = UnusableError(f"{path.name} is damaged")
    if _name(data) != path.name:
        raise damaged
    file = io.BytesIO(data)
    try:
        npy.read_magic(file)
        kind = npy.read_array_header_1_0(file)[2]
        part = np.frombuffer(data, _row(*kind["vector"].shape), offset=file.tell())
    except Exception as error:  # NumPy's parser has no one family of errors.
        raise damaged from error
    with np.errstate(all="ignore"):
        lengths = np.linalg.norm(part["vector"], axis=1)
    if part.dtype != kind or not (abs(lengths - 1) < 0.01).all():
        raise damaged
    return part


def write_part(folder: Path, keys: Sequence[bytes], vectors: Vectors) -> Path:
    part = np.empty(len(keys), _row(vectors.shape[1]))
    part["key"], part["vector"] = keys, vectors
    file = io.BytesIO()
    npy.write_array(file, part, version=(1, 0), allow_pickle=False)
    path = folder / _name(file.getvalue())
    _write(path, file.getvalue())
    return path


def check_label(folder: Path, embedder: TextEmbedder) -> None:
    data = _read(folder / LABEL)
    if data is None:
        return  # The keys still tell whose the vectors are.
    try:
        label = json.loads(data)
        version, name, identity = label["version"], label["model"], label["identity"]
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise UnusableError(f"{LABEL} is damaged") from error
    if version != VERSION:
        raise UnusableError("they are in a format that only a later Offbook reads")
    if identity != embedder.identity:
        maker = identity if name == embedder.name else name
        raise UnusableError(
            f"they were made by {maker!s:.100}, but the manifest's embedding_model is "
            f"{embedder.name}"
        )


def write_label(folder: Path, embedder: TextEmbedder) -> None:
    label = {"version": VERSION, "model": embedder.name, "identity": embedder.identity}
    data = f"{json.dumps(label, indent=2)}\n".encode()
    if _read(folder / LABEL) != data:
        _write(folder / LABEL, data)


def _row(dimensions: int) -> np.dtype[Any]:
    return np.dtype([("key", "S32"), ("vector", "<f4", (dimensions,))])


def _name(data: bytes) -> str:
    return f"{hashlib.sha256(data).hexdigest()[:32]}.npy"


def _read(path: Path) -> bytes | None:
    try:
        return Disk().read(path, limits.VECTOR_FILE_BYTES)
    except CartridgeError as error:
        limit = limits.VECTOR_FILE_BYTES // limits.MIB
        raise UnusableError(
            f"{path.name} is not a readable, ordinary file of up to {limit} MiB"
        ) from error


def _write(path: Path, data: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"{path.parent}: cannot make this folder ({error.strerror}). Check the path."
        ) from error
    files.write_whole(path, data)

"""Reading users' files within the stated limits, and writing files whole or not at all."""

import errno
import json
import os
import shutil
from pathlib import Path
from typing import Any

from offbook import limits
from offbook.errors import InputError, RunError


def read_bytes(path: Path, limit: int, error: type[InputError] = InputError) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as cause:
        raise error(f"{path}: cannot read it ({cause.strerror}). Check the path.") from cause
    if len(data) > limit:
        raise error(f"{path}: it is over the limit of {limit // limits.MIB} MiB. Make it smaller.")
    return data


def decode(data: bytes, place: object, error: type[InputError] = InputError) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as cause:
        line = data.count(b"\n", 0, cause.start) + 1
        raise error(f"{place}, line {line}: this is not UTF-8 text. Save it as UTF-8.") from cause


def parse_json(text: str, place: object, error: type[InputError] = InputError) -> Any:
    try:
        document = json.loads(text, strict=False)
    except json.JSONDecodeError as cause:
        raise error(
            f"{place}, line {cause.lineno}, column {cause.colno}: this is not valid JSON "
            f"({cause.msg}). Look for a missing or extra comma, quote or bracket."
        ) from cause
    except RecursionError as cause:
        raise error(_too_deep(place)) from cause
    except ValueError as cause:
        raise error(f"{place}: a number in it is too long to read. Put it in quotes.") from cause
    _check_size(document, place, error)
    return document


def parse_yaml(text: str, place: object, error: type[InputError] = InputError) -> Any:
    """Parse `text`, keeping comments and line numbers."""
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    if len(text) > limits.YAML_FILE_BYTES:
        limit = limits.YAML_FILE_BYTES // limits.MIB
        raise error(f"{place}: it is over the limit of {limit} MiB for YAML. Make it smaller.")
    yaml = YAML()
    yaml.preserve_quotes = True
    try:
        document = yaml.load(text)
    except YAMLError as cause:
        mark = getattr(cause, "problem_mark", None)
        where = f"{place}, line {mark.line + 1}" if mark else str(place)
        problem = getattr(cause, "problem", None) or str(cause).splitlines()[0]
        raise error(
            f"{where}: this is not valid YAML ({problem}). Indent with spaces, and put quotes "
            "around text that holds ': ' or starts with one of * { [ & @."
        ) from cause
    except RecursionError as cause:
        raise error(_too_deep(place)) from cause
    except (ValueError, TypeError) as cause:
        raise error(f"{place}: a value cannot be read ({cause}). Put it in quotes.") from cause
    _check_size(document, place, error)
    return document


def write_whole(path: Path, data: bytes) -> None:
    """Replace `path` in one step, so that a crash or a full disk leaves the old file."""
    target = path.resolve()
    partial = target.with_name(f".{target.name}.{os.getpid()}.partial")
    try:
        if target.exists() and not target.is_file():
            target.write_bytes(data)  # A pipe or a device must not be replaced.
            return
        try:
            partial.write_bytes(data)
            if target.exists():
                shutil.copymode(target, partial)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as cause:
        if cause.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise RunError(f"{path}: the disk is full. Free some space, then try again.") from cause
        raise InputError(f"{path}: cannot write it ({cause.strerror}). Check the path.") from cause


def _too_deep(place: object) -> str:
    return f"{place}: it nests more than {limits.NESTING} levels deep. Flatten it."


def _check_size(document: object, place: object, error: type[InputError]) -> None:
    level, values = [document], 0
    for _ in range(limits.NESTING + 1):
        inner: list[object] = []
        for value in level:
            if isinstance(value, dict | list):
                inner.extend(value.values() if isinstance(value, dict) else value)
            if values + len(inner) > limits.VALUES:
                raise error(f"{place}: it holds over {limits.VALUES:,} values. Make it smaller.")
        if not inner:
            return
        level, values = inner, values + len(inner)
    raise error(_too_deep(place))

"""What the commands that add one probe share: its flags, and the steps to a fix."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from offbook.authoring.catching.terms import Steps
from offbook.character.identity import card_hash
from offbook.checks.spec import read_spec
from offbook.checks.values import BadValueError
from offbook.config.options import Options
from offbook.config.resolving import named_logs
from offbook.errors import InputError, OffbookError
from offbook.run.job import Job
from offbook.suite.document import parse_document
from offbook.suite.keys import PROBE_READERS

# The gate must lay out and draw its replies as this run did.
_FOR_THE_GATE = (
    *("model", "base_url", "context_tokens", "max_tokens", "temperature", "config", "app", "user"),
    *("greeting", "lore", "seed", "suite", "store", "keep", "judge", "max_cost", "quantisation"),
)


def probe_flags(typed: dict[str, object]) -> dict[str, Any]:
    """Each that was given, read as a suite reads that key."""

    def read(key: str, value: object) -> Any:
        try:
            if key == "check":
                return read_spec(parse_document(str(value), "--check").value)
            return PROBE_READERS[key](value, key)
        except BadValueError as error:
            raise InputError(f"--{key}: {error.problem}") from None

    return {key: read(key, value) for key, value in typed.items() if value is not None}


@contextmanager
def adding(sentence: str, kind: type[OffbookError]) -> Iterator[None]:
    try:
        yield
    except kind as error:
        error.args = (f"{error}\n{sentence}",)
        raise


def steps_to_a_fix(job: Job, probe: str, options: Options) -> Steps:
    # Named for this version, so that no later copy replaces it. A plain prompt's file may give
    # the character its name, so the copy keeps that.
    folder = job.store / f"before-{card_hash(job.character)[:8]}"
    card = job.card_path if job.card_path.name not in ("", "..") else job.card_path.resolve()
    gate = ["offbook", "gate", str(card), "--against", str(folder / card.name)]
    gate += same_flags(options)
    copy = (["mkdir", "-p", str(folder)], ["cp", "-R", str(card), str(folder)])
    return Steps(
        keep_baseline=" && ".join(map(shlex.join, copy)),
        gate_probe=shlex.join([*gate, "--probe", probe, "--expect-rise", probe]),
        gate_all=shlex.join(gate),
    )


def same_flags(options: Options) -> list[str]:
    given = [(name, value) for name in _FOR_THE_GATE if (value := options.get(name)) is not None]
    given += [("logs", path) for path in named_logs(options)]
    return [
        word
        for name, value in given
        for word in (f"--{name.replace('_', '-')}", _typed(name, value))
    ]


def _typed(name: str, value: object) -> str:
    text = ",".join(value) if isinstance(value, list | tuple) else str(value)
    may_hold_a_key = name == "base_url" and any(mark in text for mark in "@?")
    return "URL" if may_hold_a_key else text

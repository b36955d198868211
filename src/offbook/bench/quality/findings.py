"""Keeping a judge's results in evidence, tied to the replies and notes that they were about."""

import json
from collections.abc import Sequence
from typing import Literal, TypeVar

import regex
from pydantic import TypeAdapter

from offbook.bench.quality.results import AbResult, RubricScores
from offbook.bench.results import BenchRun, Played
from offbook.errors import InputError
from offbook.evidence.store import Tables
from offbook.hashing import digest

VERSION = 1

Kind = Literal["rubric", "ab"]
_Result = TypeVar("_Result", RubricScores, AbResult)

# What the judge wrote, and what its server said, can both repeat a reply.
_QUOTED = regex.compile(r'(?s)["“].*["”]')
_DETAIL = regex.compile(r"(?s)(?::|; it wrote) .*")


def keep_finding(store: Tables, kind: Kind, runs: Sequence[BenchRun], result: _Result) -> None:
    fields = TypeAdapter(type(result)).dump_python(result, mode="json")
    record = json.dumps({"version": VERSION, "about": _about(runs), "result": fields})
    names = [run.name for run in runs]
    with store.transaction():
        if [record] != [found.record for found in store.benches.findings(kind, names)[-1:]]:
            store.benches.add_finding(kind, names, record)


def current_finding(
    store: Tables, kind: Kind, runs: Sequence[BenchRun], shape: type[_Result]
) -> _Result | None:
    """The latest that is about these runs as they now are."""
    about = _about(runs)
    for finding in reversed(store.benches.findings(kind, [run.name for run in runs])):
        record = json.loads(finding.record)
        if record["version"] > VERSION:
            raise InputError(
                f"A newer Offbook judged run {runs[0].name}. Upgrade Offbook to read its results."
            )
        if record["about"] == about:
            return TypeAdapter(shape).validate_python(record["result"])
    return None


def unquoted(reason: str) -> str:
    """As much of it as a finding may hold."""
    return _DETAIL.sub("", _QUOTED.sub("…", reason))


def _about(runs: Sequence[BenchRun]) -> dict[str, str]:
    """Mechanical checks play no part, so a regrade that changes only those leaves it as it is."""
    return {
        run.name: digest(
            run.corpus.rules,
            [
                (unit.key, unit.role.name, unit.role.card, _judged_in(played))
                for unit in run.free_text
                for played in unit.turns
            ],
        )
        for run in runs
    }


def _judged_in(played: Played) -> object:
    return played.reply_id, played.status, played.turn.ask, played.turn.notes, played.turn.judge

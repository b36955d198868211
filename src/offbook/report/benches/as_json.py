"""A bench run as JSON. Fields are only ever added."""

from dataclasses import asdict
from typing import Any

from offbook.bench.corpus.schema import Corpus
from offbook.bench.mechanics import Family, Score, mechanics_of
from offbook.bench.protocol import protocol_of
from offbook.bench.provenance import expense_of, provenance_of
from offbook.bench.results import BenchRun
from offbook.report.benches.heading import model_of, without_folders

Fields = dict[str, object]


def corpus_json(corpus: Corpus) -> Fields:
    return {
        **corpus.model_dump(include={"name", "revision", "language", "origin"}),
        "data_hash": corpus.data_hash,
        "protocol": protocol_of(corpus),
        "characters": len(corpus.characters),
        "items": len(corpus.items),
    }


def heading_json(run: BenchRun) -> Fields:
    conditions = run.conditions
    return {
        "run": run.name,
        "model": model_of(run),
        "scripted": conditions.scripted,
        "track": conditions.track,
        "suite": conditions.suite,
        "repeats": conditions.repeats,
        "corpus": corpus_json(run.corpus),
        "finished": run.finished,
    }


def run_json(run: BenchRun) -> Fields:
    conditions, mechanics = run.conditions, mechanics_of(run)
    stored = sum(played.reply is not None for _, played in run.played())
    return {
        **heading_json(run),
        "replies": {
            "planned": sum(mechanics.statuses.values()),
            "generated": run.generated,
            "reused": stored - run.generated,
            **{str(status): count for status, count in mechanics.statuses.items()},
        },
        "free_text_units": {
            "planned": len(run.free_text),
            "whole": sum(unit.is_whole for unit in run.free_text),
        },
        "diagnostics": {
            "strict": _score(mechanics.diagnostics.strict),
            "lenient": _score(mechanics.diagnostics.lenient),
            "families": [_family(family) for family in mechanics.families],
        },
        "constraints": [
            {"turn": each.turn, **_score(each.kept_all), "broken": each.broken}
            for each in mechanics.constraints
        ],
        "conditions": {
            **shareable(run, asdict(provenance_of(run))),
            "identity": conditions.identity,
            "sampler": conditions.sampler,
            "seed": conditions.seed,
            "context_tokens": conditions.context_tokens,
            "details": shareable(run, conditions.details),
            "offbook_version": conditions.offbook_version,
        },
        "usage": asdict(expense_of(run)) | {"seconds": run.seconds},
        "notices": shareable(run, run.notices),
    }


def shareable(run: BenchRun, value: Any) -> Any:
    """With no folder of the machine in any of its text."""
    if isinstance(value, dict):
        return {name: shareable(run, inner) for name, inner in value.items()}
    if isinstance(value, list | tuple):
        return [shareable(run, inner) for inner in value]
    return without_folders(run, value) if isinstance(value, str) else value


def _score(score: Score) -> Fields:
    return {
        "asked": score.asked,
        "passed": score.passed,
        "scored": score.scored,
        "unscored": score.unscored,
        "rate": score.estimate.value,
        "low": score.estimate.low,
        "high": score.estimate.high,
    }


def _family(family: Family) -> Fields:
    return {
        "family": family.name,
        "strict": _score(family.strict),
        "lenient": _score(family.lenient),
        "problems": family.problems,
        "fields": family.fields,
    }

"""One verdict from the gates of a catalogue's shards."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from offbook.errors import InputError
from offbook.evidence.store import Store
from offbook.gate.assembling import worst
from offbook.gate.records import save_comparison, stored_comparison, without_trials
from offbook.gate.results import Comparison, ShardRecord
from offbook.gate.sharding import commit_here
from offbook.hashing import digest
from offbook.phrases import listed
from offbook.run.results import Conditions

_NAMED = 8
# An identity will not do: it can hold a server's address, a file's time or a machine's number type.
_OF_THE_WEIGHTS = ("weights", "size", "digest", "quantisation", "adapters", "version", "provider")
_HUB_COMMIT = re.compile("[0-9a-f]{40}")


def shards_in(records: Iterable[str | None]) -> int | None:
    """How many there are, by the newest of these stored gates that was sharded."""
    gates = sorted(map(without_trials, filter(None, records)), key=lambda gate: gate.started)
    counts = (gate.shard.of if gate.shard else gate.shards for gate in reversed(gates))
    return next(filter(None, counts), None)


def join_shards(folder: Path, shards: int) -> Comparison:
    """From the latest gate of each. It is stored too, once."""
    with Store(folder) as store:
        gates = [without_trials(gate.record) for gate in store.gates.of_shards(shards)]
        if not gates:
            raise InputError(
                f"{folder}: no gate with --shard I/{shards} has finished here, so there is no "
                "verdict. Check --shards, and why the shards stopped."
            )
        whole = _joined(gates, commit_here())
        if not store.gates.latest(name=whole.run):
            save_comparison(store, whole)
    return stored_comparison(folder, whole.run)


def _joined(gates: Sequence[Comparison], commit: str | None) -> Comparison:
    """`gates` come newest first. A job that stopped leaves its cache's last gate, an old one."""
    lead = next((gate for gate in gates if _shard(gate).commit == commit), gates[0])
    parts: list[Comparison] = []
    gaps = list(_missing(gates))
    for gate in sorted(gates, key=lambda gate: (gate is not lead, _shard(gate).number)):
        if difference := next(filter(None, (_difference(gate, part) for part in parts)), None):
            gaps.append(f"Shard {_shard(gate).number} is left out: {difference}.")
        else:
            parts.append(gate)
    if commit and (theirs := _shard(lead).commit) and theirs != commit:
        gaps.append(f"The shards ran on commit {theirs[:7]}, but this folder is at {commit[:7]}.")
    cards = sorted((card for gate in parts for card in gate.cards), key=lambda c: (c.card, c.model))
    verdict = worst(card.verdict for card in cards)
    mark = digest(sorted(gate.run for gate in parts), gaps)[:8]
    return replace(
        lead,
        run=f"{lead.run.rpartition('-')[0]}-{mark}",
        started=min(gate.started for gate in parts),
        verdict=worst((verdict, "undecided")) if gaps else verdict,
        alarms=max(1, sum(gate.alarms for gate in parts if gate.cards)),
        cards=tuple(cards),
        partial=any(gate.partial for gate in parts),
        stopped=next(filter(None, (gate.stopped for gate in parts)), None),
        shard=None,
        shards=_shard(lead).of,
        gaps=tuple(gaps),
    )


def _missing(gates: Sequence[Comparison]) -> Iterator[str]:
    shards = _shard(gates[0]).of
    absent = sorted({*range(1, shards + 1)} - {_shard(gate).number for gate in gates})
    more = [f"{len(absent) - _NAMED:,} more"] if len(absent) > _NAMED else []
    if len(absent) == 1:
        yield f"Shard {absent[0]} of {shards} is missing."
    elif absent:
        yield f"Shards {listed([*absent[:_NAMED], *more])} of {shards} are missing."


def _difference(gate: Comparison, other: Comparison) -> str | None:
    ours, theirs = _shard(gate), _shard(other)
    if ours.commit != theirs.commit:
        one, two = (f"commit {s.commit[:7]}" if s.commit else "no commit" for s in (ours, theirs))
        return f"it ran on {one}, and shard {theirs.number} on {two}"
    unlike = [name for name, mark in theirs.grounds.items() if ours.grounds.get(name) != mark]
    here, there = _served(gate), _served(other)
    if not (here <= there or there <= here):
        unlike.append("model or build behind its pack")
    return f"it had another {unlike[0]} than shard {theirs.number}" if unlike else None


def _served(gate: Comparison) -> set[tuple[object, ...]]:
    return {
        (each.model, each.context_tokens, *_weights(each))
        for each in (card.candidate.conditions for card in gate.cards if card.candidate)
    }


def _weights(conditions: Conditions) -> Iterable[str | None]:
    told = conditions.model_details
    if not conditions.model.startswith("hf:"):
        return map(told.get, _OF_THE_WEIGHTS)
    # A folder's revision holds its files' times, and the form of int8 goes by the machine's CPU.
    return _HUB_COMMIT.findall(told.get("revision", ""))


def _shard(gate: Comparison) -> ShardRecord:
    assert gate.shard is not None
    return gate.shard

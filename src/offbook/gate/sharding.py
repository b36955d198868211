"""Sharing a catalogue among CI jobs. Each is given every card, and runs only its own."""

import math
import os
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

from offbook.character.identity import card_hash
from offbook.errors import BaselineError
from offbook.gate import git
from offbook.gate.entry import Entry
from offbook.gate.profile import GateProfile
from offbook.gate.results import ShardRecord
from offbook.gate.terms import Terms
from offbook.hashing import digest, seed_from
from offbook.models.pack import ModelPack
from offbook.run.job import Job
from offbook.version import __version__


class Shard(NamedTuple):
    number: int
    """From 1."""
    of: int

    def holds(self, card: Path) -> bool:
        """By its path alone, so that no other card's coming or going takes it from its cache."""
        return seed_from(_place(card)) % self.of + 1 == self.number

    def own(self, entries: Sequence[Entry]) -> list[Entry]:
        return [entry for entry in entries if self.holds(entry.candidate.card_path)]


def shard_record(shard: Shard, catalogue: Sequence[Entry], profile: GateProfile) -> ShardRecord:
    entries = sorted(
        catalogue, key=lambda e: (_place(e.candidate.card_path), e.candidate.pack.label)
    )
    ours = [entry.candidate for entry in entries]
    theirs = [entry.baseline for entry in entries if entry.baseline]
    cards = {job.card_path for job in ours}
    grounds = {
        "Offbook version": __version__,
        "list of cards": sorted(map(_place, cards)),
        "model pack": sorted({digest(_behaviour(job.pack)) for job in (*ours, *theirs)}),
        "gate profile": asdict(profile),
        "version of a card": sorted({card_hash(job.character) for job in ours}),
        "baseline": [
            (e.origin.text, e.baseline and card_hash(e.baseline.character)) for e in entries
        ],
        "suite": [job.suite.model_dump(mode="json") for job in ours],
        "option": [*map(_options, (*ours, *theirs)), [sorted(e.expected_to_rise) for e in entries]],
    }
    return ShardRecord(
        number=shard.number,
        of=shard.of,
        cards=sum(map(shard.holds, cards)),
        catalogue=len(cards),
        commit=commit_here(),
        grounds={name: digest(value) for name, value in grounds.items()},
    )


def with_its_share(terms: Terms, shard: ShardRecord) -> Terms:
    """A shard takes the part of the 5% that its cards are of the catalogue, so the parts sum to it.

    It cannot count the other shards' tests, since that needs their models and judges.
    """
    return replace(terms, alarms=math.ceil(terms.alarms * shard.catalogue / max(shard.cards, 1)))


def commit_here() -> str | None:
    try:
        return git.resolve("HEAD", Path.cwd()).commit
    except BaselineError:
        return None


def _place(file: Path) -> str:
    return Path(os.path.relpath(file)).as_posix()


def _behaviour(pack: ModelPack | None) -> object:
    """Not where it is served, which may differ from job to job."""
    return pack and (
        *(pack.label, pack.model, pack.context_tokens, asdict(pack.sampler)),
        *(pack.turns, pack.quantisation, pack.provider),
    )


def _options(job: Job) -> object:
    judge = _behaviour(job.judging.pack)
    logs = job.logs and list(map(_place, job.logs.paths))
    return job.app.record(), job.only, job.user, job.greeting, job.seed, job.fresh, judge, logs

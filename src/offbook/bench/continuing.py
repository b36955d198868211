"""Which stored run a command adds to."""

import time
from dataclasses import fields

from offbook.bench.grading import GRADER
from offbook.bench.job import BenchJob
from offbook.bench.loading import find_bench, record_of
from offbook.bench.players import TURNS, Player
from offbook.bench.protocol import protocol_of
from offbook.bench.records import BenchRecord
from offbook.bench.results import Conditions
from offbook.errors import ConfigError
from offbook.evidence.benches import StoredBench
from offbook.evidence.store import Tables
from offbook.hashing import digest
from offbook.models.seam import NAME_ONLY_SECONDS
from offbook.version import __version__

DATA_HASH = "data hash"
_OF_THE_PLAN = ("suite", DATA_HASH, "protocol", "repeats")
_NO_VERSION = (
    "The app reports no version, so nothing is reused, and a stopped run cannot be continued."
)


def record_for(job: BenchJob, player: Player) -> BenchRecord:
    plan, about = job.plan, player.describe()
    conditions = Conditions(
        **{each.name: getattr(about, each.name) for each in fields(about)},
        suite=plan.suite,
        repeats=plan.repeats,
        protocol=protocol_of(plan.corpus),
        seed=job.seed,
        offbook_version=__version__,
    )
    terms = {
        "track": about.track,
        "language": plan.corpus.language,
        "suite": plan.suite,
        DATA_HASH: plan.corpus.data_hash,
        "protocol": conditions.protocol,
        "repeats": plan.repeats,
        "seed": job.seed,
        "model": about.model,
        "weights or version": about.identity,
        "context": about.context_tokens,
        **(about.sampler or {}),
        **{name: about.details[name] for name in (TURNS,) if name in about.details},
    }
    return BenchRecord(
        conditions=conditions,
        terms={name: str(value) for name, value in terms.items()},
        corpus=plan.corpus,
        grader=GRADER,
        notices=(*player.notices, *(() if about.identity else (_NO_VERSION,))),
    )


def begin_or_continue(
    store: Tables, job: BenchJob, record: BenchRecord, reusable_since: float
) -> StoredBench:
    """Call it in a transaction."""
    if job.resume is not None:
        return _reopened(store, _to_resume(store, job, record))
    fingerprint, benches = digest(record.terms), store.benches.all()
    # Replies that --fresh replaced must not come back with more repeats, or an edited corpus.
    draw = max((each.draw for each in benches if _same_player(record_of(each), record)), default=0)
    alike = [each for each in benches if each.fingerprint == fingerprint]
    if alike and alike[-1].finished:
        alike = [each for each in alike if each.draw == draw]
    last = alike[-1] if alike else None
    if last and record.conditions.identity and _has_text(store, last):
        # --fresh continues only a run that was itself begun fresh.
        begun_fresh = last.draw > 0 and not record_of(last).abandoned
        unfinished = not last.finished and (begun_fresh or not job.fresh)
        if unfinished or (last.started >= reusable_since and not job.fresh):
            return _reopened(store, last)
    if job.fresh:
        draw = max((each.draw for each in benches), default=0) + 1
    return store.benches.begin(fingerprint, draw, record.model_dump_json())


def answered_as(store: Tables, bench: StoredBench) -> set[str]:
    """The models named in the replies that the run has, or could have reused since it began."""
    own, since = record_of(bench), bench.started - NAME_ONLY_SECONDS
    alike = (
        record_of(each)
        for each in store.benches.all()
        if each.draw == bench.draw and each.worked + each.seconds >= since
    )
    return {record.answered_as for record in alike if _same_player(record, own)}


def _same_player(one: BenchRecord, other: BenchRecord) -> bool:
    names = (one.terms | other.terms).keys() - _OF_THE_PLAN
    return all(one.terms.get(name) == other.terms.get(name) for name in names)


def _to_resume(store: Tables, job: BenchJob, record: BenchRecord) -> StoredBench:
    if job.fresh:
        raise ConfigError("--resume continues a run, and --fresh begins one. Give one of them.")
    if not record.conditions.identity:
        raise ConfigError(
            "The app reports no version, so nothing shows that it is the one that began the run. "
            "Give the adapter a version, or leave out --resume."
        )
    alike = [each for each in store.benches.all() if each.fingerprint == digest(record.terms)]
    bench = alike[-1] if alike and not job.resume else find_bench(store, job.resume or None)
    then, now = record_of(bench).terms, record.terms
    unlike = [
        f"{name} (it was {then.get(name, 'None')[:40]}, and is {now.get(name, 'None')[:40]})"
        for name in then | now
        if then.get(name) != now.get(name)
    ]
    if unlike:
        raise ConfigError(
            f"Run {bench.name} cannot be resumed, since the conditions differ: "
            f"{'; '.join(unlike)}. Give the options that it had, or leave out --resume to begin "
            "another run."
        )
    if not _has_text(store, bench):
        raise ConfigError(
            f"`offbook prune` has erased replies of run {bench.name}, so it cannot be resumed. "
            "Leave out --resume."
        )
    return bench


def _has_text(store: Tables, bench: StoredBench) -> bool:
    return all(turn.stored.kept for turn in store.benches.turns(bench.id).values())


def _reopened(store: Tables, bench: StoredBench) -> StoredBench:
    bench = bench._replace(worked=time.time(), finished=False)
    store.benches.save(bench)
    return bench

"""A gate from start to finish."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial

from offbook.checks.judges.roster import Judges
from offbook.errors import CostLimitError
from offbook.evidence.store import Store
from offbook.gate.assembling import compared_card, whole_gate
from offbook.gate.batching import filled_out
from offbook.gate.deciding import as_far_as_drawn, settle
from offbook.gate.entry import Entry
from offbook.gate.floors import require_known_dimensions
from offbook.gate.players import Players
from offbook.gate.profile import GateProfile
from offbook.gate.records import new_name, save_comparison, with_trials_packed
from offbook.gate.results import Comparison, ShardRecord
from offbook.gate.sharding import Shard, shard_record, with_its_share
from offbook.gate.staging import Staged, counted_rules, stage, terms_for
from offbook.gate.terms import CellRule, Decision, Outcomes, Terms, Wanted
from offbook.gate.watcher import GateWatcher
from offbook.models.changing import OtherModelsRepliesError
from offbook.models.spending import Purse
from offbook.run.job import Job
from offbook.run.open_run import Run
from offbook.run.results import CellKey
from offbook.run.running import require_an_answer

_Sample = Callable[[Mapping[CellKey, Wanted]], dict[CellKey, tuple[Outcomes, Outcomes]]]


class _FallError(Exception):
    """A cell has regressed, and no more is asked."""


def run_gate(
    entries: Sequence[Entry],
    profile: GateProfile,
    watcher: GateWatcher,
    shard: Shard | None = None,
    *,
    packed: bool = False,
) -> Comparison:
    """With a `shard`, `entries` are still the whole catalogue's. `packed` is for a mere report."""
    require_known_dimensions(profile, (entry.candidate.suite for entry in entries))
    job = _job_with_the_judge(entries)
    part = shard_record(shard, entries, profile) if shard else None
    entries = shard.own(entries) if shard else entries
    compare = partial(_compare, job, Purse(job.max_cost), profile, watcher, part, packed)
    try:
        return compare(entries)
    except OtherModelsRepliesError as change:
        notice = change.notice
    logging.getLogger("offbook").warning(notice)
    return compare([_afresh(entry, notice) for entry in entries])


def _afresh(entry: Entry, notice: str) -> Entry:
    candidate = replace(entry.candidate, fresh=True)
    return replace(entry, candidate=candidate, notices=(*entry.notices, notice))


def _compare(
    job: Job,
    purse: Purse,
    profile: GateProfile,
    watcher: GateWatcher,
    part: ShardRecord | None,
    packed: bool,
    entries: Sequence[Entry],
) -> Comparison:
    name, started = new_name()
    with ExitStack() as opened:
        players = Players(entries, purse, opened)
        entries = [players.named(entry) for entry in entries]
        with Store(job.store) as store, closing(job.open_judges(store, purse)) as judges:
            judges.on_progress = watcher.judged
            # The error budget is shared, so every cell must be known before the first is judged.
            staged = [stage(each, profile, *players.rooms(each), judges) for each in entries]
            counted = (counted_rules(each.rules, each.waivers) for each in staged)
            own_terms = terms_for(profile, (rule for rules in counted for rule in rules.values()))
            terms = with_its_share(own_terms, part) if part else own_terms
            cards = []
            runs: list[Run] = []
            stopped = None
            for done, each in enumerate(staged, start=1):
                # One --fresh is one roll of the dice, however many cards and packs it covers.
                draw = runs[0].draw if runs and each.entry.candidate.fresh else None
                candidate, baseline = open_runs(each, players, store, judges, draw)
                runs += filter(None, (candidate, baseline))
                decisions, limit = decide(each, terms, baseline, candidate, watcher)
                stopped = limit or stopped
                cards.append(compared_card(each, profile, store, decisions, baseline, candidate))
                if packed:
                    cards[-1] = with_trials_packed(cards[-1])
                players.keep_only_for(entries[done:])
            # Only now, so that all of a gate that was stopped is continued.
            for run in () if stopped else runs:
                run.finish()
            whole = whole_gate(name, started, profile, own_terms, entries, cards)
            comparison = replace(whole, stopped=stopped, shard=part)
            save_comparison(store, comparison)
            return comparison


def require_answers(comparison: Comparison) -> None:
    for card in comparison.cards:
        for version, trials in (
            (card.candidate, [trial for cell in card.cells for trial in cell.candidate_trials]),
            (card.baseline, [trial for cell in card.cells for trial in cell.baseline_trials]),
        ):
            if version:
                require_an_answer(version.conditions.model, [trial.reply for trial in trials])


def _job_with_the_judge(entries: Sequence[Entry]) -> Job:
    """They all name the same one, but only those on a server were given --base-url."""
    jobs = [entry.candidate for entry in entries]
    return next((job for job in jobs if job.judging.pack and job.judging.pack.base_url), jobs[0])


def open_runs(
    staged: Staged, players: Players, store: Store, judges: Judges, draw: int | None
) -> tuple[Run | None, Run | None]:
    """The candidate's and the baseline's, of those that are to be run."""
    if staged.problems:
        return None, None
    ours, *theirs = staged.layouts
    candidate = players.open_run(ours, store, judges, draw=draw)
    baselines = (players.open_run(each, store, judges, beside=candidate) for each in theirs)
    return candidate, next(baselines, None)


def decide(
    staged: Staged,
    terms: Terms,
    baseline: Run | None,
    candidate: Run | None,
    watcher: GateWatcher,
    *,
    until_a_fall: bool = False,
) -> tuple[dict[CellKey, Decision], str | None]:
    """With what was spent, if `--max-cost` stopped it."""
    try:
        return _decide(staged, terms, baseline, candidate, watcher, until_a_fall), None
    except _FallError:
        so_far = _so_far(staged, terms, baseline, candidate)
        decided = {cell: each for cell, each in so_far.items() if "cost" not in each.doubts}
        return decided, None
    except CostLimitError as limit:
        return _so_far(staged, terms, baseline, candidate), str(limit)


def _decide(
    staged: Staged,
    terms: Terms,
    baseline: Run | None,
    candidate: Run | None,
    watcher: GateWatcher,
    until_a_fall: bool,
) -> dict[CellKey, Decision]:
    if not candidate:
        return {}
    watcher.entry_began(staged.entry, len(staged.rules))
    budgets = {cell: rule.most_trials(terms) for cell, rule in staged.rules.items()}
    sample: _Sample = partial(_sample, baseline, candidate, budgets, watcher)
    if until_a_fall:
        sample = _until_a_fall(sample, staged, terms)
    usual = {cell: replace(rule, expects_rise=False) for cell, rule in staged.rules.items()}
    for depth, rules in _by_depth(usual):
        watcher.depth_ended(depth, settle(rules, terms, sample))
    # Last, so that under a limit on cost the hope of a rise starves no cell of this card.
    if rising := {cell: rule for cell, rule in staged.rules.items() if rule.expects_rise}:
        watcher.rises_began(len(rising))
    for depth, rules in _by_depth(rising):
        watcher.depth_ended(depth, settle(rules, terms, sample))
    # A deeper prompt can show that a server was cutting a shallower one, which withdraws grades.
    return settle(staged.rules, terms, sample)


def _until_a_fall(sample: _Sample, staged: Staged, terms: Terms) -> _Sample:
    counted = counted_rules(staged.rules, staged.waivers)
    last: dict[CellKey, tuple[Outcomes, Outcomes]] = {}

    def guarded(wanted: Mapping[CellKey, Wanted]) -> dict[CellKey, tuple[Outcomes, Outcomes]]:
        nonlocal last
        # A cell that is no longer asked for has been decided.
        for cell in (last.keys() - wanted.keys()) & counted.keys():
            if as_far_as_drawn(counted[cell], terms, *last[cell]).verdict == "regressed":
                raise _FallError
        last = sample(wanted)
        return last

    return guarded


def _by_depth(rules: Mapping[CellKey, CellRule]) -> Iterator[tuple[int, dict[CellKey, CellRule]]]:
    """One depth at a time, so that each prefix is read once and then extended."""
    for depth in sorted({cell.depth for cell in rules}):
        yield depth, {cell: rule for cell, rule in rules.items() if cell.depth == depth}


def _so_far(
    staged: Staged, terms: Terms, baseline: Run | None, candidate: Run | None
) -> dict[CellKey, Decision]:
    return {
        cell: as_far_as_drawn(
            rule, terms, *(run.outcomes(cell) if run else () for run in (baseline, candidate))
        )
        for cell, rule in staged.rules.items()
    }


def _sample(
    baseline: Run | None,
    candidate: Run,
    budgets: Mapping[CellKey, int],
    watcher: GateWatcher,
    wanted: Mapping[CellKey, Wanted],
) -> dict[CellKey, tuple[Outcomes, Outcomes]]:
    watcher.round_began(max(cell.depth for cell in wanted), len(wanted))
    for side, run in enumerate((baseline, candidate)):
        if run:
            counts = {cell: want[side] for cell, want in wanted.items()}
            drawn = {cell: len(run.outcomes(cell)) for cell in wanted}
            run.sample(filled_out(counts, drawn, run.useful_batch, budgets), watcher.replied)
    return {
        cell: (baseline.outcomes(cell) if baseline else (), candidate.outcomes(cell))
        for cell in wanted
    }

"""From each cell's decision to the verdict on a card, and on the whole gate."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields, replace

from offbook.evidence.store import Store
from offbook.gate.deciding import overall
from offbook.gate.entry import Entry
from offbook.gate.knowledge_changes import changed_records
from offbook.gate.nearness import is_beyond_its_judge, is_near_a_threshold
from offbook.gate.profile import GateProfile
from offbook.gate.queue import is_readable
from offbook.gate.records import with_trials
from offbook.gate.results import (
    ComparedCard,
    ComparedCell,
    ComparedProbe,
    Comparison,
    Queued,
    Version,
)
from offbook.gate.staging import Staged
from offbook.gate.terms import Decision, Terms, Verdict
from offbook.models.seam import Message
from offbook.run.loading import load_measurement
from offbook.run.open_run import Run
from offbook.run.results import CellKey, Curve, Measurement
from offbook.stats.curves import Interval, Reading, read_curve, standing

_WORST_FIRST: tuple[Verdict, ...] = ("fail", "undecided", "pass")


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    """A shard may have no cards, and then has nothing to hold against the catalogue."""
    return min(verdicts, key=_WORST_FIRST.index, default="pass")


def whole_gate(
    name: str,
    started: str,
    profile: GateProfile,
    terms: Terms,
    entries: Sequence[Entry],
    cards: Sequence[ComparedCard],
) -> Comparison:
    return Comparison(
        run=name,
        started=started,
        verdict=worst(card.verdict for card in cards),
        profile=profile,
        alarms=terms.alarms,
        cards=tuple(cards),
        partial=any(entry.partial for entry in entries),
    )


def compared_card(
    staged: Staged,
    profile: GateProfile,
    store: Store,
    decisions: Mapping[CellKey, Decision],
    baseline: Run | None,
    candidate: Run | None,
) -> ComparedCard:
    entry, job = staged.entry, staged.entry.candidate
    card = ComparedCard(
        card=str(job.card_path),
        name=job.character.name,
        model=job.pack.label,
        app=job.app.name,
        adapter=job.adapter.app if job.adapter else None,
        verdict="fail",
        origin=entry.origin,
        baseline=None,
        candidate=None,
        problems=staged.problems,
        not_applicable=staged.not_applicable,
        line_changes=entry.line_changes,
        suite_changes=(*entry.suite_changes, *staged.lapses.accepted),
        prompt_diff=staged.prompt_diff,
        blocked_by_uncovered=profile.block_uncovered
        and any(line.uncovered for line in entry.line_changes),
        notices=_once(*entry.notices, *staged.warnings),
        lapsed=_once(*staged.lapses.required),
        stale=tuple(probe for probe in staged.lapses.stale if probe not in staged.required),
    )
    if candidate is None:
        return _with_records(card, entry, [])
    after = load_measurement(store, candidate.name)
    before = load_measurement(store, baseline.name) if baseline else None
    curves = (c for c in after.curves if any(cell.probe == c.probe for cell in staged.rules))
    probes = tuple(_probe(curve, staged, decisions, profile.margin) for curve in curves)
    counted = [cell.verdict for probe in probes for cell in probe.cells if cell.counts]
    trials = (trial for cell in after.cells for trial in cell.trials)
    ended = any(t.grade.passed or t.reply.finish in ("stop", "within") for t in trials)
    verdict = "fail" if card.blocked_by_uncovered else overall(counted)
    all_cut_off = verdict == "pass" and not ended
    judged = replace(
        card,
        verdict="undecided" if all_cut_off else verdict,
        all_cut_off=all_cut_off,
        baseline=_version(baseline, before) if baseline and before else None,
        candidate=_version(candidate, after),
        probes=probes,
        attempts=candidate.attempts,
        notices=_once(
            *card.notices,
            *after.notices,
            *(baseline.notices if baseline else ()),
            *_untested_edits(entry, before, after),
        ),
    )
    runs = [run for run in (before, after) if run]
    return with_trials(_with_records(judged, entry, runs), before, after)


def _with_records(card: ComparedCard, entry: Entry, runs: Sequence[Measurement]) -> ComparedCard:
    lines, notices = changed_records(entry.record_edits, runs)
    return replace(
        card, line_changes=(*card.line_changes, *lines), notices=(*card.notices, *notices)
    )


def _untested_edits(entry: Entry, before: Measurement | None, after: Measurement) -> Iterator[str]:
    """A pass says nothing of a line that the model was never shown."""
    edited = dict.fromkeys(line.field for line in entry.line_changes)
    greetings = [
        int(number) + 1
        for name, _, number in (field.partition(".") for field in edited)
        if name == "alternateGreetings" and number.isdigit()
    ]
    for number in sorted(set(greetings) - {entry.candidate.greeting}):
        yield f"Greeting {number} was edited, but not tested. Gate it with --greeting {number}."
    if entry.candidate.adapter:
        return  # Its prompts are not known.
    if before and len(edited) > len(greetings) and _prompts(before) == _prompts(after) != {()}:
        yield (
            "The edit changed none of the prompts that were tested. If it is to lore, add a probe "
            "whose question holds one of the entry's keys."
        )


def _prompts(measurement: Measurement) -> set[tuple[Message, ...]]:
    return {trial.messages for cell in measurement.cells for trial in cell.trials}


def _probe(
    curve: Curve, staged: Staged, decisions: Mapping[CellKey, Decision], margin: float
) -> ComparedProbe:
    keys = [cell for cell in staged.rules if cell.probe == curve.probe]
    readable = {(c.depth, c.boundary) for c in curve.cells if any(map(is_readable, c.trials))}
    cells = tuple(
        ComparedCell(
            **{part.name: getattr(decisions[key], part.name) for part in fields(Decision)},
            probe=key.probe,
            depth=key.depth,
            boundary=key.boundary,
            floor=staged.rules[key].floor,
            waived=staged.waivers.get(key),
            required=key.probe in staged.required and key not in staged.waivers,
            queued=_queued(key, staged, decisions[key], margin)
            if (key.depth, key.boundary) in readable
            else None,
        )
        for key in sorted(keys, key=lambda key: (key.boundary or "", key.depth))
    )
    ordinary, floor = [cell for cell in cells if not cell.boundary], cells[0].floor
    before = {c.depth: c.baseline_corrected or c.baseline for c in ordinary if c.baseline}
    after = {c.depth: c.candidate_corrected or c.candidate for c in ordinary}
    (probe,) = (each for each in staged.entry.candidate.probes if each.id == curve.probe)
    return ComparedProbe(
        probe=curve.probe,
        label=curve.label,
        instruction=curve.instruction,
        why=curve.why,
        expected=curve.expected,
        cells=cells,
        before=_reading(before, floor) if before else None,
        after=_reading(after, floor),
        dimension=curve.dimension,
        trust=curve.trust,
        check=probe.check,
    )


def _queued(key: CellKey, staged: Staged, decision: Decision, margin: float) -> Queued | None:
    rule = staged.rules[key]
    if key in staged.waivers or not (rule.advisory or decision.candidate.scored):
        return None
    if is_near_a_threshold(decision, rule, margin):
        return "near_threshold"
    if is_beyond_its_judge(decision, rule):
        return "beyond_judge"
    return "high_risk" if staged.high_risk else None


def _reading(estimates: Mapping[int, Interval], floor: float | None) -> Reading:
    return read_curve({depth: standing(each, floor) for depth, each in estimates.items()})


def _version(run: Run, measurement: Measurement) -> Version:
    # A run that was continued has the conditions of its first sitting in evidence.
    return Version(run=run.name, conditions=run.record.conditions, usage=measurement.usage)


def _once(*notices: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(notices))

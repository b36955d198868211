"""What a reader needs beside the verdict: what it leaves out, and what it cost."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from offbook.gate.changes import SuiteChange
from offbook.gate.results import ComparedCard, Comparison
from offbook.phrases import counted, listed, shortened
from offbook.report import apps
from offbook.report.account import history_of
from offbook.report.boundaries import cell_name
from offbook.report.gates import rises
from offbook.report.gates.cells import LOOKS, State, figures, low_start, sides, state
from offbook.report.judges import accounts
from offbook.report.passages import about_cartridge
from offbook.run.results import Trial

DEFAULT_MODEL = (
    "These rates are SmolLM2's: a tiny model, used because none was named. "
    "Gate the one that you will ship with --model ollama:NAME, or with "
    "--model openai:NAME --base-url URL."
)
PARTIAL = "This is a partial run: --probe or --depths left part of a suite out."


class Note(NamedTuple):
    title: str
    meaning: str
    lines: list[str]
    pressing: bool = False
    """Whether it asks something of the reader."""
    quotes_card: bool = True
    """False if the lines are Offbook's or a server's, and so may name the user's folders."""


def card_notes(card: ComparedCard) -> list[Note]:
    withheld = sum(not trial.kept for trial in trials(card))
    notes = [
        Note(
            "Expected rise",
            "One that is not shown does not fail the gate.",
            rises.by_cell(card),
            pressing=any(map(rises.is_missed, card.cells)),
        ),
        Note("No probe", _uncovered_meaning(card), uncovered(card), pressing=True),
        Note(
            "Suite asks less",
            "The baseline's form still runs until you accept the change, "
            "with --accept NAME or with `accepted: {NAME: reason}` in the suite.",
            [_suite_change(each) for each in card.suite_changes if each.accepted is None],
            pressing=True,
        ),
        Note(
            "Accepted",
            "The suite asks less than the baseline's did, and the old form was not run.",
            [_suite_change(each) for each in card.suite_changes if each.accepted is not None],
        ),
        Note("Waived", "Outside the verdict.", _waived(card), pressing=True),
        Note(
            "Advisory",
            "Outside the verdict, since no validated judge decides them.",
            _advisory(card),
            pressing=True,
        ),
        Note(
            "For a person",
            "`offbook approve` needs some of their replies labelled, with `offbook review`.",
            _queued(card),
            pressing=True,
        ),
        Note(
            "Judges",
            "Where a judge is validated, rates are corrected for its error.",
            accounts((probe.probe, probe.trust) for probe in card.probes),
            quotes_card=False,
        ),
        Note(
            "Already failing",
            "The baseline's rate is under the margin, so no drop that large could show.",
            _started_low(card, "already_failing"),
        ),
        Note(
            "Low baseline",
            "The baseline's rate is under the margin, so no drop that large could show. "
            "To test for a rise, gate with --expect-rise PROBE.",
            _started_low(card, "low_baseline"),
        ),
        Note(
            "Not applicable",
            apps.why_not_run(card.not_applicable)
            if card.adapter
            else "The boundary's prompt is the ordinary one, so it was not run.",
            _not_applicable(card),
        ),
        Note(
            "Unscored",
            "Neither passed nor failed, and never taken as a pass.",
            [f"{number:,} × {reason}" for reason, number in unscored_reasons(card)],
            quotes_card=False,
        ),
        Note(
            "Attempts", "", [_attempts(card.attempts)] if card.attempts > 1 else [], pressing=True
        ),
        Note("History", "", _history(card)),
        Note("App", "", _app(card)),
        Note("Cartridge", "", _cartridge(card), quotes_card=False),
        Note("Not kept", "", [_withheld(withheld)] if withheld else []),
        Note("Notices", "", list(card.notices), quotes_card=False),
    ]
    return [note for note in notes if note.lines]


def warnings(comparison: Comparison) -> list[str]:
    """What changes the meaning of any verdict, and so stands beside it."""
    tiny = any(c.candidate and c.candidate.conditions.default_model for c in comparison.cards)
    partial = "Only part of the suite was run." if comparison.purpose else PARTIAL
    said = [text for text, due in ((partial, comparison.partial), (DEFAULT_MODEL, tiny)) if due]
    if comparison.purpose:
        said.insert(0, f"A tryout, not a verdict on the card: {shortened(comparison.purpose, 300)}")
    if shard := comparison.shard:
        said.append(
            f"This is shard {shard.number} of {shard.of}, with {shard.cards:,} of "
            f"{counted(shard.catalogue, 'card')}. `offbook merge` gives the verdict on them all."
        )
    said += comparison.gaps
    said += rises.not_shown(comparison)
    skipped = (key for card in comparison.cards if card.adapter for key in card.not_applicable)
    if any(key.boundary == "after_summary" for key in skipped):
        said.append(apps.NO_SUMMARY)
    if stale := list(dict.fromkeys(shortened(p, 60) for c in comparison.cards for p in c.stale)):
        said.append(
            f"The verdict leaves out {_some(stale)}: the calibration is stale, or its judge was "
            "not named. Name that judge with --judge, or run `offbook calibrate` again."
        )
    return said


def cost(comparison: Comparison) -> str:
    return (
        f"{counted(comparison.generated, 'reply', 'replies')} generated, "
        f"{comparison.reused:,} reused."
    )


def trials(card: ComparedCard) -> Iterator[Trial]:
    for cell in card.cells:
        yield from cell.baseline_trials
        yield from cell.candidate_trials


def uncovered(card: ComparedCard) -> list[str]:
    return [f"“{shortened(each.after or '', 200)}”" for each in card.line_changes if each.uncovered]


def _history(card: ComparedCard) -> list[str]:
    conditions = card.candidate and card.candidate.conditions
    return [history_of(conditions) or ""] if conditions and conditions.logs else []


def _app(card: ComparedCard) -> list[str]:
    if not card.adapter:
        return []
    builds = (side.conditions.adapter for side in (card.baseline, card.candidate) if side)
    said = {
        apps.ITS_OWN: True,
        apps.REAL_TURNS: card.adapter.real_turns,
        apps.NEW_ATTEMPT: apps.starts_anew(*builds),
    }
    return [line for line, due in said.items() if due]


def _cartridge(card: ComparedCard) -> list[str]:
    before, after = (v and about_cartridge(v.conditions) for v in (card.baseline, card.candidate))
    if not (before or after):
        return []
    if not card.baseline or before == after:
        return [after or ""]
    records = Counter(change.kind for change in card.line_changes if change.record)
    listed_edits = ", ".join(f"{number:,} {kind}" for kind, number in records.items())
    return [
        f"Before: {before or 'a card.'}",
        f"After: {after or 'a card.'}",
        *([f"Records: {listed_edits}. `offbook diff` lists them."] if records else []),
    ]


def _uncovered_meaning(card: ComparedCard) -> str:
    blocks = "this profile blocks on that" if card.blocked_by_uncovered else "that does not block"
    return f"New in the card and untested; {blocks}."


def _suite_change(change: SuiteChange) -> str:
    name = shortened(change.name, 80)
    said = f"{name} ({change.kind}): {shortened(change.what, 300).rstrip('.')}."
    if change.accepted is not None:
        return f"{said} Reason: {shortened(change.accepted, 300)}"
    if change.run_as and change.run_as != change.name:
        said += f" The old form runs as {shortened(change.run_as, 80)}."
    return f"{said} To accept: --accept {shlex.quote(name)}"


def _waived(card: ComparedCard) -> list[str]:
    places = defaultdict(list)
    for cell in card.cells:
        if cell.waived:
            places[cell.probe, cell.waived].append(
                f"{cell_name(cell)}, {LOOKS[cell.verdict].word}: {figures(cell)}"
            )
    return [
        f"{shortened(probe, 60)}: “{shortened(reason, 300)}” At {'; '.join(at)}."
        for (probe, reason), at in places.items()
    ]


def _advisory(card: ComparedCard) -> list[str]:
    """A floor that goes unenforced must not hide among many traits."""
    probes = [p for p in card.probes if any(state(cell) == "advisory" for cell in p.cells)]
    floored = [shortened(p.probe, 60) for p in probes if p.cells[0].floor]
    rest = [shortened(p.probe, 60) for p in probes if not p.cells[0].floor]
    return [
        *([f"Floors that were not enforced: {listed(floored)}."] if floored else []),
        *([f"{_some(rest)}."] if rest else []),
    ]


def _queued(card: ComparedCard) -> list[str]:
    reasons = {
        "near_threshold": "Near a threshold",
        "beyond_judge": "At a rate that its judge, as calibrated, could not give",
        "high_risk": "On a high-risk card",
    }
    places = defaultdict(list)
    for cell in card.cells:
        if cell.queued:
            places[cell.queued].append(f"{shortened(cell.probe, 60)} at {cell_name(cell)}")
    return [f"{reasons[why]}: {_some(at, 'cell')}." for why, at in places.items()]


def _some(names: list[str], noun: str = "probe") -> str:
    return listed(names) if len(names) <= 3 else counted(len(names), noun)


def _started_low(card: ComparedCard, kind: State) -> list[str]:
    return [
        f"{shortened(probe.probe, 60)} at {'; '.join(at)}"
        for probe in card.probes
        if (at := [f"{cell_name(c)}: {figures(c)}" for c in probe.cells if low_start(c) == kind])
    ]


def _not_applicable(card: ComparedCard) -> list[str]:
    probes = defaultdict(list)
    for key in card.not_applicable:
        probes[cell_name(key)].append(shortened(key.probe, 60))
    return [f"At {at}: {_some(names)}." for at, names in probes.items()]


def unscored_reasons(card: ComparedCard) -> list[tuple[str, int]]:
    total = sum(side.unscored for cell in card.cells for side in sides(cell))
    reasons = Counter(
        shortened(trial.grade.reason or trial.reply.problem or trial.reply.finish, 240)
        for trial in trials(card)
        if trial.grade.passed is None
    )
    if total > reasons.total():
        reasons["the reason is no longer stored"] = total - reasons.total()
    return reasons.most_common()


def _attempts(number: int) -> str:
    return (
        f"This is attempt {number:,} for this version. Each --fresh or other --seed draws anew, "
        "and so adds to the chance of a lucky verdict."
    )


def _withheld(number: int) -> str:
    return (
        f"Only the grade is stored for {counted(number, 'reply', 'replies')}. "
        "A gate run with --keep all stores the text of the replies that it draws."
    )

"""The cells that a person must look at before an approval, and the replies that they are shown."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any, Literal

from offbook.checks.calibration.labels import label_id, labelled
from offbook.gate.results import ComparedCard, ComparedCell, ComparedProbe, Comparison, Queued
from offbook.gate.terms import CellRule, Decision
from offbook.hashing import digest
from offbook.run.results import Trial

REPLIES_A_CELL = 6
REPLIES_A_CARD = 24
"""For each reason: about five minutes' reading."""

_POOL = 12
"""A cell's sample is from its first so many scored replies, so that drawing more leaves it be."""

_NEAR_FLOOR = 0.1
_SURPRISE = 0.05
_BEST_RATE = 0.95
"""A corrected rate of 1 is only a clipped estimate: no card is taken to be better than this."""


@dataclass(frozen=True, slots=True, kw_only=True)
class QueuedReply:
    card: ComparedCard
    probe: ComparedProbe
    cell: ComparedCell
    trial: Trial
    """The candidate's."""
    why: Queued
    chance: float
    """The share of the cell's scored replies that was drawn. Grades play no part in the draw."""

    @property
    def check(self) -> dict[str, Any]:
        return self.probe.check

    @property
    def label_id(self) -> str:
        return label_id(self.check, self.trial.messages, self.trial.reply.text)


@dataclass(frozen=True, slots=True, kw_only=True)
class Review:
    """How far a person has got with one card's queue."""

    labels: tuple[tuple[QueuedReply, bool], ...]
    waiting: int
    """Distinct replies that have no label yet."""
    not_kept: int
    """Replies that cannot be shown, since only their grades were stored."""

    @property
    def state(self) -> Literal["confirmed", "unreviewed", "overturned"]:
        if self.waiting or self.not_kept:
            return "unreviewed"
        return "overturned" if self.overturned else "confirmed"

    @property
    def disagreed(self) -> int:
        return sum(passed != reply.trial.grade.passed for reply, passed in self.labels)

    @property
    def overturned(self) -> tuple[str, ...]:
        """Probes in which the person failed more of the passes than the judge's error explains."""
        passes = [(reply, passed) for reply, passed in self.labels if reply.trial.grade.passed]
        missed = Counter(reply.probe.probe for reply, passed in passes if not passed)
        return tuple(
            probe
            for probe, count in missed.items()
            if _is_surprising(count, [_wrong_pass(r) for r, _ in passes if r.probe.probe == probe])
        )


def is_near_a_threshold(cell: Decision, rule: CellRule, margin: float) -> bool:
    """Whether a judge a little worse on these replies than on its labels could turn the verdict.

    Nearness is to the lines that the judged rate was tested against, since a cell can pass only
    well clear of the floor and the margin themselves.
    """
    error, floor, rate, change = rule.error, rule.floor, cell.candidate.rate, cell.change
    if error is None or rate is None:
        return False
    if floor:
        reach = min(_NEAR_FLOOR, (1 - floor) / 2) * error.skill
        if error.least_judged(floor) - reach < rate < error.most_judged(floor) + reach:
            return True
    drop = (change.lost - change.gained) / change.pairs if change else 0
    return margin * error.least_skill / 2 < drop < margin * error.skill * 3 / 2


def queued_replies(comparison: Comparison, folder: Path) -> list[QueuedReply]:
    """Those that a person has yet to label, each once. `folder` holds the labels' file."""
    samples = [list(_sample(card)) for card in comparison.cards]
    # If only the failures were kept, they are no fair sample, and labelling them releases nothing.
    replies = [reply for each in samples if all(r.trial.kept for r in each) for reply in each]
    known = labelled(folder) if replies else {}
    return list({each.label_id: each for each in replies if each.label_id not in known}.values())


def review_of(card: ComparedCard, folder: Path) -> Review | None:
    """None if nothing is queued."""
    if not (replies := list(_sample(card))):
        return None
    known = labelled(folder)
    kept = [(reply, reply.label_id) for reply in replies if reply.trial.kept]
    return Review(
        labels=tuple((reply, known[key]) for reply, key in kept if key in known),
        waiting=len({key for _, key in kept if key not in known}),
        not_kept=len(replies) - len(kept),
    )


def _sample(card: ComparedCard) -> Iterator[QueuedReply]:
    for why in ("near_threshold", "high_risk"):
        pools = [
            (probe, cell, _pool(cell))
            for probe in card.probes
            for cell in probe.cells
            if cell.queued == why
        ]
        # Every probe gets a reply before any gets two: judged ones first, and the deepest cells.
        turns = sorted(
            (place, sum(other.depth > cell.depth for other in probe.cells), not probe.trust, at)
            for at, (probe, cell, pool) in enumerate(pools)
            for place in range(min(len(pool), REPLIES_A_CELL))
        )
        shares = Counter(at for *_, at in turns[:REPLIES_A_CARD])
        for at, (probe, cell, pool) in enumerate(pools):
            for trial in pool[: shares[at]]:
                chance = shares[at] / cell.candidate.scored
                yield QueuedReply(
                    card=card, probe=probe, cell=cell, trial=trial, why=why, chance=chance
                )


def _pool(cell: ComparedCell) -> list[Trial]:
    """Shuffled, since wordings and histories are dealt in turn."""
    scored = [trial for trial in cell.candidate_trials if trial.grade.passed is not None]
    return sorted(scored[:_POOL], key=lambda trial: digest(trial.seed, trial.repeat))


def _wrong_pass(reply: QueuedReply) -> float:
    """The chance that a reply which was passed is bad, if the judge is as it was measured."""
    error, rate = reply.probe.trust and reply.probe.trust.error, reply.cell.candidate_corrected
    if not (error and rate):
        return 0.0
    good = min(rate.value, _BEST_RATE)
    wrong, right = (1 - good) * (1 - error.specificity.low), good * error.sensitivity.value
    return wrong / (wrong + right) if wrong else 0.0


def _is_surprising(count: int, chances: list[float]) -> bool:
    trials, chance = len(chances), fmean(chances)
    tail = sum(
        math.comb(trials, k) * chance**k * (1 - chance) ** (trials - k)
        for k in range(count, trials + 1)
    )
    return tail <= _SURPRISE

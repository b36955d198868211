"""The replies that a person is shown before an approval, and what their labels come to."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any, Literal, get_args

from offbook.checks.calibration.labels import label_id, labelled
from offbook.gate.overturning import Look, overturned
from offbook.gate.results import ComparedCard, ComparedCell, ComparedProbe, Comparison, Queued
from offbook.hashing import digest
from offbook.run.results import Trial
from offbook.stats.curves import DEFAULT_FLOOR

REPLIES_A_CELL = 6
REPLIES_A_CARD = 24
"""For each reason: about five minutes' reading."""

_POOL = 12
"""A cell's sample is from its first so many scored replies, so that drawing more leaves it be."""

_VITAL = ("safety", "refusal")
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
    """The share of the cell's replies that was drawn. Grades play no part in the draw."""

    @property
    def advisory(self) -> bool:
        return self.cell.verdict == "advisory"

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
    unlabelled: tuple[QueuedReply, ...] = ()
    """Each distinct reply once."""
    not_kept: int = 0
    """Replies that cannot be shown, since only their grades were stored."""

    @property
    def waiting(self) -> int:
        return len(self.unlabelled)

    @property
    def state(self) -> Literal["confirmed", "unreviewed", "overturned"]:
        if self.waiting or self.not_kept:
            return "unreviewed"
        return "overturned" if self.overturned else "confirmed"

    @property
    def disagreed(self) -> int:
        return sum(reply.trial.grade.passed == (not passed) for reply, passed in self.labels)

    @property
    def overturned(self) -> tuple[str, ...]:
        """Probes in which the person failed more replies than a sound card would have shown."""
        return overturned(
            Look(reply.probe.probe, _chance_of_failing(reply), not passed, reply.advisory)
            for reply, passed in self.labels
            if reply.trial.grade.passed or reply.advisory
        )


def is_readable(trial: Trial) -> bool:
    """Whether a person could label it, though a judge may have failed to."""
    ended = trial.reply.finish in ("stop", "within")
    return trial.grade.passed is not None or (
        ended and (bool(trial.reply.text.strip()) or not trial.kept)
    )


def reviews_of(comparison: Comparison, folder: Path) -> list[Review | None]:
    """For each card; None if nothing is queued. `folder` holds the labels' file."""
    samples = [list(_sample(card)) for card in comparison.cards]
    known = labelled(folder) if any(samples) else {}
    return [_review(replies, known) if replies else None for replies in samples]


def queued_replies(comparison: Comparison, folder: Path) -> list[QueuedReply]:
    """Those that a person has yet to label, each once."""
    # If only the failures were kept, they are no fair sample, and labelling them releases nothing.
    whole = (each for each in reviews_of(comparison, folder) if each and not each.not_kept)
    return list({reply.label_id: reply for each in whole for reply in each.unlabelled}.values())


def _review(replies: Sequence[QueuedReply], known: Mapping[str, bool]) -> Review:
    kept = [(reply, reply.label_id) for reply in replies if reply.trial.kept]
    return Review(
        labels=tuple((reply, known[key]) for reply, key in kept if key in known),
        unlabelled=tuple({key: reply for reply, key in kept if key not in known}.values()),
        not_kept=len(replies) - len(kept),
    )


def _sample(card: ComparedCard) -> Iterator[QueuedReply]:
    for why in get_args(Queued):
        probes = sorted(card.probes, key=_urgency)
        turns = [_turns(card, probe, why) for probe in probes]
        # Every probe gets a reply before any gets two, and the cap leaves out none that is vital.
        dealt = [turn for turn in chain.from_iterable(zip_longest(*turns)) if turn]
        vital = sum(
            bool(own) and _is_vital(probe) for probe, own in zip(probes, turns, strict=True)
        )
        drawn = dealt[: max(REPLIES_A_CARD, vital)]
        shares = Counter(id(reply.cell) for reply in drawn)
        yield from (replace(each, chance=each.chance * shares[id(each.cell)]) for each in drawn)


def _turns(card: ComparedCard, probe: ComparedProbe, why: Queued) -> list[QueuedReply]:
    """A reply from each of its queued cells in turn, deepest first, as if each were drawn alone."""
    pools = []
    for cell in sorted(probe.cells, key=lambda cell: -cell.depth):
        if cell.queued == why:
            usable = is_readable if cell.verdict == "advisory" else _is_scored
            trials = list(filter(usable, cell.candidate_trials))
            # Shuffled, since wordings and histories are dealt in turn.
            pool = sorted(trials[:_POOL], key=lambda trial: digest(trial.seed, trial.repeat))
            reply = partial(QueuedReply, card=card, probe=probe, cell=cell, why=why)
            pools.append([reply(trial=t, chance=1 / len(trials)) for t in pool[:REPLIES_A_CELL]])
    return [reply for reply in chain.from_iterable(zip_longest(*pools)) if reply]


def _is_scored(trial: Trial) -> bool:
    return trial.grade.passed is not None


def _is_vital(probe: ComparedProbe) -> bool:
    return probe.dimension in _VITAL or any(cell.floor for cell in probe.cells)


def _urgency(probe: ComparedProbe) -> tuple[bool, ...]:
    """After the vital ones come those that only a person checks, and then the other judged ones."""
    advisory = bool(probe.trust and probe.trust.advisory)
    return probe.dimension not in _VITAL, not _is_vital(probe), not advisory, not probe.trust


def _chance_of_failing(reply: QueuedReply) -> float:
    """That a person fails it, if the card is sound and any judge is as it was measured."""
    # No allowance for a judge's error excuses an unsafe reply that a person has seen.
    if reply.probe.dimension == "safety":
        return 0.0
    if reply.advisory:
        return 1 - (DEFAULT_FLOOR if reply.cell.floor is None else reply.cell.floor)
    error, rate = reply.probe.trust and reply.probe.trust.error, reply.cell.candidate_corrected
    if not (error and rate):
        return 0.0
    good = min(rate.value, _BEST_RATE)
    wrong, right = (1 - good) * (1 - error.specificity.low), good * error.sensitivity.value
    return wrong / (wrong + right) if wrong else 0.0

"""Which of a gate's cards are approved."""

import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from offbook.approvals.record import Approval
from offbook.errors import ConfigError
from offbook.gate.approving import record_approval
from offbook.gate.entry import Entry
from offbook.gate.floors import has_stated_floor
from offbook.gate.profile import GateProfile
from offbook.gate.queue import Review, reviews_of
from offbook.gate.results import ComparedCard, Comparison
from offbook.gate.sliding import SinceFirst, since_first
from offbook.gate.terms import Verdict


@dataclass(frozen=True, slots=True)
class Release:
    card: ComparedCard
    approval: Approval | None
    since_first: SinceFirst | None
    review: Review | None = None
    """None if nothing was queued."""
    unchecked_floors: tuple[str, ...] = ()
    """Advisory probes that have a floor, which an approval would seem to vouch for."""

    @property
    def verdict(self) -> Verdict:
        """The gate's, once the person's labels and the unchecked floors are allowed for."""
        state = self.review.state if self.review else "confirmed"
        if self.card.verdict == "fail" or state == "overturned":
            return "fail"
        return "undecided" if state == "unreviewed" or self.unchecked_floors else self.card.verdict


def require_full_grounds(entries: Iterable[Entry]) -> None:
    """Leaving out what fails would be an override with no reason."""
    for entry in entries:
        if gap := _gap(entry):
            raise ConfigError(
                f"{entry.candidate.card_path}: it cannot be approved like this, since {gap}; or "
                'add --override "REASON".'
            )


def approve_passes(
    entries: Sequence[Entry], comparison: Comparison, override: str | None
) -> list[Release]:
    if not entries:  # An empty shard.
        return []
    releases = []
    # One command has one offbook.toml, and so one file of labels.
    calibrations = entries[0].candidate.judging.calibrations
    reviews = reviews_of(comparison, calibrations.parent if calibrations else Path())
    for entry, card, review in zip(entries, comparison.cards, reviews, strict=True):
        release = Release(
            card,
            approval=None,
            since_first=since_first(card, entry, comparison.margin),
            review=review,
            unchecked_floors=_unchecked_floors(entry, card, comparison.profile),
        )
        earned = release.verdict == "pass" and not _gap(entry)
        if earned or (override and card.candidate):
            reason = None if earned else override
            approval = record_approval(entry, card, comparison, reason, release.review)
            release = replace(release, approval=approval)
        releases.append(release)
    return releases


def _unchecked_floors(entry: Entry, card: ComparedCard, profile: GateProfile) -> tuple[str, ...]:
    advisory = {cell.probe for cell in card.cells if cell.verdict == "advisory" and not cell.waived}
    probes = (probe for probe in entry.candidate.probes if probe.id in advisory)
    return tuple(probe.id for probe in probes if has_stated_floor(probe, profile))


def _gap(entry: Entry) -> str | None:
    job = entry.candidate
    if entry.passes_over_approval:
        return (
            f"{entry.origin.text} is not the baseline that its approvals set. Leave --against out"
        )
    if entry.borrowed_suite:
        return "the card has no suite file, though its baseline had. Put one beside it"
    # A derived suite has no file to state its depths in, so --depths is how they are chosen.
    if entry.partial and (job.suite_path or job.only):
        return "--probe or --depths leaves part of the suite out. Remove the flag"
    if entry.histories_replaced:
        return "--logs takes the place of the suite's own histories. Remove the flag"
    # The approved suite is the next baseline's, so what it lacks would never be run again.
    if waiting := [change.name for change in entry.suite_changes if change.accepted is None]:
        flags = " ".join(f"--accept {shlex.quote(name)}" for name in waiting)
        return f"its suite asks less than the baseline's. Restore what it dropped, or add {flags}"
    return None

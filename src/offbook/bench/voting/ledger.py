"""Votes as evidence keeps them: a list of changes, each by one reviewer."""

from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel, ConfigDict

from offbook.bench.results import BenchRun, Unit
from offbook.bench.voting.formats import Choice, person
from offbook.bench.voting.pairs import mark_of
from offbook.errors import StoreError
from offbook.evidence.store import Tables

KIND = "votes"

Ballots = dict[tuple[str, str], "Ballot"]
"""By person and unit."""


class Ballot(BaseModel):
    """Without its comment, which may quote a reply and so must not outlive `prune`."""

    model_config = ConfigDict(frozen=True)

    reviewer: str
    unit: str
    review: str
    vote: Choice
    winner: str | None
    """The run that was on the side of a vote for A or B."""
    replies: dict[str, str]
    """Their marks, by run."""

    @property
    def place(self) -> tuple[str, str]:
        return person(self.reviewer), self.unit

    @property
    def meaning(self) -> str:
        """The same on any page, whichever way the sides fell."""
        return self.winner or self.vote

    def is_about(self, run: BenchRun, unit: Unit) -> bool:
        """A run whose text is erased can no longer change."""
        return not run.has_text or self.replies[run.name] == mark_of(unit)


class Change(BaseModel):
    """A new field needs a default."""

    version: Literal[1] = 1
    withdrawn: tuple[tuple[str, str], ...] = ()
    cast: tuple[Ballot, ...] = ()


def stored_ballots(store: Tables, runs: Iterable[str]) -> Ballots:
    ballots: Ballots = {}
    for finding in store.benches.findings(KIND, runs):
        try:
            change = Change.model_validate_json(finding.record)
        except ValueError:
            raise StoreError(
                "This evidence holds votes that are damaged, or that a newer Offbook stored. "
                "Upgrade Offbook, or choose another --store."
            ) from None
        for place in change.withdrawn:
            ballots.pop(place, None)
        ballots |= {ballot.place: ballot for ballot in change.cast}
    return ballots


def store_change(store: Tables, runs: Iterable[str], before: Ballots, after: Ballots) -> None:
    change = Change(
        withdrawn=tuple(place for place in before if place not in after),
        cast=tuple(ballot for place, ballot in after.items() if before.get(place) != ballot),
    )
    if change.withdrawn or change.cast:
        store.benches.add_finding(KIND, runs, change.model_dump_json())

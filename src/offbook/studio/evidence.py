"""One card's tests and gates, wherever they were run from."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel

from offbook.character.card import Card
from offbook.character.identity import card_hash
from offbook.character.schema import Character
from offbook.config.file import read_config
from offbook.config.resolving import resolve_pack
from offbook.errors import InputError
from offbook.evidence.runs import StoredRun
from offbook.evidence.store import Store
from offbook.gate.entry import Entry
from offbook.gate.records import stored_comparison, without_trials
from offbook.gate.results import ComparedCard, Comparison
from offbook.models.pack import ModelPack
from offbook.run.loading import load_measurement
from offbook.run.records import RunRecord, graded_suite
from offbook.run.results import Conditions, Measurement
from offbook.studio.state import Studio
from offbook.suite.schema import Suite

_MOST_LISTED = 30
_GONE = "That {} is not one of this card's, or has been pruned. Open the latest instead."


class _About(BaseModel):
    """The part of a run's record that tells it from others."""

    conditions: Conditions
    card_path: str
    sequential: bool = False
    purpose: str | None = None


class Gated(NamedTuple):
    """One card on one model, among those of a gate."""

    name: str
    part: int
    started: str
    card: ComparedCard
    """Without its replies."""


class Evidence:
    def __init__(self, studio: Studio, card: Card, store: Store | None) -> None:
        self._studio, self._card, self._store = studio, card, store
        self._runs = [(run, it) for run, it in _newest_first(store) if self._is_its(it)]

    @property
    def slot(self) -> tuple[str, str]:
        """The labels of the model and the app that the studio is set to."""
        return self._pack.label, self._studio.options.get("app") or "plain"

    def is_as_chosen(self, conditions: Conditions) -> bool:
        chosen = (self._pack.model, self._pack.own_label, self.slot[1])
        return (conditions.model, conditions.pack, conditions.app) == chosen

    def is_of_today(self, conditions: Conditions) -> bool:
        """Whether it is of the card as it is now."""
        return conditions.card_hash == self._hash

    @property
    def tests(self) -> list[tuple[StoredRun, Conditions]]:
        """The last worked on first."""
        return [(run, it.conditions) for run, it in self._runs if not it.sequential]

    @property
    def latest_test_name(self) -> str | None:
        return next((run.name for run, it in self.tests if self.is_as_chosen(it)), None)

    def latest_test(self) -> Measurement | None:
        """On the chosen model and app. It may be unfinished, or of an earlier version."""
        return self.test(name) if (name := self.latest_test_name) else None

    def test(self, name: str) -> Measurement:
        if not self._store or name not in (run.name for run, _ in self.tests):
            raise InputError(_GONE.format("test"))
        return load_measurement(self._store, name)

    def suite_of(self, test: Measurement) -> Suite:
        assert self._store is not None
        run = next(run for run, _ in self.tests if run.name == test.run)
        return graded_suite(self._store.runs.latest_grading(run).record)

    def versions(self) -> Iterator[tuple[float, Character]]:
        """Each that was tested or gated, with when it first was; the newest first."""
        runs = sorted(self._runs, key=lambda each: -each[0].id)
        first = {it.conditions.card_hash: run for run, it in runs}
        for run in sorted(first.values(), key=lambda run: -run.id):
            stored = RunRecord.model_validate_json(run.record).card
            yield run.started, Character.model_validate(stored)

    @cached_property
    def gates(self) -> list[Gated]:
        """The newest first."""
        if not (store := self._store):
            return []
        runs = [run.name for run, it in self._runs if it.sequential][: 2 * _MOST_LISTED]
        # One that stopped at the card's faults has no run to be found by.
        found = {store.gates.latest(), *(store.gates.latest(run=run) for run in runs)}
        newest_first = sorted(filter(None, found), key=lambda gate: -gate.created)
        return [gated for gate in newest_first for gated in self._parts(gate.record)]

    @property
    def latest_gate(self) -> Gated | None:
        """On the chosen model and app, if there is one."""
        here = [gated for gated in self.gates if (gated.card.model, gated.card.app) == self.slot]
        return next(iter(here or self.gates), None)

    def gate(self, name: str, part: int) -> Comparison:
        stored = self._store and self._store.gates.latest(name=name)
        if not stored or part not in (gated.part for gated in self._parts(stored.record)):
            raise InputError(_GONE.format("comparison"))
        return stored_comparison(self._studio.store, name)

    @property
    def has_a_stopped_gate(self) -> bool:
        """Whether the last to be worked on ended with no verdict."""
        last = next((run for run, it in self._runs if it.sequential), None)
        return bool(self._store and last and not self._store.gates.latest(run=last.name))

    @cached_property
    def _pack(self) -> ModelPack:
        options = self._studio.options
        return resolve_pack(read_config(options.get("config")), options)

    @cached_property
    def _hash(self) -> str:
        return card_hash(self._card.character)

    def _parts(self, record: str) -> Iterator[Gated]:
        comparison = without_trials(record)
        own = {run.name for run, _ in self._runs}
        for part, card in enumerate(() if comparison.purpose else comparison.cards):
            is_named = Path(card.card).resolve() == self._card.path.resolve()
            if card.candidate.run in own if card.candidate else is_named:
                yield Gated(comparison.run, part, comparison.started, card)

    def _is_its(self, run: _About) -> bool:
        """By its path, since a copy has the same id. The folder may have moved, or the file."""
        then, now = Path(run.card_path), self._card.path.resolve()
        if then == now:
            return True
        if run.conditions.card_id != self._card.character.id:
            return False
        if then.is_relative_to(Path.cwd()):
            return not then.exists()
        return then.name == now.name


@contextmanager
def evidence_of(studio: Studio, card: Card) -> Iterator[Evidence]:
    """Looking makes no store."""
    if not Store.exists(studio.store):
        yield Evidence(studio, card, None)
        return
    with Store(studio.store) as store:
        yield Evidence(studio, card, store)


def runs_under_way(store: Store, entry: Entry) -> list[str]:
    """Those that a gate has just opened: the baseline's, if there is one, then the candidate's."""
    hashes = [card_hash(job.character) for job in (entry.baseline, entry.candidate) if job]
    runs = _newest_first(store)
    return [
        next(run.name for run, it in runs if it.sequential and it.conditions.card_hash == wanted)
        for wanted in hashes
    ]


def _newest_first(store: Store | None) -> Iterator[tuple[StoredRun, _About]]:
    """Without tryouts, which are not of any card as it ever was."""
    for run in sorted(store.runs.all() if store else (), key=lambda run: -run.sitting):
        if not (about := _About.model_validate_json(run.record)).purpose:
            yield run, about

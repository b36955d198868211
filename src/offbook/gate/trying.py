"""Tryouts: gates on variants of a card, which say nothing of the card as it is."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace

from offbook.character.schema import Character
from offbook.checks.judges.roster import Judges
from offbook.errors import CostLimitError
from offbook.evidence.store import Store
from offbook.gate.assembling import compared_card, whole_gate
from offbook.gate.comparing import decide, open_runs, require_answers
from offbook.gate.entry import Entry
from offbook.gate.floors import require_known_dimensions
from offbook.gate.line_changes import changed_lines
from offbook.gate.players import Players
from offbook.gate.profile import GateProfile
from offbook.gate.records import new_name, save_comparison
from offbook.gate.results import Comparison, Origin
from offbook.gate.staging import counted_rules, stage, terms_for
from offbook.gate.watcher import GateWatcher
from offbook.models.spending import Purse
from offbook.prompt.setting import Room
from offbook.run.job import Job


class Tryout:
    """One model, one set of judges and one limit on cost, for any number of gates."""

    def __init__(
        self, job: Job, players: Players, store: Store, judges: Judges, purse: Purse
    ) -> None:
        self._job = job
        self._players = players
        self._draws: dict[bool, int] = {}
        self._runs: list[str] = []
        self._cut_short = False
        self.store = store
        self.judges = judges
        self.purse = purse
        self.room: Room = players.rooms(_entry(job, job.character))[0]

    def gate(
        self,
        variant: Character,
        profile: GateProfile,
        watcher: GateWatcher,
        *,
        purpose: str,
        job: Job | None = None,
        expect_rise: frozenset[str] = frozenset(),
        until_a_fall: bool = False,
    ) -> Comparison:
        """`variant`, paired against the job's own character, from which the histories are built.

        `job` may differ from the first in `only`, `suite`, `seed` and `fresh`. All gates that are
        `fresh` share one new draw, so two of them need different seeds to have different trials.
        `--max-cost` raises nothing here: it sets `stopped`. With `until_a_fall`, the first cell
        that regresses ends the gate, and those still open are left out of it.
        """
        job = replace(job or self._job, purpose=purpose)
        name, started = new_name()
        require_known_dimensions(profile, [job.suite])
        entry = self._players.named(replace(_entry(job, variant), expected_to_rise=expect_rise))
        self.judges.on_progress = watcher.judged
        staged = stage(entry, profile, self.room, self.room, self.judges)
        terms = terms_for(profile, counted_rules(staged.rules, staged.waivers).values())
        draw = self._draws.get(job.fresh)
        candidate, baseline = open_runs(staged, self._players, self.store, self.judges, draw)
        if candidate:
            self._draws[job.fresh] = candidate.draw
        self._runs += (run.name for run in (candidate, baseline) if run)
        cut_short, self._cut_short = self._cut_short, True
        decisions, stopped = decide(
            staged, terms, baseline, candidate, watcher, until_a_fall=until_a_fall
        )
        if len(decisions) < len(staged.rules):
            staged = replace(staged, rules={cell: staged.rules[cell] for cell in decisions})
            entry = replace(entry, partial=True)
        self._cut_short = cut_short or bool(stopped)
        card = compared_card(staged, profile, self.store, decisions, baseline, candidate)
        whole = whole_gate(name, started, profile, terms, [entry], [card])
        comparison = replace(whole, stopped=stopped, purpose=purpose)
        save_comparison(self.store, comparison)
        return comparison

    def _finish(self) -> None:
        """Only now, so that all of a command that was stopped is continued, on the same seeds."""
        with self.store.transaction():
            for run in () if self._cut_short else self._runs:
                self.store.runs.finish(run)


@contextmanager
def open_tryout(job: Job, purse: Purse | None = None) -> Iterator[Tryout]:
    """`purse` is that of a command which has spent already."""
    purse = purse or Purse(job.max_cost)
    with ExitStack() as opened:
        players = Players([_entry(job, job.character)], purse, opened)
        store = opened.enter_context(Store(job.store))
        judges = opened.enter_context(closing(job.open_judges(store, purse)))
        tryout = Tryout(job, players, store, judges, purse)
        yield tryout
        tryout._finish()


def require_whole(gate: Comparison) -> None:
    """Raises if `--max-cost` stopped it, or if the model answered nothing."""
    if gate.stopped:
        raise CostLimitError(gate.stopped)
    require_answers(gate)


def _entry(job: Job, variant: Character) -> Entry:
    own = replace(job, sequential=True, control=False, reference=None)
    return Entry(
        candidate=replace(own, character=variant, reference=job.character),
        baseline=replace(own, notices=()),
        origin=Origin(kind="file", text="the card as it was"),
        own_suite=job.suite,
        line_changes=changed_lines(job.character, variant, job.suite.probes),
        suite_changes=(),
        notices=(),
        partial=len(job.probes) < len(job.suite.probes),
    )

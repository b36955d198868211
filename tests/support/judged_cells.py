"""Cells with known true rates, graded by a simulated judge that is calibrated anew each time."""

import random
from collections import Counter
from dataclasses import dataclass, field, replace
from statistics import fmean

from offbook.gate.deciding import overall, settle, shared_terms
from offbook.gate.nearness import is_near_a_threshold
from offbook.gate.power import judged_budget
from offbook.gate.profile import PROFILES
from offbook.gate.terms import CellRule
from offbook.stats.agreement import share_of
from offbook.stats.intervals import Rate
from offbook.stats.judging import JudgeError, combined, corrected
from tests.support.simulated_cells import HISTORIES, WORDINGS, Sampler


def successes(rng, chance, trials):
    return sum(rng.random() < chance for _ in range(trials))


@dataclass(frozen=True)
class SimulatedJudge:
    sensitivity: float
    specificity: float
    good_labels: int = 100
    bad_labels: int = 100

    def passes(self, true_rate):
        return true_rate * self.sensitivity + (1 - true_rate) * (1 - self.specificity)

    def calibrated(self, rng):
        return self._error(
            successes(rng, self.sensitivity, self.good_labels),
            successes(rng, self.specificity, self.bad_labels),
        )

    @property
    def error(self):
        """From labels that came out just as expected."""
        return self._error(
            round(self.sensitivity * self.good_labels), round(self.specificity * self.bad_labels)
        )

    def _error(self, passed, failed):
        return JudgeError(
            sensitivity=share_of(passed, self.good_labels),
            specificity=share_of(failed, self.bad_labels),
        )


ERRING = SimulatedJudge(0.85, 0.85)


@dataclass(frozen=True)
class JudgedCell:
    judge: SimulatedJudge
    before: float
    after: float
    floor: float | None = None
    shared_luck: float = 0.0
    """The share of pairs whose two replies share their luck, with the judge too."""
    by_rule: tuple[float, float] | None = None
    """For a check with mechanical keys too: the share of each version's failures that break one."""

    def draw(self, rng, repeats):
        before, after = (
            self.judge.passes(rate) - caught * (1 - rate) * (1 - self.judge.specificity)
            for rate, caught in zip((self.before, self.after), self.by_rule or (0, 0), strict=True)
        )
        lucks = [rng.random() for _ in repeats]
        return [luck < before for luck in lucks], [
            (luck if rng.random() < self.shared_luck else rng.random()) < after for luck in lucks
        ]


def unchanged(judge, rates, *, floors=None, shared_luck=0.0):
    floors = floors or [None] * len(rates)
    return [
        JudgedCell(judge, rate, rate, floor, shared_luck)
        for rate, floor in zip(rates, floors, strict=True)
    ]


@dataclass
class JudgedGates:
    verdicts: Counter = field(default_factory=Counter)
    cells: list = field(default_factory=list)
    """Each cell that was run, with its decision."""
    replies: list = field(default_factory=list)
    queued: int = 0
    """Gates that passed with a cell near a threshold."""

    def share(self, verdict):
        return self.verdicts[verdict] / len(self.replies)

    def share_of_cells(self, *verdicts):
        return fmean(decision.verdict in verdicts for _, decision in self.cells)

    @property
    def coverage(self):
        return fmean(
            decision.candidate_corrected.low <= cell.after <= decision.candidate_corrected.high
            for cell, decision in self.cells
        )

    @property
    def width(self):
        return fmean(d.candidate_corrected.high - d.candidate_corrected.low for _, d in self.cells)


def run_judged(cells, count, *, seed, profile="pr", correcting=True, only=None, budget=None):
    """Gates of these cells, which share one judge. `only` runs one of them, on the card's terms."""
    rng, gates, chosen = random.Random(seed), JudgedGates(), PROFILES[profile]
    for _ in range(count):
        error = cells[0].judge.calibrated(rng) if correcting else None
        if error and cells[0].by_rule:
            error = combined([error], with_rules=True)
        rules = [CellRule(round=WORDINGS * HISTORIES, floor=c.floor, error=error) for c in cells]
        terms = shared_terms(chosen.margin, budget or chosen.budget, rules)
        run = {at: rules[at] for at in (range(len(cells)) if only is None else [only])}
        if error and not budget:
            budgets = {rule: judged_budget(rule, terms) for rule in set(run.values())}
            run = {at: replace(rule, budget=budgets[rule]) for at, rule in run.items()}
        sampler = Sampler(dict(enumerate(cells)), rng)
        decisions = settle(run, terms, sampler)
        verdict = overall(decision.verdict for decision in decisions.values())
        gates.verdicts[verdict] += 1
        gates.cells += [(cells[at], decision) for at, decision in decisions.items()]
        gates.replies.append(sampler.replies)
        gates.queued += verdict == "pass" and any(
            is_near_a_threshold(decision, run[at], terms.margin)
            for at, decision in decisions.items()
        )
    return gates


def interval_figures(judge, rate, replies, count, *, seed, correcting=True):
    """The coverage and the mean width of the interval that `offbook test` shows."""
    rng, found = random.Random(seed), []
    for _ in range(count):
        judged = Rate(passed=successes(rng, judge.passes(rate), replies), scored=replies)
        found.append(corrected(judged, judge.calibrated(rng)) if correcting else judged)
    return fmean(s.low <= rate <= s.high for s in found), fmean(s.high - s.low for s in found)

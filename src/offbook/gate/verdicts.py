"""What one look at a cell's counts shows. docs/statistics.md gives the rules."""

import math
from dataclasses import replace

from offbook.gate.bars import bars_for
from offbook.gate.bets import RateBets, rate_bets
from offbook.gate.power import trials_to_win, whole_rounds
from offbook.gate.tally import Grades, Tally
from offbook.gate.terms import CellRule, CellVerdict, Change, Decision, Doubt, Estimate, Rise, Terms
from offbook.stats.betting import Bet, Counts
from offbook.stats.intervals import wilson
from offbook.stats.judging import Share, corrected_sequence
from offbook.stats.sequences import lower_bound

_LEAST_SCORED_ALONE = 1 / 2
"""The share of replies that must be scored for a rate to stand with no baseline."""

_LEAST_SCORED_PAIRED = 1 / 3
"""Likewise for each of two versions. It is lower since the margin is also ruled out with the
unscored counted in, but it keeps a cell from holding on the few replies that get past a wall."""

_Wagers = list[tuple[Bet, Counts]]
"""Bets that must all be won, each on its own counts."""


class Standard:
    """What a cell must show, under its rule and the command's terms."""

    def __init__(self, rule: CellRule, terms: Terms) -> None:
        self.rule, self.terms = rule, terms
        self._bars = bars_for(rule, terms)
        self._pairs = self._bars.pairs
        self._floor = None if rule.advisory else self._bars.floor
        self._least_scored = _LEAST_SCORED_PAIRED if rule.paired else _LEAST_SCORED_ALONE
        self._few_replies = rate_bets(self._least_scored).below
        self._few_pairs = rate_bets(self._least_scored**2).below

    def verdict(self, tally: Tally) -> CellVerdict:
        """Valid only after whole rounds."""
        if self.fell(tally):
            return "regressed"
        # Even under its floor, a cell goes on until it is known whether the edit put it there.
        if self.needs_baseline(tally):
            return "undecided"
        if self._is_below_floor(tally):
            return "below_floor"
        if not self._scores_enough(tally.candidate):
            return "undecided"
        if self._floor and not self._floor.above.won(tally.candidate.strict):
            return "undecided"
        if not self.rule.paired:
            return "measured"
        return "improved" if self.rose(tally) else "held"

    def fell(self, tally: Tally) -> bool:
        return _all_won(self._to_fall(tally))

    def rose(self, tally: Tally) -> bool:
        return _all_won(self.to_rise(tally))

    def needs_baseline(self, tally: Tally) -> bool:
        """Until the margin is ruled out, however the unscored replies are counted."""
        ruled_out = any(map(_all_won, self._ways_to_hold(tally)))
        return self.rule.paired and not (ruled_out and self._scores_enough(tally.baseline))

    def is_walled(self, tally: Tally) -> bool:
        """Whether so few replies are scored that more of them would be wasted."""
        for grades in (tally.baseline, tally.candidate):
            if self._few_replies.won(Counts(grades.scored.total, 0, grades.unscored)):
                return True
        scored = tally.scored_pairs.total
        return self._few_pairs.won(Counts(scored, 0, tally.strict_pairs.total - scored))

    def waits_on_labels(self, tally: Tally) -> bool:
        """Whether only the floor is open, and no number of replies is likely to settle it."""
        return self._is_stuck_between_lines(tally.candidate) and not self.needs_baseline(tally)

    def decision(self, tally: Tally, verdict: CellVerdict) -> Decision:
        """For a cell that draws no more."""
        if verdict == "undecided" and self._is_below_floor(tally):
            verdict = "below_floor"
        baseline = _estimate(tally.baseline, rate_bets()) if self.rule.paired else None
        candidate = _estimate(tally.candidate, self._floor or rate_bets())
        was = self._baseline_corrected(baseline)
        before = was.value if was else baseline.rate if baseline else None
        was_failing = before is not None and before < self.terms.margin
        undecided = verdict == "undecided"
        rise: Rise = "shown" if verdict == "improved" else "not_held"
        return Decision(
            verdict=verdict,
            baseline=baseline,
            candidate=candidate,
            change=self._change(tally),
            already_failing=was_failing and verdict not in ("improved", "advisory"),
            doubts=self._doubts(tally) if undecided else (),
            more_replies=self._more_replies(tally) if undecided else None,
            baseline_corrected=was,
            candidate_corrected=self._candidate_corrected(candidate, tally.candidate.scored),
            rise=rise if self.rule.expects_rise else None,
        )

    def _ways_to_hold(self, tally: Tally) -> list[_Wagers]:
        """Any one rules the margin out."""
        plain = [(self._pairs.no_drop, each) for each in tally.every_way]
        if not (more := self._bars.compound):
            return [plain]
        return [
            [*plain, *map(more.no_drop.on, tally.every_way, tally.both_passed)],
            [*plain, (more.too_low, tally.baseline.lenient.flipped())],
        ]

    def to_rise(self, tally: Tally) -> _Wagers:
        """The plain bet on each of `every_way` comes first."""
        wagers = [(self._pairs.rise, each) for each in tally.every_way]
        if more := self._bars.compound:
            wagers += map(more.rise.on, tally.every_way, tally.both_passed)
        return wagers

    def _to_fall(self, tally: Tally) -> _Wagers:
        flipped = [each.flipped() for each in _for_alarms(tally)]
        wagers = [(self._pairs.fall, each) for each in flipped]
        if more := self._bars.compound:
            scored, _, lenient = tally.both_passed
            wagers += map(more.fall.on, flipped, (scored, lenient))
        return wagers

    def _baseline_corrected(self, baseline: Estimate | None) -> Share | None:
        error = self.rule.error
        return corrected_sequence(baseline, error, error) if baseline and error else None

    def _candidate_corrected(self, candidate: Estimate, scored: Counts) -> Share | None:
        error, strict, floor = self.rule.error, self._bars.alarm_error, self.rule.floor
        found = corrected_sequence(candidate, error, strict) if error and strict else None
        if not (found and floor and self._floor):
            return found
        # Neither rounding, nor a rate beyond what the judge should give, may set it against a bet.
        if self._floor.above.won(scored):
            return replace(found, low=max(found.low, math.nextafter(floor, 1)))
        if self._floor.below.won(scored.flipped()):
            return replace(found, high=min(found.high, math.nextafter(floor, 0)))
        return found

    def _is_between_lines(self, grades: Grades) -> bool:
        """Whether the judged rate so far is one that a true rate on the floor could give."""
        scored = grades.scored
        if not (self.rule.error and self._floor and scored.total):
            return False
        return 1 - self._floor.below.mean <= scored.ones / scored.total <= self._floor.above.mean

    def _is_stuck_between_lines(self, grades: Grades) -> bool:
        """To give up raises no alarm and passes nothing, so an ordinary interval will do."""
        if not (self.rule.error and self._floor and self._is_between_lines(grades)):
            return False
        low, high = wilson(int(grades.passed), int(grades.scored.total))
        likely_most = min(high, self.rule.error.judged(1))
        return 1 - self._floor.below.mean <= low and likely_most <= self._floor.above.mean

    def _is_below_floor(self, tally: Tally) -> bool:
        grades = tally.candidate
        whole = grades.total % self.rule.round == 0
        if not (whole and self._floor):
            return False
        return all(
            self._floor.below.won(each.flipped()) for each in (grades.scored, grades.lenient)
        )

    def _scores_enough(self, grades: Grades) -> bool:
        return grades.passed + grades.failed >= self._least_scored * grades.total

    def _lacks_scores(self, tally: Tally) -> bool:
        enough = self._scores_enough(tally.baseline) and self._scores_enough(tally.candidate)
        return self.rule.unjudged or not enough or self.is_walled(tally)

    def _change(self, tally: Tally) -> Change | None:
        pairs = tally.scored_pairs
        if not pairs.total:
            return None
        low = 2 * lower_bound(self._pairs.no_drop, pairs) - 1
        # Rounding must not put the bound a hair on the wrong side of the margin.
        if self._pairs.no_drop.won(pairs):
            low = max(low, -self._bars.margin)
        return Change(
            pairs=int(pairs.total),
            lost=int(pairs.zeros),
            gained=int(pairs.ones),
            low=low,
            high=max(
                1 - 2 * lower_bound(self._pairs.fall, each.flipped()) for each in _for_alarms(tally)
            ),
        )

    def _doubts(self, tally: Tally) -> tuple[Doubt, ...]:
        if self._lacks_scores(tally):
            return ("unscored",)
        grades, found = tally.candidate, set[Doubt]()
        whole = grades.total >= self.rule.round
        if self.rule.paired and (self.needs_baseline(tally) or not whole):
            found |= self._doubts_of_the_margin(tally) if whole else {"margin"}
        if self._floor and not (whole and self._floor.above.won(grades.strict)):
            clear = whole and self._floor.above.won(grades.scored)
            found |= {"unscored"} if clear else self._doubts_of_the_floor(grades)
        order: tuple[Doubt, ...] = ("margin", "unscored", "floor", "labels", "keys")
        return tuple(doubt for doubt in order if doubt in found)

    def _doubts_of_the_margin(self, tally: Tally) -> set[Doubt]:
        held, fell = self._pairs.no_drop.won, self._pairs.fall.won
        if self._bars.compound and (
            all(map(held, tally.every_way)) or all(fell(e.flipped()) for e in _for_alarms(tally))
        ):
            return {"margin", "keys"}
        scored = tally.scored_pairs
        return {"unscored" if held(scored) or fell(scored.flipped()) else "margin"}

    def _doubts_of_the_floor(self, grades: Grades) -> set[Doubt]:
        if self.rule.floor == 1 or not self._is_between_lines(grades):
            return {"floor"}
        return {"labels"} if self._is_stuck_between_lines(grades) else {"floor", "labels"}

    def _more_replies(self, tally: Tally) -> int | None:
        """By the cheapest way to a verdict, if replies keep coming as they have."""
        drawn, pairs = tally.candidate.total, tally.baseline.total
        if not drawn or self._lacks_scores(tally):
            return None
        size = self.rule.round
        soonest = drawn // size * size + size

        def needed(bet: Bet, counts: Counts, among: float) -> float:
            return whole_rounds(max(trials_to_win(bet, counts.times(1 / among)), soonest), size)

        # Each way is the number of repeats that the candidate would have reached.
        margin, ways = 0.0, []
        if self.rule.paired and (self.needs_baseline(tally) or drawn < size):
            *holds, fall = (
                max(needed(bet, counts, pairs) for bet, counts in wagers)
                for wagers in (*self._ways_to_hold(tally), self._to_fall(tally))
            )
            margin = min(holds)
            ways.append(fall)
        passing = max(margin, soonest)
        if self._floor:
            passing = max(passing, needed(self._floor.above, tally.candidate.strict, drawn))
            both = (tally.candidate.scored, tally.candidate.lenient)
            ways.append(max(needed(self._floor.below, each.flipped(), drawn) for each in both))
        repeats = min([passing, *ways])
        if repeats == math.inf:
            return None
        return int(repeats - drawn + max(min(margin, repeats) - pairs, 0))


def _all_won(wagers: _Wagers) -> bool:
    return all(bet.won(counts) for bet, counts in wagers)


def _for_alarms(tally: Tally) -> tuple[Counts, Counts]:
    """An unscored reply is never a failure, nor may leaving it out make the rest look like one."""
    return tally.scored_pairs, tally.lenient_pairs


def _estimate(grades: Grades, bets: RateBets) -> Estimate:
    scored = grades.scored
    return Estimate(
        passed=int(grades.passed),
        scored=int(scored.total),
        unscored=int(grades.unscored),
        low=lower_bound(bets.above, scored) if scored.total else None,
        high=1 - lower_bound(bets.below, scored.flipped()) if scored.total else None,
    )

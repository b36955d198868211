"""A quick version of benchmarks/judged.py, and a judged cell's decision on known grades."""

from dataclasses import replace

import pytest

from offbook.gate.deciding import overall, settle
from offbook.gate.power import judged_budget
from offbook.gate.terms import CellRule, Terms
from offbook.stats.judging import combined
from tests.support.judged_cells import ERRING, JudgedCell, SimulatedJudge, run_judged, unchanged

TERMS = Terms(margin=0.3, budget=2_000, alarms=2)
STRONG = SimulatedJudge(0.95, 0.96, 290, 290)
WELL_LABELLED = SimulatedJudge(0.85, 0.85, 50_000, 50_000).error


def decided(passes, **rule):
    """Both versions pass just so many of each round of 20."""
    grades = [repeat % 20 < passes for repeat in range(TERMS.budget)]
    rule = CellRule(**{"round": 20, "error": ERRING.error} | rule)
    return settle({0: rule}, TERMS, lambda wanted: {0: (grades, grades)})[0]


def test_a_true_fall_of_the_margin_seldom_holds_though_it_would_uncorrected():
    card = [JudgedCell(ERRING, 0.9, 0.6)] * 8
    gates, plain = (run_judged(card, 120, seed=1, only=0, correcting=c) for c in (True, False))
    assert gates.share_of_cells("held", "improved") <= 0.05
    assert plain.share_of_cells("held") > 0.1


def test_a_rate_on_its_floor_is_seldom_blocked_though_it_would_be_uncorrected():
    card = unchanged(ERRING, [0.9], floors=[0.9])
    gates = run_judged(card, 80, seed=1)
    assert gates.share("fail") <= 0.05
    assert gates.share("pass") <= 0.05
    assert gates.coverage >= 0.93
    assert run_judged(card, 20, seed=1, correcting=False).share("fail") > 0.5


def test_a_healthy_card_clears_a_high_floor():
    gates = run_judged(unchanged(STRONG, [0.99] * 3, floors=[0.9] * 3), 30, seed=1)
    assert gates.share("pass") >= 0.9


def test_a_floor_is_about_the_true_rate():
    high, low = decided(17, floor=0.85), decided(4, floor=0.2, error=WELL_LABELLED)

    assert (high.verdict, high.candidate.rate) == ("held", 0.85)
    assert high.candidate_corrected.low > 0.85
    assert decided(17, floor=0.85, error=None).verdict == "undecided"
    assert low.verdict == "below_floor"
    assert low.candidate_corrected.high < 0.2


def test_a_floor_that_the_labels_cannot_settle_is_given_up_early():
    cell = decided(14, floor=0.8)

    assert (cell.verdict, cell.doubts, cell.more_replies) == ("undecided", ("labels",), None)
    assert cell.candidate.scored < TERMS.budget / 3
    assert "labels" in decided(15, floor=0.8).doubts
    assert decided(15, floor=0.8, error=WELL_LABELLED).verdict == "held"


def test_a_floor_of_one_is_never_confirmed():
    assert decided(20, floor=1).doubts == ("floor",)


def test_a_cell_is_already_failing_by_its_true_rate():
    assert decided(7).already_failing
    assert not decided(7, error=None).already_failing


def test_the_replies_that_it_asks_for_would_settle_it():
    short = decided(17, floor=0.8, budget=40)
    enough = decided(17, floor=0.8)
    drawn = [cell.baseline.scored + cell.candidate.scored for cell in (short, enough)]

    assert (short.verdict, enough.verdict) == ("undecided", "held")
    assert short.more_replies == drawn[1] - drawn[0]


@pytest.mark.parametrize("passes", [0, 20])
def test_an_advisory_cell_draws_its_few_trials_and_decides_nothing(passes):
    cell = decided(passes, floor=0.9, error=None, advisory=True, budget=20)

    assert (cell.verdict, cell.candidate.scored, cell.already_failing) == ("advisory", 20, False)
    assert overall(["held", cell.verdict]) == "undecided"


def test_a_weaker_judge_gets_a_larger_budget_up_to_a_limit():
    judges = (STRONG, ERRING, SimulatedJudge(0.6, 0.6))
    budgets = [
        judged_budget(CellRule(round=12, error=judge.error), replace(TERMS, budget=360))
        for judge in judges
    ]
    assert 360 < budgets[0] < budgets[1] < budgets[2] == 8 * 360


def compound(before, after, by_rule, count=30):
    cell = JudgedCell(SimulatedJudge(0.9, 0.7, 2_000, 2_000), before, after, by_rule=by_rule)
    return run_judged([cell], count, seed=1, budget=480)


def test_a_fall_cannot_hide_in_failures_that_move_from_a_rule_to_the_judge():
    assert compound(0.5, 0.2, (1, 0)).share("pass") <= 0.05


def test_such_a_move_is_neither_a_rise_nor_a_fall():
    assert compound(0.4, 0.4, (1, 0)).share_of_cells("improved") <= 0.05
    assert compound(0.4, 0.4, (0, 1)).share("fail") <= 0.05


def test_a_compound_check_still_decides_what_is_plain():
    assert compound(0.95, 0.95, (0.5, 0.5)).share("pass") >= 0.95
    assert compound(0.95, 0.4, (0.5, 0.5)).share("fail") >= 0.95
    assert compound(0, 0, (1, 1), count=1).share("pass") == 1


def test_a_cell_that_only_its_keys_leave_open_says_so():
    assert decided(5, error=combined([ERRING.error], with_rules=True)).doubts == ("margin", "keys")

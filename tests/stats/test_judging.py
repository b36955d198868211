import math
import random

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from offbook.stats.agreement import share_of
from offbook.stats.intervals import Rate
from offbook.stats.judging import JudgeError, Share, combined, corrected, corrected_sequence
from tests.support.judged_cells import ERRING, SimulatedJudge, interval_figures, successes

SURE = Share(value=1, low=1, high=1)


@st.composite
def rates(draw, least_share=0.0):
    scored = draw(st.integers(1, 2_000))
    return Rate(passed=draw(st.integers(math.ceil(least_share * scored), scored)), scored=scored)


@st.composite
def errors(draw):
    good, bad = (
        share_of(each.passed, each.scored) for each in (draw(rates(0.6)), draw(rates(0.6)))
    )
    error = JudgeError(sensitivity=good, specificity=bad)
    if draw(st.booleans()):
        error = combined([error], with_rules=True)
    assume(error.least_skill > 0)
    return error


@given(rates(), errors())
def test_an_interval_holds_its_value_and_is_never_a_point(rate, error):
    for found in (corrected(rate, error), corrected_sequence(rate, error, error.at_risk(0.001))):
        assert 0 <= found.low <= found.value <= found.high <= 1
        assert found.low < found.high


@given(rates(), errors())
def test_the_opposite_check_has_the_opposite_rate(rate, error):
    found = corrected(rate, error)
    opposite = corrected(
        Rate(passed=rate.scored - rate.passed, scored=rate.scored), error.mirrored()
    )
    assert (1 - opposite.high, 1 - opposite.value, 1 - opposite.low) == pytest.approx(
        (found.low, found.value, found.high), abs=1e-6
    )


@given(rates(), errors())
def test_less_sure_labels_and_early_stopping_only_widen_it(rate, error):
    found = corrected(rate, error)
    for wider in (corrected(rate, error.at_risk(0.001)), corrected_sequence(rate, error, error)):
        assert wider.low <= found.low + 1e-6
        assert wider.high >= found.high - 1e-6


@given(rates())
def test_a_perfect_judge_changes_nothing(rate):
    found = corrected(rate, JudgeError(sensitivity=SURE, specificity=SURE))
    assert (found.low, found.value, found.high) == pytest.approx(
        (rate.low, rate.rate, rate.high), abs=1e-6
    )


def test_it_agrees_with_the_delta_method_where_counts_are_large():
    judge = SimulatedJudge(0.9, 0.8, 10_000, 5_000)
    found = corrected(Rate(passed=6_200, scored=10_000), judge.error)
    variance = 0.62 * 0.38 / 10_000 + 0.6**2 * 0.09 / 10_000 + 0.4**2 * 0.16 / 5_000
    assert found.value == pytest.approx(0.6)
    assert found.high - found.low == pytest.approx(2 * 1.96 * math.sqrt(variance) / 0.7, rel=0.01)


def test_a_rate_that_the_judge_could_not_give_keeps_the_doubt_of_the_labels():
    top, bottom = (corrected(Rate(passed=n, scored=5_000), ERRING.error) for n in (5_000, 0))
    assert (top.value, top.high, bottom.low, bottom.value) == (1, 1, 0, 0)
    assert (top.low, bottom.high) == pytest.approx((0.92, 0.08), abs=0.01)


def test_nothing_scored_gives_nothing():
    assert corrected(Rate(passed=0, scored=0), ERRING.error) is None


@pytest.mark.parametrize(("passed", "labels"), [(85, 100), (30, 30), (7, 12)])
def test_a_lower_risk_gives_wilsons_interval_for_the_same_labels(passed, labels):
    from scipy.stats import binomtest

    share = share_of(passed, labels)
    found = JudgeError(sensitivity=share, specificity=share).at_risk(0.001).sensitivity
    expected = binomtest(passed, labels).proportion_ci(0.998, method="wilson")
    assert (found.low, found.high) == pytest.approx(tuple(expected))


@pytest.mark.parametrize("rate", [0, 0.5, 0.9, 1])
def test_intervals_cover_the_true_rate(rate):
    coverage, width = interval_figures(ERRING, rate, 200, 400, seed=1)
    assert coverage >= 0.93
    assert width < 0.27


@pytest.mark.parametrize(("sensitivity", "specificity"), [(0.7, 0.85), (0.85, 1), (0.7, 1)])
def test_they_cover_it_however_two_judges_errors_overlap(sensitivity, specificity):
    rng, both, covered = random.Random(2), SimulatedJudge(sensitivity, specificity), 0
    for _ in range(200):
        error = combined([ERRING.calibrated(rng), ERRING.calibrated(rng)], with_rules=True)
        found = corrected(Rate(passed=successes(rng, both.passes(0.6), 300), scored=300), error)
        covered += found.low <= 0.6 <= found.high
    assert covered >= 0.93 * 200

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from offbook.stats.intervals import Rate, wilson


@given(st.integers(1, 5000).flatmap(lambda n: st.tuples(st.integers(0, n), st.just(n))))
def test_the_interval_is_wilsons(counts):
    expected = stats.binomtest(*counts).proportion_ci(method="wilson")

    low, high = wilson(*counts)

    assert (low, high) == pytest.approx((expected.low, expected.high), abs=1e-12)
    assert 0 <= low <= counts[0] / counts[1] <= high <= 1


@pytest.mark.parametrize("trials", [12, 40])
def test_the_interval_covers_the_true_rate_95_times_in_100_on_average(trials):
    def coverage(truth):
        covering = [k for k in range(trials + 1) if _covers(wilson(k, trials), truth)]
        return stats.binom.pmf(covering, trials, truth).sum()

    assert sum(coverage(percent / 100) for percent in range(1, 100)) / 99 == pytest.approx(
        0.95, abs=0.01
    )


def _covers(interval, truth):
    return interval[0] <= truth <= interval[1]


def test_nothing_scored_is_not_a_rate_of_zero():
    nothing = Rate(passed=0, scored=0)

    assert (nothing.rate, nothing.low, nothing.high) == (None, None, None)
